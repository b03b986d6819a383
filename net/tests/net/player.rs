//! The library's client, with its events one at a time.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use patchlight_net::{AccountId, Client, ClientSettings, Event};

use crate::game::{Host, Keep, Meadow, Say, ToClient, until};

pub const PASSWORD: &str = "correct horse";

pub struct Player {
    client: Client<Meadow>,
    events: VecDeque<Event<Meadow>>,
}

impl Player {
    pub fn new(client: Client<Meadow>) -> Self {
        Self { client, events: VecDeque::new() }
    }

    pub fn with(url: &str, settings: ClientSettings) -> Self {
        Self::new(Client::connect(url, settings).expect("it is a URL"))
    }

    pub fn connected(url: &str) -> Self {
        Self::with(url, ClientSettings::default()).after(|_| {}, "Connected")
    }

    pub fn registered(host: &Host, name: &str) -> Self {
        Self::connected(&host.url()).register_as(name)
    }

    pub fn guest(url: &str) -> Self {
        Self::connected(url).be_guest()
    }

    /// Another run of the same game on the same machine.
    pub fn again(&self, url: &str) -> Self {
        let mut settings = ClientSettings::default();
        settings.saved_login =
            patchlight_net::SavedLogin::parse(&self.saved_login().reveal()).expect("it reads back");
        Self::with(url, settings).after(|_| {}, "Connected")
    }

    pub fn register_as(self, name: &str) -> Self {
        self.after(|own| own.register(name, "", PASSWORD), &format!("LoggedIn({name:?})"))
    }

    pub fn be_guest(mut self) -> Self {
        self.log_in_as_guest();
        while !matches!(self.next(), Event::LoggedIn(account) if account.is_guest) {}
        self
    }

    pub fn after(mut self, call: impl FnOnce(&mut Client<Meadow>), event: &str) -> Self {
        assert_eq!(self.ask(call), event);
        self
    }

    pub fn number(&self) -> AccountId {
        self.account().expect("it is logged in").id
    }

    pub fn try_next(&mut self) -> Option<Event<Meadow>> {
        self.pump();
        self.events.pop_front()
    }

    /// Polls, and keeps the events for later.
    pub fn pump(&mut self) -> &mut Self {
        self.events.extend(self.client.poll());
        self
    }

    pub fn next(&mut self) -> Event<Meadow> {
        until("an event", || self.try_next())
    }

    /// The next event as text. A line is just its words.
    pub fn hear(&mut self) -> String {
        match self.next() {
            Event::Message(ToClient::Line(line)) => line.text,
            other => format!("{other:?}"),
        }
    }

    pub fn hear_all(&mut self, count: usize) -> String {
        Vec::from_iter((0..count).map(|_| self.hear())).join(", ")
    }

    pub fn ask(&mut self, call: impl FnOnce(&mut Client<Meadow>)) -> String {
        call(&mut self.client);
        self.hear()
    }

    pub fn say(&mut self, text: &str) -> String {
        self.ask(|own| own.send(Say { text: text.into() }).expect("it can be sent"))
    }

    pub fn keep(&mut self, key: &str, value: &str) -> String {
        self.start_keeping(key, value);
        self.hear()
    }

    pub fn start_keeping(&mut self, key: &str, value: &str) {
        self.send(Keep { key: key.into(), value: value.into() }).expect("it can be sent");
    }
}

impl Deref for Player {
    type Target = Client<Meadow>;

    fn deref(&self) -> &Client<Meadow> {
        &self.client
    }
}

impl DerefMut for Player {
    fn deref_mut(&mut self) -> &mut Client<Meadow> {
        &mut self.client
    }
}
