//! What a client does with each envelope.

use std::time::Duration;

use super::prediction::Prediction;
use super::reconnecting::back_off;
use super::replica::Replica;
use super::{Client, Event, Line, Pending, RequestId, Stage, Stay};
use crate::wire::{self, Body, Call, Envelope};
use crate::{Account, AccountId, BadMessage, Disconnect, Message, Protocol, Reason, Refusal, Refused};

type Handled = Result<(), Disconnect>;

impl<P: Protocol> Client<P> {
    /// An error ends the connection.
    pub(super) fn receive(&mut self) -> Handled {
        if let Line::Up(link, _) = &mut self.line {
            link.fill(self.now, &mut self.stats);
        }
        while let Line::Up(link, stage) = &mut self.line {
            let Some(envelope) = link.next(self.now)? else { break };
            let stage = *stage;
            self.handle(stage, envelope)?;
        }
        Ok(())
    }

    fn handle(&mut self, stage: Stage, Envelope { ack, body }: Envelope) -> Handled {
        if let Some(stay) = &mut self.stay {
            stay.reliable.confirm(ack)?;
        }
        let Some(body) = body else { return Ok(()) };
        match (stage, body, &mut self.stay) {
            (_, Body::Close(close), _) => return Err(Disconnect::new(close.reason, close.detail)),
            (Stage::Greeting, Body::Welcome(welcome), _) => self.welcomed(welcome),
            (Stage::Resuming, Body::Resumed(_), Some(stay)) => {
                stay.reliable.rewind();
                stay.prediction.forget_inputs();
                self.trouble = None;
                self.enter(Stage::Ready);
                self.events.push(Event::Resumed);
            }
            (Stage::Resuming, Body::Refused(_), _) => {
                self.enter(Stage::Ready);
                self.expire();
            }
            (Stage::Ready, Body::Pong(pong), _) => self.clock.pong(&pong, self.now),
            (Stage::Ready, Body::Data(data), Some(stay)) => {
                if stay.reliable.accept(data.sequence)? {
                    let (message, id) = (P::ToClient::decode(&data.payload)?, RequestId(data.request));
                    let awaited = stay.requests.iter().position(|request| request.0 == id);
                    match awaited.map(|index| stay.requests.remove(index)) {
                        Some(_) => self.events.push(Event::Reply(id, Ok(message))),
                        None if data.request == 0 => self.events.push(Event::Message(message)),
                        None => {}
                    }
                }
            }
            (Stage::Ready, Body::Snapshot(snapshot), Some(stay)) => {
                stay.replica.apply(&snapshot, self.clock.seconds(self.now))?;
                stay.prediction.confirm(snapshot.input, stay.replica.avatar(), &mut self.stats);
                self.stats.snapshots += 1;
            }
            (Stage::Ready, Body::AccountChanged(changed), Some(stay)) => {
                // It is told again after each resume.
                if stay.session != changed.session {
                    let is_change = |call: &Call| {
                        matches!(call, Call::Register(_) | Call::Redeem(_) | Call::ChangePassword(_))
                    };
                    self.calls.pop_front_if(|pending| pending.is_sent && is_change(&pending.call));
                    (stay.account.name, stay.account.is_guest, stay.session) =
                        (changed.name, false, changed.session);
                    self.settings.saved_login.session = Some(stay.session.clone());
                    self.events.push(Event::AccountChanged(stay.account.clone()));
                }
            }
            (Stage::Ready, answer, _) => match self.calls.pop_front_if(|pending| pending.is_sent) {
                Some(pending) => self.answered(pending, answer)?,
                None => return Err(untimely()),
            },
            _ => return Err(untimely()),
        }
        Ok(())
    }

    fn welcomed(&mut self, welcome: wire::Welcome) {
        let Line::Up(link, stage) = &mut self.line else { return };
        link.set_pace(&welcome, self.now);
        self.clock.reset();
        self.welcome = Some(welcome);
        *stage = if self.stay.is_some() { Stage::Resuming } else { Stage::Ready };
        if let Some(stay) = &mut self.stay {
            link.send(
                stay.reliable.ack(),
                Some(wire::Resume { resume: stay.resume.clone() }.into()),
                self.now,
            );
        } else if self.trouble.is_none() {
            self.events.push(Event::Connected);
        }
    }

    fn enter(&mut self, next: Stage) {
        if let Line::Up(_, stage) = &mut self.line {
            *stage = next;
        }
    }

    fn answered(&mut self, pending: Pending, answer: Body) -> Handled {
        match (answer, &mut self.stay) {
            (Body::LoggedIn(wire::LoggedIn { account, name, is_guest, session, resume }), None) => {
                let account = Account { id: AccountId(account), name, is_guest };
                let period =
                    self.welcome.as_ref().map_or(0.0, |own| f64::from(own.tick_micros) / 1e6).max(1e-3);
                self.events.push(Event::LoggedIn(account.clone()));
                (self.settings.saved_login.session, self.trouble) = (Some(session.clone()), None);
                let (replica, prediction) = (Replica::new(period), Prediction::new(period));
                let (reliable, requests) = Default::default();
                self.stay = Some(Stay { account, session, resume, reliable, requests, replica, prediction });
            }
            (Body::MailSent(_), _) => self.events.push(Event::MailSent),
            (Body::Refused(refused), _) => return self.refused(pending, refused),
            _ => return Err(untimely()),
        }
        Ok(())
    }

    fn refused(
        &mut self,
        pending: Pending,
        wire::Refused { refusal, detail, retry_millis }: wire::Refused,
    ) -> Handled {
        let is_passing =
            refusal == Refusal::Busy || refusal == Refusal::Unavailable && pending.is_automatic();
        if is_passing && self.now.saturating_duration_since(pending.made) < self.settings.patience {
            let (tries, due) = (pending.tries + 1, self.now + back_off(pending.tries));
            self.calls.push_front(Pending { is_sent: false, tries, due, ..pending });
            return Ok(());
        }
        if refusal == Refusal::BadToken && matches!(pending.call, Call::LogInBySession(_)) {
            self.settings.saved_login.session = None;
        }
        if pending.is_automatic() {
            let reason =
                if refusal == Refusal::BadToken { Reason::SessionEnded } else { Reason::Unreachable };
            return Err(reason.into());
        }
        let retry_after = (retry_millis > 0).then(|| Duration::from_millis(retry_millis.into()));
        self.events.push(Event::Refused(Refused { refusal, detail, retry_after }));
        Ok(())
    }
}

fn untimely() -> Disconnect {
    BadMessage::new("the server sent an envelope out of turn").into()
}
