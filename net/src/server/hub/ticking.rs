//! What the server does by the clock.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::link::Stage;
use super::{Core, Hub};
use crate::server::PlayerId;
use crate::server::world::{Found, Survey};
use crate::wire::{Body, Envelope, Snapshot, micros};
use crate::{Disconnect, EntityId, Reason};

/// A client with more than this unsent gets no snapshot, and its next one covers the gap.
const BACKLOG_LIMIT: usize = 16 << 10;

/// How long a client can still learn why its stay has ended, beyond the resume window.
const MEMORY: Duration = Duration::from_secs(60);

impl Hub {
    pub fn tick(&mut self, due: Instant) {
        self.core.metrics.ticks += 1;
        self.core.tick_time = due - self.core.started;
        let (rate, mut inputs) = (self.core.settings.tick_rate as usize, Vec::new());
        for (&id, player) in &mut self.core.players {
            player.inputs.deal(rate, |input| inputs.push((id, input)));
        }
        for (id, input) in inputs {
            if self.core.players.contains_key(&id)
                && let Some(Err(problem)) = self.call(|game, core| game.input(core, id, &input))
            {
                self.core.dismiss(id, problem.into());
                self.settle();
            }
        }
        self.call(|game, core| game.tick(core));
        self.call(|game, core| game.publish(core));
    }

    /// Enforces the deadlines, and acknowledges what no reply has. `now` is a time since which the sockets were read.
    pub fn sweep(&mut self, now: Instant) {
        let (limits, core) = (self.core.settings.limits, &mut self.core);
        let late = core.links.iter().filter_map(|(&id, link)| match link.stage {
            Stage::Closed => None,
            Stage::Greeting(deadline) => (now > deadline).then_some((id, Reason::HandshakeTimeout)),
            Stage::Lobby(deadline) if now > deadline && !link.is_asking => Some((id, Reason::LoginTimeout)),
            _ => (now > link.heard + limits.silence).then_some((id, Reason::Silence)),
        });
        for (id, reason) in Vec::from_iter(late) {
            core.hang_up(id, reason.into());
        }
        for (&id, player) in &mut core.players {
            // One who is cut off has the resume window.
            let is_behind = player.reliable.bytes > limits.send_queue_bytes && player.link.is_ok();
            player.behind = is_behind.then(|| player.behind.unwrap_or(now));
            if player.behind.is_some_and(|since| now > since + limits.catch_up) {
                core.leaving.push_back((id, Reason::TooSlow.into()));
            }
            match player.link {
                Ok(link) if player.reliable.owes_ack() => {
                    core.links.entry(link).and_modify(|link| link.send(player.reliable.ack(), None));
                }
                Err(since) if now > since + limits.resume_window => {
                    core.leaving.push_back((id, Disconnect::from(Reason::ResumeExpired)));
                }
                _ => {}
            }
        }
        core.epitaphs.retain(|_, (since, _)| now < *since + limits.resume_window + MEMORY);
        self.settle();
    }
}

impl Core {
    pub fn publish(&mut self, survey: &Survey<'_>, avatars: &BTreeMap<PlayerId, EntityId>) {
        let (mut found, mut snapshot) = (Found::default(), Snapshot::default());
        for (id, player) in &mut self.players {
            let Some(link) = player.link.ok().and_then(|link| self.links.get_mut(&link)) else { continue };
            (snapshot.server_micros, snapshot.input) = (micros(self.tick_time), player.inputs.done);
            if link.backlog() > BACKLOG_LIMIT {
                self.metrics.skipped_snapshots += 1;
            } else if player.view.update(survey, avatars.get(id).copied(), &mut found, &mut snapshot) {
                let envelope = Envelope { ack: player.reliable.ack(), body: Some(snapshot.into()) };
                envelope.encode_for(|bytes| link.frames.send(&[bytes]));
                self.metrics.snapshots += 1;
                // The next one is built in the same vectors.
                snapshot =
                    if let Some(Body::Snapshot(sent)) = envelope.body { sent } else { Snapshot::default() };
            }
        }
        // Apart from the loop above, whose data each call of the system would push out of the cache.
        for link in self.links.values_mut().filter(|link| link.backlog() > 0) {
            link.write_now(&mut self.metrics.bytes_sent);
        }
    }
}
