//! The sounds that the game plays. They run beside the patch and flow into its buses, so no plan changes for them.

mod instance;
mod nested;
mod order;
mod placement;
mod source;

pub use self::instance::PlayState;
pub(crate) use self::instance::{Instance, Progress, Terms};
use self::instance::{Phase, Scratch};
pub(crate) use self::order::{Content, Knob, Order, Parcel, Pause, Whom};
pub(crate) use self::placement::{Listener, Placement};
pub(crate) use self::source::Source;
use crate::handles::Key;
use crate::machine::{Inflow, Machine, Surroundings};
use crate::sound::DECLICK;
use crate::{CHANNEL_LIMIT, GLIDE};

/// How many sounds play at once, until the game says otherwise.
const USUAL_LIMIT: usize = 256;

pub(crate) struct Player {
    /// In the order of their ids. Each is boxed so that it can leave without being freed here.
    #[expect(clippy::vec_box)]
    instances: Vec<Box<Instance>>,
    /// The sounds that name no bus.
    pub direct: Inflow,
    limit: usize,
    pub room: Room,
    scratch: Scratch,
}

/// What is the same for every sound.
pub(crate) struct Room {
    listener: Listener,
    /// In frames.
    pub declick: u64,
    pub glide: u64,
}

impl Player {
    /// It never holds more than `capacity` sounds.
    pub fn new(rate: u32, capacity: usize) -> Self {
        Self {
            instances: Vec::with_capacity(capacity),
            direct: Inflow::new(CHANNEL_LIMIT),
            limit: USUAL_LIMIT,
            room: Room {
                listener: Listener::default(),
                declick: (DECLICK * rate as f32).ceil() as u64,
                glide: (GLIDE.as_secs_f64() * f64::from(rate)).round() as u64,
            },
            scratch: Scratch::new(),
        }
    }

    /// From now on the sound takes orders, though it waits for [`Player::start`].
    pub fn admit(&mut self, id: u64, mut instance: Box<Instance>) {
        instance.id = id;
        instance.source.seed(id as u32);
        self.instances.insert(self.instances.partition_point(|other| other.id < id), instance);
    }

    pub fn has(&self, id: u64) -> bool {
        self.find(id).is_some()
    }

    pub fn bus_of(&self, id: u64) -> Option<Key> {
        self.instances[self.find(id)?].terms.bus
    }

    pub fn start(&mut self, id: u64, now: u64) {
        let Some(index) = self.find(id).filter(|&index| self.instances[index].phase == Phase::Waiting) else {
            return;
        };
        self.instances[index].start(now, &self.room.listener);
        let (sound, at_most) = (self.instances[index].source.identity, self.instances[index].terms.at_most);
        self.thin_out(at_most, now, |instance| instance.source.identity == sound);
        self.thin_out(self.limit, now, |_| true);
    }

    /// An order for many spares the sounds that were sent after it, whose ids are above `ticket`.
    pub fn obey(&mut self, whom: Whom, order: Order, ticket: u64, now: u64) {
        let range = match whom {
            Whom::One(id) => self.find(id).map_or(0..0, |index| index..index + 1),
            _ => 0..self.instances.partition_point(|instance| instance.id < ticket),
        };
        for instance in &mut self.instances[range] {
            let is_meant = match whom {
                Whom::One(_) => true,
                Whom::Bus(bus) => instance.terms.bus == Some(bus) && !instance.source.is_nested(),
                Whom::All => !instance.source.is_nested(),
            };
            if is_meant {
                instance.obey(order, now, &self.room);
            }
        }
    }

    pub fn set_listener(&mut self, listener: Listener, now: u64) {
        self.room.listener = listener;
        for instance in self.instances.iter_mut().filter(|instance| instance.terms.placement.at.is_some()) {
            instance.place(now, self.room.glide, &listener);
        }
    }

    pub fn set_limit(&mut self, limit: usize, now: u64) {
        self.limit = limit;
        self.thin_out(limit, now, |_| true);
    }

    /// Leaves in the parcel whatever the sound has no more use for.
    pub fn deliver(&mut self, parcel: &mut Parcel) {
        if let Some(index) = self.find(parcel.id) {
            self.instances[index].source.receive(&mut parcel.content, self.room.declick);
        }
    }

    /// Plays the next frames into the machine's buses, and into `direct`, which gets this many channels.
    pub fn run(&mut self, frames: usize, channels: usize, machine: &mut Machine, cx: &mut Surroundings<'_>) {
        self.direct.reset(channels.clamp(2, CHANNEL_LIMIT));
        for instance in &mut self.instances {
            let inflow = match instance.terms.bus {
                Some(bus) => machine.inflow(bus, cx.moment.frame),
                None => Some(&mut self.direct),
            };
            instance.run(frames, inflow, &mut self.scratch, cx);
        }
    }

    /// Tells the game where each sound is, and gives up those that are over.
    pub fn settle(&mut self, mut discard: impl FnMut(Box<Instance>)) {
        self.instances.iter().for_each(|instance| instance.publish());
        for instance in self.instances.extract_if(.., |instance| instance.phase == Phase::Over) {
            instance.source.close();
            discard(instance);
        }
    }

    /// How many have started and not ended.
    pub fn sounding(&self) -> usize {
        let sounds = self.instances.iter().filter(|instance| !instance.source.is_nested());
        sounds.filter(|instance| instance.phase != Phase::Waiting).count()
    }

    /// The id of each sound, and the seconds that it is known to have left.
    pub fn outlook(&self) -> impl Iterator<Item = (u64, f64)> {
        self.instances.iter().map(|instance| (instance.id, instance.source.seconds_left()))
    }

    fn find(&self, id: u64) -> Option<usize> {
        self.instances.binary_search_by_key(&id, |instance| instance.id).ok()
    }

    /// Stops the least important of some sounds, until no more than `limit` of them play.
    fn thin_out(&mut self, limit: usize, now: u64, among: impl Fn(&Instance) -> bool) {
        if self.instances.len() <= limit {
            return;
        }
        let counts = |instance: &Instance| {
            instance.counts(self.room.declick) && !instance.source.is_nested() && among(instance)
        };
        for _ in limit..self.instances.iter().filter(|instance| counts(instance)).count() {
            let rivals = self.instances.iter_mut().filter(|instance| counts(instance));
            if let Some(least) = rivals.min_by_key(|instance| instance.importance()) {
                least.obey(Order::Stop { frames: 0 }, now, &self.room);
            }
        }
    }
}
