//! Account calls. They go one at a time, and each ends in one event.

use web_time::Instant;

use super::{Client, Event, Line, SavedLogin};
use crate::wire::{self, Call};
use crate::{Protocol, Refusal, Refused};

/// The server's limit for passwords. It is checked here too, since a far longer one would cost the connection.
const LONGEST_TEXT: usize = 1024;

pub(super) struct Pending {
    pub call: Call,
    pub is_sent: bool,
    pub made: Instant,
    /// How often the server has been busy, and when to ask again.
    pub tries: u32,
    pub due: Instant,
}

impl<P: Protocol> Client<P> {
    /// Makes an account on a server with no mail, and logs in. The e-mail address may be empty.
    ///
    /// A guest who is logged in keeps the account and its data, and gets [`Event::AccountChanged`].
    pub fn register(&mut self, name: &str, email: &str, password: &str) {
        let call = wire::Register {
            name: name.into(),
            email: email.into(),
            password: password.into(),
            device: self.device(),
        };
        self.ask(
            call,
            &[(name, Refusal::BadName), (email, Refusal::BadEmail), (password, Refusal::BadPassword)],
        );
    }

    /// Asks for a mail with a token for [`Client::finish_registration`].
    pub fn register_by_mail(&mut self, email: &str) {
        self.ask(wire::RegisterByMail { email: email.into() }, &[(email, Refusal::BadEmail)]);
    }

    /// Makes the account, and logs in. A guest keeps theirs. If the name is refused, the token can be used again.
    pub fn finish_registration(&mut self, token: &str, name: &str, password: &str) {
        let call = wire::Redeem {
            token: token.into(),
            name: name.into(),
            password: password.into(),
            device: self.device(),
        };
        self.ask(
            call,
            &[(token, Refusal::BadToken), (name, Refusal::BadName), (password, Refusal::BadPassword)],
        );
    }

    /// Asks for a mail with a token for [`Client::finish_reset`].
    pub fn reset_password(&mut self, email: &str) {
        self.ask(wire::ResetPassword { email: email.into() }, &[(email, Refusal::BadEmail)]);
    }

    /// Sets a new password, ends every session, and logs in.
    pub fn finish_reset(&mut self, token: &str, password: &str) {
        self.finish_registration(token, "", password);
    }

    /// Logs in by a name or an e-mail address.
    pub fn log_in(&mut self, login: &str, password: &str) {
        let call = wire::LogIn { login: login.into(), password: password.into(), device: self.device() };
        self.ask(call, &[(login, Refusal::WrongLogin), (password, Refusal::WrongLogin)]);
    }

    /// Makes an account with no password, and logs in. Only its [saved login](Client::saved_login) leads back to it.
    pub fn log_in_as_guest(&mut self) {
        self.ask(wire::LogInAsGuest {}, &[]);
    }

    /// Logs in by the session of the last login, or of the [settings](crate::ClientSettings::saved_login).
    pub fn log_in_saved(&mut self) {
        match self.settings.saved_login.session.clone() {
            Some(session) => self.ask(wire::LogInBySession { session, is_automatic: false }, &[]),
            None => self.events.push(Event::Refused(Refused::new(Refusal::BadToken, "No login is saved."))),
        }
    }

    /// Forgets the session, and has the server end it, logged in or not. It ends in [`Event::Disconnected`].
    ///
    /// That is the end of a guest's account. To try another login and keep it, [disconnect](Client::disconnect).
    pub fn log_out(&mut self) {
        let session = self.settings.saved_login.session.take().unwrap_or_default();
        self.ask(wire::LogOut { session }, &[]);
    }

    /// Changes the password, and ends every other session.
    pub fn change_password(&mut self, old: &str, new: &str) {
        let call = wire::ChangePassword {
            old_password: old.into(),
            new_password: new.into(),
            device: self.device(),
        };
        self.ask(call, &[(old, Refusal::WrongLogin), (new, Refusal::BadPassword)]);
    }

    /// Deletes the account and all its data. A guest needs no password. It ends in [`Event::Disconnected`].
    pub fn delete_account(&mut self, password: &str) {
        let call = wire::DeleteAccount { password: password.into(), device: self.device() };
        self.ask(call, &[(password, Refusal::WrongLogin)]);
    }

    /// What to store for the next run. It changes at a login, a logout and a change of the account.
    pub fn saved_login(&self) -> &SavedLogin {
        &self.settings.saved_login
    }

    fn device(&self) -> String {
        self.settings.saved_login.device.clone()
    }

    fn ask(&mut self, call: impl Into<Call>, texts: &[(&str, Refusal)]) {
        if let Some(&(_, refusal)) = texts.iter().find(|text| text.0.len() > LONGEST_TEXT) {
            let refused = Refused::new(refusal, format!("That is longer than {LONGEST_TEXT} bytes."));
            return self.events.push(Event::Refused(refused));
        }
        self.calls.push_back(Pending::new(call.into()));
        if let Line::Down(None) = self.line {
            self.line = Line::Dialing((self.dialer)());
        }
        self.transmit(Instant::now());
    }
}

impl Pending {
    pub fn new(call: Call) -> Self {
        let now = Instant::now();
        Self { call, is_sent: false, made: now, tries: 0, due: now }
    }

    /// The client has made it, to get back in.
    pub fn is_automatic(&self) -> bool {
        matches!(self.call, Call::LogInBySession(wire::LogInBySession { is_automatic: true, .. }))
    }
}
