mod consume;
mod files;
mod listening;
mod routing;

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;
use std::time::Duration;

pub use consume::Consume;
use glam::Vec2;
use listening::Listener;

use crate::devices::MOST_FINGERS;
use crate::span::Log;
use crate::{Controls, Devices, Error, Event, Notice, Player, Span, Touch};

/// One input context: the bindings of a layer, and all that the layer can see of the devices.
///
/// It derefs to the [`Controls`] that anyone can work, with any device. Each [player](Input::player) has more.
/// Events reach it from [`Devices`], or through [`Input::handle`] where there is only one context.
///
/// ```
/// # use std::time::Duration;
/// # use patchlight_input::{Button, Event, Input};
/// let mut input = Input::new();
/// input.bind("jump", "Space")?;
/// input.handle(&Event::down(Duration::from_millis(3), Button::SPACE));
/// input.handle(&Event::up(Duration::from_millis(9), Button::SPACE));
///
/// assert!(input.pressed("jump") && input.released("jump") && !input.held("jump"));
/// let edges: Vec<_> = input.edges().map(|edge| edge.to_string()).collect();
/// assert_eq!(edges, ["3 jump pressed", "9 jump released"]);
/// # Ok::<(), patchlight_input::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Input {
    /// Anyone's controls, and then each player's, by number.
    controls: Vec<Controls>,
    span: Span,
    enabled: bool,
    consume: Consume,
    claims_pointer: bool,
    pointer: Option<Vec2>,
    touches: Vec<Touch>,
    listener: Listener,
    notices: Log<Notice>,
    /// The number of the last pass of the devices that it was in.
    pass: u64,
    /// The devices of a context that stands alone.
    own_devices: Option<Box<Devices>>,
}

/// The controls of a player who has neither bindings nor a device. Nothing ever happens to them.
static ABSENT: LazyLock<Controls> = LazyLock::new(|| Controls::new(None, Span::Frame));

impl Input {
    /// A context with no bindings, switched on, that consumes what it binds.
    pub fn new() -> Self {
        let span = Span::default();
        Self {
            controls: vec![Controls::new(None, span), Controls::new(Some(Player::ONE), span)],
            span,
            enabled: true,
            consume: Consume::default(),
            claims_pointer: false,
            pointer: None,
            touches: Vec::with_capacity(MOST_FINGERS),
            listener: Listener::default(),
            notices: Log::default(),
            pass: 0,
            own_devices: None,
        }
    }

    /// The controls that only this player's own buttons work.
    ///
    /// Those are all of the player's pad, and the keys that the player's bindings name. The first player with the
    /// keyboard has the whole of it, and the mouse, as long as no other binds a key.
    pub fn player(&self, player: Player) -> &Controls {
        self.controls.get(player.number()).unwrap_or_else(|| &ABSENT)
    }

    /// The same, to bind and rebind.
    pub fn player_mut(&mut self, player: Player) -> &mut Controls {
        while self.controls.len() <= player.number() {
            self.controls.push(Controls::new(Player::new(self.controls.len()), self.span));
        }
        &mut self.controls[player.number()]
    }

    /// Where the pointer is, unless it is outside the window or a context above has it.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// The fingers on the screen, oldest first, unless a context above has the pointer.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// The pads and players that came and went in this tick or frame.
    pub fn notices(&self) -> &[Notice] {
        self.notices.of(self.span)
    }

    pub(crate) fn all_controls(&self) -> &[Controls] {
        &self.controls
    }
}

/// # For the host
///
/// The loop that owns the context calls these. In a layer, the app has done so, and a game needs none of them.
impl Input {
    /// Chooses the span that presses, text, motion and notices are read from. It is the frame by default.
    pub fn show(&mut self, span: Span) {
        self.span = span;
        self.controls.iter_mut().for_each(|controls| controls.show(span));
    }

    /// Ends a tick or a frame: forgets what happened in it, and keeps what is held.
    ///
    /// Each span stores what happened until it is cleared, so clear both.
    pub fn clear(&mut self, span: Span) {
        self.controls.iter_mut().for_each(|controls| controls.clear(span));
        self.listener.events.clear(span);
        self.notices.clear(span);
    }

    /// Ends a tick or a frame that nobody read, as for a paused layer: forgets what happened in it, but for the
    /// notices, and the releases of presses that were seen before an earlier [`Input::clear`].
    ///
    /// A press that it forgets is not buffered in that span, and its release will not show there.
    pub fn clear_unread(&mut self, span: Span) {
        self.controls.iter_mut().for_each(|controls| controls.clear_unread(span));
        self.listener.events.clear(span);
    }

    /// The name of each action that has become known since the last call, with that of its type unless it is a string.
    #[doc(hidden)]
    pub fn take_new_actions(&mut self) -> Vec<(String, Option<&'static str>)> {
        self.controls.iter_mut().flat_map(Controls::take_new_actions).collect()
    }

    /// An error for the first action since the last call that was asked about and is not known, such as a misspelt one.
    ///
    /// A player need not have an action that another player has. This also reports a clash of two types' actions
    /// in a method that cannot fail, such as [`Controls::declare`].
    pub fn take_unknown(&mut self) -> Option<Error> {
        let mut found = None;
        for index in 0..self.controls.len() {
            let unknown = self.controls[index].take_unknown();
            found = found.or_else(|| unknown?.explain(&self.controls[index], &self.controls));
        }
        found
    }

    /// Takes in the next event, through [`Devices`] of its own. Use this or [`Devices::route`], never both.
    pub fn handle(&mut self, event: &Event) {
        self.alone(|devices, input| devices.route(event, [input]));
    }

    /// Fires the holds and repeats that are due before `time`: [`Devices::advance`], to go with [`Input::handle`].
    pub fn advance(&mut self, time: Duration) {
        self.alone(|devices, input| devices.advance(time, [input]));
    }

    /// Forgets what has happened, in both spans, and keeps what is held. Call it at the end of each frame.
    pub fn clear_all(&mut self) {
        self.clear(Span::Frame);
        self.clear(Span::Tick);
    }

    fn alone(&mut self, act: impl FnOnce(&mut Devices, &mut Self)) {
        let mut devices = self.own_devices.take().unwrap_or_default();
        act(&mut devices, self);
        self.own_devices = Some(devices);
    }
}

impl Default for Input {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Input {
    type Target = Controls;

    fn deref(&self) -> &Controls {
        &self.controls[0]
    }
}

impl DerefMut for Input {
    fn deref_mut(&mut self) -> &mut Controls {
        &mut self.controls[0]
    }
}
