//! What a client does when its connection fails.

use std::sync::mpsc::TryRecvError;
use std::time::Duration;

use super::link::Link;
use super::{Client, Event, Line, NoReply, Pending, Stage};
use crate::wire::{self, Call, PROTOCOL};
use crate::{Disconnect, Protocol, Reason, Refusal, Refused};

/// From a fifth of a second up to five, less up to half at random, so that a crowd does not come back in step.
pub(super) fn back_off(failures: u32) -> Duration {
    Duration::from_millis(200 << failures.min(5))
        .min(Duration::from_secs(5))
        .mul_f64(0.5 + 0.5 * fastrand::f64())
}

impl<P: Protocol> Client<P> {
    pub(super) fn dial(&mut self) {
        match &self.line {
            Line::Down(Some(due)) if *due <= self.now => self.line = Line::Dialing((self.dialer)()),
            Line::Dialing(dialing) => match dialing.try_recv() {
                Ok(Ok(transport)) => {
                    let mut link = Link::new(transport, &self.settings, self.now);
                    link.send(
                        0,
                        Some(wire::Hello { protocol: PROTOCOL, game: P::VERSION.into() }.into()),
                        self.now,
                    );
                    self.line = Line::Up(Box::new(link), Stage::Greeting);
                }
                Ok(Err(why)) => self.lose_line(why),
                Err(TryRecvError::Disconnected) => self.lose_line(Reason::Unreachable.into()),
                Err(TryRecvError::Empty) => {}
            },
            _ => {}
        }
    }

    pub(super) fn watch_deadlines(&mut self) {
        let millis = |millis: u32| Duration::from_millis(millis.into());
        let (silence, window) =
            self.welcome.as_ref().map(|own| (own.silence_millis, own.resume_millis)).unzip();
        if let Line::Up(link, stage) = &self.line {
            let limit =
                silence.filter(|_| *stage != Stage::Greeting).map_or(self.settings.connect_timeout, millis);
            if self.now - link.heard > limit {
                self.lose_line(Reason::Silence.into());
            }
        }
        // While it is resuming, the server's word counts.
        let is_over =
            self.trouble.zip(window).is_some_and(|((since, _), window)| self.now - since > millis(window));
        if is_over && !matches!(self.line, Line::Up(_, Stage::Resuming)) {
            self.expire();
        }
        for stay in self.stay.iter_mut().filter(|stay| !stay.requests.is_empty()) {
            let late = stay.requests.extract_if(.., |request| request.1.is_some_and(|due| due <= self.now));
            self.events.extend(late.map(|request| Event::Reply(request.0, Err(NoReply::TimedOut))));
        }
    }

    pub(super) fn lose_line(&mut self, why: Disconnect) {
        use Reason::*;
        let was_ready = matches!(self.line, Line::Up(_, Stage::Ready));
        if let (Line::Up(link, _), BadMessage | TooLarge) = (&mut self.line, why.reason) {
            link.close(&why);
        }
        // The server has hung up on a player who is slow to type, or on a game that was not polling.
        let is_idle =
            matches!(why.reason, LoginTimeout | HandshakeTimeout) || was_ready && why.reason == Silence;
        let is_passing = is_idle
            || matches!(
                why.reason,
                ConnectionLost | Unreachable | Silence | ShuttingDown | Full | ResumeExpired
            );
        let is_logged_in = self.stay.is_some() || self.trouble.is_some();
        let (since, failures) = self.trouble.unwrap_or((self.now, 0));
        if !is_passing || !is_logged_in && !is_idle || self.now - since > self.settings.patience {
            return self.give_up(why);
        }

        // A call that may have taken effect is not made again, unless that does no harm.
        if let Some(pending) = self.calls.pop_front_if(|pending| pending.is_sent) {
            if why.reason == LoginTimeout
                || matches!(pending.call, Call::LogIn(_) | Call::LogInBySession(_) | Call::LogOut(_))
            {
                self.calls.push_front(Pending { is_sent: false, ..pending });
            } else {
                self.events.push(Event::Refused(Refused::new(
                    Refusal::Unavailable,
                    "The connection was lost before the answer came.",
                )));
            }
        }
        let wants_line = is_logged_in || !self.calls.is_empty();
        self.line = Line::Down(wants_line.then(|| self.now + back_off(failures)));
        if is_logged_in && self.trouble.replace((since, failures + 1)).is_none() {
            self.events.push(Event::Interrupted(why));
        }
    }

    /// The stay is over, and the session may get it another.
    pub(super) fn expire(&mut self) {
        let Some((session, unconfirmed)) = self.end_stay() else { return };
        self.events.push(Event::Expired { unconfirmed });
        self.calls.push_front(Pending::new(wire::LogInBySession { session, is_automatic: true }.into()));
    }

    pub(super) fn give_up(&mut self, why: Disconnect) {
        use Reason::*;
        if matches!(why.reason, LoggedOut | PasswordChanged | AccountDeleted | SessionEnded) {
            self.settings.saved_login.session = None;
        }
        self.end_stay();
        // This is the answer to a call, and those after it stand.
        let is_answer = matches!(why.reason, LoggedOut | AccountDeleted);
        if self.calls.pop_front_if(|pending| is_answer && pending.is_sent).is_none() {
            self.calls.clear();
        }
        (self.line, self.trouble) = (Line::Down(self.calls.front().map(|_| self.now)), None);
        self.events.push(Event::Disconnected(why));
    }

    /// Returns its session and how many messages were not confirmed, if there was a stay.
    fn end_stay(&mut self) -> Option<(String, usize)> {
        let stay = self.stay.take()?;
        self.events
            .extend(stay.requests.iter().map(|request| Event::Reply(request.0, Err(NoReply::Disconnected))));
        Some((stay.session, stay.reliable.unconfirmed()))
    }
}
