//! Counts, and their text for Prometheus.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use crate::{Reason, Refusal};

const TICK_BOUNDS: [f64; 9] = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.5, f64::INFINITY];

#[derive(Default)]
pub(super) struct Metrics {
    pub ticks: u64,
    pub skipped_ticks: u64,
    pub last_tick: Duration,
    tick_seconds: f64,
    tick_counts: [u64; TICK_BOUNDS.len()],
    pub room_errors: u64,
    pub logins: u64,
    pub resumes: u64,
    pub messages_received: u64,
    pub bytes_received: u64,
    pub bytes_sent: u64,
    pub snapshots: u64,
    pub skipped_snapshots: u64,
    disconnects: BTreeMap<String, u64>,
    refusals: BTreeMap<String, u64>,
}

impl Metrics {
    pub fn time_tick(&mut self, time: Duration) {
        (self.last_tick, self.tick_seconds) = (time, self.tick_seconds + time.as_secs_f64());
        for (count, bound) in self.tick_counts.iter_mut().zip(TICK_BOUNDS) {
            *count += u64::from(time.as_secs_f64() <= bound);
        }
    }

    pub fn count_disconnect(&mut self, reason: Reason) {
        *self.disconnects.entry(format!("{{reason=\"{reason:?}\"}}")).or_default() += 1;
    }

    pub fn count_refusal(&mut self, refusal: Refusal) {
        *self.refusals.entry(format!("{{refusal=\"{refusal:?}\"}}")).or_default() += 1;
    }

    /// Each gauge comes with its name and its help.
    pub fn text(&self, gauges: &[(&str, &str, u64)]) -> String {
        let mut text = String::new();
        let mut family = |name: &str, kind: &str, help: &str, samples: Vec<(String, f64)>| {
            writeln!(text, "# HELP patchlight_{name} {help}\n# TYPE patchlight_{name} {kind}").ok();
            samples.iter().for_each(|(rest, value)| _ = writeln!(text, "patchlight_{name}{rest} {value}"));
        };
        let counters = [
            ("room_errors_total", "Calls of the room that have failed.", self.room_errors),
            ("logins_total", "Players who have joined.", self.logins),
            ("resumes_total", "Interruptions that were resumed.", self.resumes),
            ("received_messages_total", "Envelopes received.", self.messages_received),
            ("received_bytes_total", "Bytes of frames received.", self.bytes_received),
            ("sent_bytes_total", "Bytes of frames sent.", self.bytes_sent),
            ("snapshots_total", "Snapshots sent.", self.snapshots),
            (
                "skipped_snapshots_total",
                "Ticks in which a client was too far behind for one.",
                self.skipped_snapshots,
            ),
            ("skipped_ticks_total", "Ticks that were too late to run.", self.skipped_ticks),
        ];
        for (kind, all) in [("gauge", gauges), ("counter", &counters)] {
            all.iter().for_each(|&(name, help, value)| {
                family(name, kind, help, vec![(String::new(), value as f64)])
            });
        }
        let labelled = |all: &BTreeMap<String, u64>| {
            all.iter().map(|(own, &count)| (own.clone(), count as f64)).collect()
        };
        family("disconnects_total", "counter", "Connections that have ended.", labelled(&self.disconnects));
        family("refusals_total", "counter", "Account calls that have failed.", labelled(&self.refusals));

        let bucket = |(bound, count): (f64, u64)| {
            (format!("_bucket{{le=\"{bound}\"}}").replace("inf", "+Inf"), count as f64)
        };
        let totals = [
            ("_sum".into(), self.tick_seconds),
            ("_count".into(), self.tick_counts[TICK_BOUNDS.len() - 1] as f64),
        ];
        let samples = TICK_BOUNDS.into_iter().zip(self.tick_counts).map(bucket).chain(totals).collect();
        family(
            "tick_seconds",
            "histogram",
            "From when a tick was due until its snapshots were sent.",
            samples,
        );
        text
    }
}
