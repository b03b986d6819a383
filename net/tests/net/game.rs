//! A small game, and a server that runs it.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use patchlight_net::server::{
    Context, PlayerId, Record, Request, Room, RoomResult, Server, ServerSettings, Stored, Ticket,
};
use patchlight_net::{AccountId, ClientSettings, Disconnect, Protocol, State};

pub use self::generated::*;
use crate::raw::get;

mod generated {
    use patchlight_net::codec;
    include!("game/generated.rs");
}

pub struct Meadow;

impl Protocol for Meadow {
    const VERSION: &str = "meadow 1";
    type ToServer = ToServer;
    type ToClient = ToClient;
    type Input = Walk;
    type State = Walker;
}

impl State for Walker {
    fn position(&self) -> Option<[f32; 2]> {
        (self.name != "sun").then_some([self.at.x, self.at.y])
    }

    fn blend(&self, next: &Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + share * (to - from);
        Self { at: Point { x: mix(self.at.x, next.at.x), y: mix(self.at.y, next.at.y) }, ..next.clone() }
    }
}

pub fn walker(name: &str, x: f32, y: f32) -> Walker {
    Walker { at: Point { x, y }, name: name.into() }
}

pub fn step(walker: &mut Walker, walk: &Walk) {
    walker.at = Point { x: walker.at.x + walk.step.x, y: walker.at.y + walk.step.y };
}

pub fn echo(number: u64, bytes: usize) -> Echo {
    Echo { number, padding: vec![number as u8; bytes] }
}

type Errand = Box<dyn FnMut(&mut Context<Meadow>) -> bool + Send>;

struct Field {
    diary: Arc<Mutex<Vec<String>>>,
    errands: Receiver<Errand>,
    /// Each runs in every tick until it returns `false`.
    running: Vec<Errand>,
    records: BTreeMap<(AccountId, String), Record>,
}

impl Field {
    fn note(&self, entry: String) {
        self.diary.lock().expect("no test panics with it").push(entry);
    }
}

impl Room for Field {
    type Protocol = Meadow;

    fn join(&mut self, cx: &mut Context<Meadow>, player: PlayerId) -> RoomResult {
        let account = cx.account(player).expect("the player is there").clone();
        self.note(format!("{} joins", account.name));
        cx.spawn_avatar(player, walker(&account.name, 0.0, 0.0));
        cx.load(account.id);
        Ok(())
    }

    fn leave(&mut self, cx: &mut Context<Meadow>, player: PlayerId, why: &Disconnect) -> RoomResult {
        self.note(format!("{} leaves: {:?}", cx.name(player), why.reason));
        let account = player.account();
        if let Some(record) = self.records.get_mut(&(account, "exit".into())) {
            cx.save(record.set(&format!("{:?}", why.reason)));
        }
        Ok(())
    }

    fn message(&mut self, cx: &mut Context<Meadow>, player: PlayerId, message: ToServer) -> RoomResult {
        match message {
            ToServer::Say(Say { text }) => cx.broadcast(Line { from: cx.name(player).into(), text })?,
            ToServer::Echo(echo) => cx.send(player, echo)?,
            ToServer::Keep(Keep { key, value }) => {
                let account = player.account();
                let new = Record::new(account, &key, &());
                cx.save(self.records.entry((account, key)).or_insert(new).set(&value));
            }
        }
        Ok(())
    }

    fn request(&mut self, cx: &mut Context<Meadow>, request: Request, message: ToServer) -> RoomResult {
        if let ToServer::Echo(echo) = message {
            cx.reply(&request, echo)?;
        }
        Ok(())
    }

    fn input(&mut self, cx: &mut Context<Meadow>, player: PlayerId, walk: Walk) -> RoomResult {
        cx.avatar_mut(player).into_iter().for_each(|walker| step(walker, &walk));
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Meadow>) -> RoomResult {
        self.running.extend(self.errands.try_iter());
        self.running.retain_mut(|errand| errand(cx));
        Ok(())
    }

