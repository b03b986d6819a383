//! What the server does with each envelope.

use std::time::{Duration, Instant};

use super::link::Stage;
use super::{Hub, LinkId, Shared};
use crate::platform::desktop::frames::Frame;
use crate::server::PlayerId;
use crate::wire::{self, Body, Envelope, PROTOCOL, cost, micros};
use crate::{BadMessage, Disconnect, Message, Reason};

/// So many bytes of input may wait for their tick.
const INPUT_LIMIT: usize = 1024;

type Handled = Result<(), Disconnect>;

impl Hub {
    /// `shared` is this hub, for account calls to come back to.
    pub fn receive(&mut self, shared: &Shared, id: LinkId, bytes: &[u8]) {
        let Some(link) = self.core.links.get_mut(&id) else { return };
        let now = Instant::now();
        link.frames.receive(bytes);
        link.heard = now;
        self.core.metrics.bytes_received += bytes.len() as u64;
        if let Err(why) = self.unframe(shared, id, now) {
            self.core.expel(id, why);
        }
        self.settle();
    }

    fn unframe(&mut self, shared: &Shared, id: LinkId, now: Instant) -> Handled {
        while let Some(link) = self.core.links.get_mut(&id).filter(|link| !link.is_closed()) {
            let (bytes, length) = match link.frames.next()? {
                None => break,
                Some(Frame::Close) => return Err(Reason::Left.into()),
                Some(Frame::Other(length)) => (None, length),
                Some(Frame::Message(bytes)) => {
                    let length = bytes.len();
                    (Some(bytes), length)
                }
            };
            let limits = &self.core.settings.limits;
            if !link.allowance.has_some(now) {
                return Err(Disconnect::new(
                    Reason::TooFast,
                    format!("the limit is {} a second", limits.message_rate),
                ));
            }
            link.allowance.spend(cost(length));
            // What is reliable has its own limit. This one is for a client that pings and never reads.
            if link.backlog() > 8 * limits.send_queue_bytes + (1 << 20) {
                return Err(Reason::TooSlow.into());
            }
            if let Some(bytes) = bytes {
                let stage = link.stage;
                self.core.metrics.messages_received += 1;
                self.handle(shared, id, stage, Envelope::decode(&bytes)?, now)?;
            }
        }
        Ok(())
    }

    fn handle(
        &mut self,
        shared: &Shared,
        id: LinkId,
        stage: Stage,
        envelope: Envelope,
        now: Instant,
    ) -> Handled {
        let mut player =
            if let Stage::Playing(player) = stage { self.core.players.get_mut(&player) } else { None };
        player.iter_mut().try_for_each(|player| player.reliable.confirm(envelope.ack))?;
        match (stage, envelope.body) {
            (Stage::Playing(player), Some(Body::Data(data))) => return self.deliver(player, &data),
            (Stage::Playing(_), Some(Body::Input(input))) if input.payload.len() > INPUT_LIMIT => {
                return Err(Disconnect::new(
                    Reason::TooLarge,
                    format!("an input can have {INPUT_LIMIT} bytes"),
                ));
            }
            (Stage::Playing(_), Some(Body::Input(input))) => {
                player
                    .map(|player| player.inputs.push(input, self.core.settings.tick_rate as usize))
                    .unwrap_or(());
            }
            (Stage::Lobby(_) | Stage::Playing(_), None) => {}
            (_, Some(Body::Close(_))) => return Err(Reason::Left.into()),
            (Stage::Greeting(_), Some(Body::Hello(hello))) => return self.greet(id, &hello, now),
            (Stage::Lobby(_) | Stage::Playing(_), Some(Body::Ping(ping))) => {
                let ack = player.map_or(0, |player| {
                    let trip = Duration::from_micros(ping.round_trip_micros.into());
                    player.round_trip = Some(trip).filter(|trip| !trip.is_zero()).or(player.round_trip);
                    player.reliable.ack()
                });
                let pong = wire::Pong { sent: ping.sent, server_micros: micros(now - self.core.started) };
                self.core.links.entry(id).and_modify(|link| link.send(ack, Some(pong.into())));
            }
            (Stage::Lobby(_) | Stage::Playing(_), Some(Body::Ask(ask))) => {
                return self.ask(shared, id, ask.call);
            }
            (Stage::Lobby(_), Some(Body::Resume(resume))) => {
                return self.resume(id, &resume.resume, envelope.ack);
            }
            (Stage::Greeting(_), _) => {
                return Err(BadMessage::new("the first envelope has to be a `Hello`").into());
            }
            (Stage::Lobby(_), _) => {
                return Err(BadMessage::new("only account calls work before a login").into());
            }
            _ => return Err(BadMessage::new("a player cannot send this").into()),
        }
        Ok(())
    }

    fn deliver(&mut self, id: PlayerId, data: &wire::Data) -> Handled {
        let limit = self.core.settings.limits.message_bytes;
        if data.payload.len() > limit {
            return Err(Disconnect::new(Reason::TooLarge, format!("the limit is {limit} bytes")));
        }
        if self.core.players.get_mut(&id).map_or(Ok(false), |player| player.reliable.accept(data.sequence))? {
            self.call(|game, core| game.data(core, id, data.request, &data.payload)).transpose()?;
        }
        Ok(())
    }

    fn greet(&mut self, id: LinkId, hello: &wire::Hello, now: Instant) -> Handled {
        if hello.protocol != PROTOCOL {
            return Err(Disconnect::new(Reason::ProtocolVersion, format!("it speaks {PROTOCOL}")));
        }
        if hello.game != self.version {
            return Err(Disconnect::new(Reason::GameVersion, format!("it runs `{}`", self.version)));
        }
        let (limits, accounts) = (self.core.settings.limits, &self.core.settings.accounts);
        let welcome = wire::Welcome {
            tick_micros: self.core.period().as_micros() as u32,
            message_bytes: limits.message_bytes as u32,
            message_rate: limits.message_rate,
            message_burst: limits.message_burst,
            silence_millis: limits.silence.as_millis() as u32,
            resume_millis: limits.resume_window.as_millis() as u32,
            has_mail: accounts.mailer.is_some(),
            allows_guests: accounts.allows_guests,
        };
        self.core.links.entry(id).and_modify(|link| {
            link.stage = Stage::Lobby(now + limits.login);
            link.send(0, Some(welcome.into()));
        });
        Ok(())
    }
}
