//! The tab of a game's connection.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::Inspector;
use crate::net::{Client, Protocol, Stats};
use crate::ui::Size;

const PERIOD: Duration = Duration::from_millis(250);
const SAMPLES_KEPT: usize = 120;
/// Rates are taken over this many periods.
const SPAN: usize = 8;

/// The time, the counts, and the round trip in milliseconds.
pub(super) type History = VecDeque<(Instant, Stats, f32)>;

impl Inspector {
    /// Adds the tab "Network" for this frame, with the round trip and the traffic of a client.
    pub fn network<P: Protocol>(&mut self, client: &Client<P>) {
        let round_trip = 1e3 * client.round_trip().unwrap_or_default().as_secs_f32();
        let (now, stats, mut history) = (self.wall, client.stats(), std::mem::take(&mut self.traffic));
        if history.back().is_none_or(|last| now >= last.0 + PERIOD) {
            history.drain(..history.len().saturating_sub(SAMPLES_KEPT - 1));
            history.push_back((now, stats, round_trip));
        }
        self.panel("Network", |ui| {
            let (then, before, _) = history[history.len().saturating_sub(SPAN + 1)];
            let rate = |count: fn(&Stats) -> u64| {
                count(&stats).saturating_sub(count(&before)) as f32 / (now - then).max(PERIOD).as_secs_f32()
            };
            let rows = [
                ("Status", format!("{:?}", client.status())),
                ("Round trip", format!("{round_trip:.0} ms")),
                ("Sent", format!("{:.2} KiB/s", rate(|it| it.bytes_sent) / 1024.0)),
                ("Received", format!("{:.2} KiB/s", rate(|it| it.bytes_received) / 1024.0)),
                ("Snapshots", format!("{:.0} a second", rate(|it| it.snapshots))),
                ("Corrections", stats.corrections.to_string()),
                ("Unconfirmed messages", client.unconfirmed().to_string()),
                ("Entities in sight", client.entities().count().to_string()),
            ];
            ui.grid(&[Size::Fit, Size::GROW, Size::Fit, Size::GROW]).gaps(24.0, 4.0).show(|ui| {
                for (name, value) in rows {
                    ui.note(name);
                    ui.key(name).label(value);
                }
            });
            ui.plot("Round trips", &Vec::from_iter(history.iter().map(|sample| sample.2)));
        });
        self.traffic = history;
    }
}
