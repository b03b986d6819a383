mod buttons;
mod intake;
mod pads;
mod pass;
mod players;
mod pointer;
mod purposes;
mod seating;

use std::time::Duration;

use buttons::Contact;
use glam::Vec2;
pub(crate) use pass::{Cause, Cover, Secret};
pub(crate) use pointer::MOST_FINGERS;
use pointer::Pointer;
use purposes::Purposes;
use seating::Seating;
use smallvec::SmallVec;

use crate::layout::Layout;
use crate::span::ROOM;
use crate::{Button, Caret, Composition, Event, Input, Notice, Pad, PadId, Rumble};

/// The keyboard, pointer and pads of one game, and its players. It routes events through a stack of [`Input`]s.
///
/// Give it all the contexts each time, topmost first. It brings each up to date with what it may see before it does
/// anything else, so adding, removing, reordering or switching off a context needs no other call.
///
/// ```
/// # use std::time::Duration;
/// # use patchlight_input::{Button, Consume, Devices, Event, Input};
/// let (mut devices, mut game, mut pause) = (Devices::new(), Input::new(), Input::new());
/// pause.set_consume(Consume::All);
///
/// devices.route(&Event::down(Duration::from_millis(5), Button::D), [&mut pause, &mut game]);
/// assert_eq!(game.movement().x, 0.0);
///
/// devices.advance(Duration::from_millis(16), [&mut game]); // the pause is over, and D is still down
/// assert_eq!(game.movement().x, 1.0);
/// ```
#[derive(Clone, Debug)]
pub struct Devices {
    now: Duration,
    /// The buttons that are down, oldest first.
    pub(crate) contacts: Vec<Contact>,
    pub(crate) purposes: Purposes,
    /// How many presses there have been.
    presses: u64,
    /// How many times the contexts have been visited. By a gap, one learns that it was left out.
    pub(crate) passes: u64,
    pub(crate) layout: Layout,
    pub(crate) pointer: Pointer,
    pub(crate) composition: Option<Composition>,
    pads: Vec<Pad>,
    /// Whether the latest press was on a pad.
    pub(crate) pad_in_use: bool,
    pub(crate) seating: Seating,
    rumbles: Vec<(PadId, Rumble)>,
    /// What the contexts have yet to be told.
    pub(crate) notices: Vec<Notice>,
    /// What the contexts visited so far keep from the rest.
    pub(crate) cover: Cover,
}

/// The contexts, topmost first. They are visited several times for one event.
type Stack<'a> = SmallVec<[&'a mut Input; 32]>;

impl Devices {
    /// A US keyboard with nothing down, and no pads.
    pub fn new() -> Self {
        Self {
            now: Duration::ZERO,
            contacts: Vec::with_capacity(ROOM),
            purposes: Purposes::default(),
            presses: 0,
            passes: 0,
            layout: Layout::default(),
            pointer: Pointer::default(),
            composition: None,
            pads: Vec::with_capacity(pads::MOST_PADS),
            pad_in_use: false,
            seating: Seating::default(),
            rumbles: Vec::with_capacity(pads::MOST_PADS),
            notices: Vec::with_capacity(ROOM),
            cover: Cover::default(),
        }
    }

    /// Takes in the next event, and shows it to the contexts, topmost first.
    ///
    /// Holds and repeats that are due by its time fire first. An event that is dated before [`Devices::now`] counts
    /// as happening now. Only the bindings that use the event's button are looked at.
    pub fn route<'a>(&mut self, event: &Event, contexts: impl IntoIterator<Item = &'a mut Input>) {
        let mut stack: Stack<'_> = contexts.into_iter().collect();
        self.pass(&mut stack, &Cause::default());
        self.now = self.now.max(event.time());
        stack.iter_mut().for_each(|input| input.run_timers(self.now, self.now));
        let cause = self.take_in(event.kind());
        self.pass(&mut stack, &cause);
    }

    /// Says that all the events before `time` have been routed. Holds and repeats that are due before it fire.
    ///
    /// Call it before each tick and each frame. What the contexts see does not depend on how often it is called.
    pub fn advance<'a>(&mut self, time: Duration, contexts: impl IntoIterator<Item = &'a mut Input>) {
        let mut stack: Stack<'_> = contexts.into_iter().collect();
        self.pass(&mut stack, &Cause::default());
        self.now = self.now.max(time);
        let until = self.now.saturating_sub(Duration::from_nanos(1));
        stack.iter_mut().for_each(|input| input.run_timers(until, self.now));
    }

    /// The latest time that it has been told of.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Whether a button is down on any device, whoever consumed it.
    pub fn is_down(&self, button: Button) -> bool {
        self.contacts.iter().any(|contact| contact.press.is(button))
    }

    /// Where the pointer is, unless it is outside the window.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer.position
    }

    /// What a player with this keyboard would call a button: `Z` for [`Button::W`] on AZERTY.
    pub fn label(&self, button: Button) -> String {
        self.layout.display(button)
    }

    /// Whether a context that text can reach was [listening](Input::listen), at the last event or advance.
    ///
    /// The host turns the system's text input on and off by this.
    pub fn is_typing(&self) -> bool {
        self.cover.listener.is_some()
    }

    /// The caret of the topmost such context.
    pub fn caret(&self) -> Option<Caret> {
        self.cover.listener.flatten()
    }
}

impl Default for Devices {
    fn default() -> Self {
        Self::new()
    }
}
