//! Devices, contexts, and random things to do to them.

use std::time::Duration;

use fastrand::Rng;
use patchlight_input::{
    Button, Consume, Controls, Devices, Event, Input, PadAxis, PadId, Player, Span, TouchPhase, Vec2,
};

use crate::script::{chord, ms};

pub const ACTIONS: [&str; 3] = ["a", "b", "c"];

const BUTTONS: [Button; 9] = [
    Button::A,
    Button::D,
    Button::S,
    Button::J,
    Button::ENTER,
    Button::LEFT_CTRL,
    Button::MOUSE_LEFT,
    Button::PAD_SOUTH,
    Button::PAD_EAST,
];

/// Chords that fire at the press of a real button, and at no other time.
pub const PLAIN: &[&str] =
    &["J", "Enter", "Ctrl+J", "J J", "PadSouth", "PadSouth+PadEast", "MouseLeft", "J+Enter"];
pub const DERIVED: &[&str] = &["DirRight", "DirDown DirDownRight", "LeftStickLeft", "WheelDown", "A"];

pub struct World {
    pub devices: Devices,
    /// Topmost first.
    pub stack: Vec<Input>,
    /// Whether chords may be timed or derived, and contexts may capture.
    rich: bool,
}

impl World {
    pub fn new(rng: &mut Rng, rich: bool) -> Self {
        let mut world = Self { devices: Devices::new(), stack: Vec::new(), rich };
        world.stack = (0..3).map(|_| world.context(rng)).collect();
        world
    }

    fn context(&self, rng: &mut Rng) -> Input {
        let mut input = Input::new();
        for action in ACTIONS {
            self.rebind(rng, &mut input, action);
            self.rebind(rng, input.player_mut(Player::TWO), action);
        }
        input.declare(["walk"]);
        for axis in ["A D", "LeftStick", "Mouse", "Wheel"].into_iter().filter(|_| rng.u8(..4) == 0) {
            input.bind_axis("walk", axis).expect("an axis");
        }
        input
    }

    fn rebind(&self, rng: &mut Rng, controls: &mut Controls, action: &'static str) {
        let mut pick = || {
            let texts = if self.rich && rng.bool() { DERIVED } else { PLAIN };
            let (plain, time) = (chord(texts[rng.usize(..texts.len())]), ms(rng.u64(1..40)));
            match rng.u8(..if self.rich { 5 } else { 1 }) {
                1 => plain.hold(time),
                2 => plain.tap(time),
                3 => plain.repeat(time, ms(7)),
                _ => plain,
            }
        };
        controls.set_chords(action, [pick(), pick()]).expect("parsed chords");
    }

    /// Does something that a game might. Returns the place of a context that it replaced.
    pub fn meddle(&mut self, rng: &mut Rng) -> Option<usize> {
        let place = rng.usize(..self.stack.len());
        let mut input = std::mem::take(&mut self.stack[place]);
        let choice = rng.u8(..10);
        match choice {
            0 => input = self.context(rng),
            1 | 2 => input.set_enabled(rng.u8(..3) > 0),
            3 | 4 => input.set_consume(
                [Consume::All, Consume::Nothing, Consume::Bound, Consume::Bound][rng.usize(..4)],
            ),
            5 if rng.u8(..3) == 0 => input.listen(None),
            5 => input.stop_listening(),
            6 => self.devices.assign_pad(PadId(rng.u32(..2)), [Player::ONE, Player::TWO][rng.usize(..2)]),
            7 if self.rich => input.rebind("a", 0),
            8 if self.rich => input.set_directions_mirrored(rng.bool()),
            _ => {
                let action = ACTIONS[rng.usize(..3)];
                self.rebind(rng, &mut input, action);
            }
        }
        self.stack[place] = input;
        (choice == 0).then_some(place)
    }

    pub fn route(&mut self, event: &Event) {
        self.devices.route(event, &mut self.stack);
    }

    pub fn advance(&mut self, time: Duration, span: Span) {
        self.devices.advance(time, &mut self.stack);
        self.stack.iter_mut().for_each(|input| input.show(span));
    }
}

pub fn random_event(rng: &mut Rng, time: Duration) -> Event {
    let (button, pad) = (BUTTONS[rng.usize(..BUTTONS.len())], PadId(rng.u32(..2)));
    let vector = Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0;
    match rng.u8(..100) {
        0 => Event::blur(time),
        1 => Event::pad_disconnected(time, pad),
        2 => Event::pad_connected(time, pad, "pad"),
        3 => Event::compose(time, ["", "か"][rng.usize(..2)], 0..0),
        4..6 => Event::text(time, "é"),
        6..8 => Event::repeat(time, button),
        8..10 => Event::touch(time, 0, [TouchPhase::Start, TouchPhase::End][rng.usize(..2)], vector),
        10..13 => Event::pointer(time, vector),
        13..18 => Event::motion(time, vector),
        18..22 => Event::wheel(time, vector * 2.0),
        22..34 => Event::pad_axis(time, pad, [PadAxis::LeftX, PadAxis::LeftY][rng.usize(..2)], vector.x),
        34..67 => Event::pad_down(time, pad, button),
        _ => Event::pad_up(time, pad, button),
    }
}