    fn stored(&mut self, cx: &mut Context<Meadow>, _: Ticket, event: Stored) -> RoomResult {
        let show =
            |record: &Record| format!("{}={}", record.key(), record.get::<String>().expect("it is text"));
        let (account, text) = match event {
            Stored::Loaded { records, .. } if records.is_empty() => return Ok(()),
            Stored::Loaded { account, records, .. } => {
                self.records.extend(records.iter().map(|own| ((account, own.key().into()), own.clone())));
                (account, format!("loaded {}", Vec::from_iter(records.iter().map(show)).join(" ")))
            }
            Stored::Saved(record) => (record.account(), format!("saved {}", show(&record))),
            Stored::Deleted(record) => (record.account(), format!("deleted {}", record.key())),
            Stored::Conflict { ours, theirs, .. } => {
                (ours.account(), format!("conflict with {}", theirs.as_ref().map_or("nothing".into(), show)))
            }
            Stored::Failed { account, error, .. } => (account, format!("failed: {error}")),
            other => panic!("{other:?}"),
        };
        self.note(text.clone());
        cx.send_to(cx.player(account), Line { from: "storage".into(), text })?;
        Ok(())
    }
}

pub struct Host {
    pub server: Server,
    diary: Arc<Mutex<Vec<String>>>,
    errands: Sender<Errand>,
}

/// With a delay and a jitter each way, in milliseconds.
pub fn lagging(delay: u64, jitter: u64) -> ClientSettings {
    let mut settings = ClientSettings::default();
    (settings.delay, settings.jitter) = (Duration::from_millis(delay), Duration::from_millis(jitter));
    settings
}

/// On a free port, in memory, with guests, and with a silence that a busy machine does not reach.
pub fn settings() -> ServerSettings {
    let mut settings = ServerSettings::in_process();
    settings.address = Some(([127, 0, 0, 1], 0).into());
    (settings.limits.silence, settings.limits.handshake) = (PATIENCE, PATIENCE);
    (settings.limits.login, settings.limits.resume_window) = (2 * PATIENCE, 2 * PATIENCE);
    settings
}

impl Host {
    pub fn new(change: impl FnOnce(&mut ServerSettings)) -> Self {
        Self::try_new(change).expect("the server starts")
    }

    pub fn try_new(change: impl FnOnce(&mut ServerSettings)) -> patchlight_net::Result<Self> {
        let (mut settings, diary, (errands, inbox)) = (settings(), Arc::default(), channel());
        change(&mut settings);
        let field = Field {
            diary: Arc::clone(&diary),
            errands: inbox,
            running: Vec::new(),
            records: BTreeMap::new(),
        };
        Server::start(settings, field).map(|server| Self { server, diary, errands })
    }

    pub fn url(&self) -> String {
        self.server.url().expect("it listens")
    }

    /// Runs in the room's next tick.
    pub fn run<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut Context<Meadow>) -> T + Send + 'static,
    ) -> T {
        let ((sender, receiver), mut errand) = (channel(), Some(errand));
        self.each_tick(move |cx| errand.take().map(|errand| sender.send(errand(cx))).is_none());
        receiver.recv().expect("the room runs")
    }

    pub fn each_tick(&self, errand: impl FnMut(&mut Context<Meadow>) -> bool + Send + 'static) {
        self.errands.send(Box::new(errand)).expect("the room is there");
    }

    /// The room's next so many entries.
    pub fn diary(&self, count: usize) -> String {
        until("the room's diary", || {
            let mut entries = self.diary.lock().expect("no test panics with it");
            (entries.len() >= count).then(|| Vec::from_iter(entries.drain(..count)).join(", "))
        })
    }

    pub fn await_health(&self, status: u16) {
        let start = format!("HTTP/1.1 {status}");
        until(&start, || get(self, "/health", "").starts_with(&start).then_some(()));
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (text, start) = (self.server.metrics(), format!("patchlight_{name} "));
        text.lines()
            .find_map(|line| line.strip_prefix(&start))
            .map_or(0.0, |value| value.parse().expect("it is a number"))
    }
}

/// Nothing is timed. This only keeps a failure from hanging.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn until<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
