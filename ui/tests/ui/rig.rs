//! A UI with a state, a screen and a player's hands.

use std::time::Duration;

use patchlight_input::{Button, Event, PadId};
use patchlight_render::glam::Vec2;
use patchlight_ui::{Element, Rect, Role, Ui, WidgetInfo};

pub const BOX: Role = Role::Custom("box");

pub struct Rig<State> {
    pub ui: Ui,
    pub state: State,
    pub size: [f32; 2],
    pub scale: f32,
    declare: fn(&mut Ui, &mut State),
    now: Duration,
}

/// An element that tests find by its name.
pub fn named<'ui>(ui: &'ui mut Ui, name: &str) -> Element<'ui> {
    ui.element(BOX, name)
}

/// The first frame of a UI with no state.
pub fn still(declare: fn(&mut Ui, &mut ())) -> Rig<()> {
    Rig::new((), declare)
}

impl<State> Rig<State> {
    /// It has run one frame, on a screen of 640 by 480.
    pub fn new(state: State, declare: fn(&mut Ui, &mut State)) -> Self {
        let mut rig =
            Self { ui: Ui::new(), state, size: [640.0, 480.0], scale: 1.0, declare, now: Duration::ZERO };
        rig.frame();
        rig
    }

    pub fn frame(&mut self) -> &mut Self {
        self.ui.begin(self.size, self.scale, 0.02);
        (self.declare)(&mut self.ui, &mut self.state);
        self.ui.finish().expect("it is declared rightly");
        self
    }

    /// Fifty of them are a second.
    pub fn frames(&mut self, count: usize) -> &mut Self {
        (0..count).for_each(|_| _ = self.frame());
        self
    }

    /// No frame follows.
    pub fn send(&mut self, event: impl FnOnce(Duration) -> Event) -> &mut Self {
        self.now += Duration::from_millis(2);
        self.ui.handle(&event(self.now));
        self
    }

    pub fn wait(&mut self, time: Duration) -> &mut Self {
        self.now += time;
        self.ui.advance(self.now);
        self.frame()
    }

    pub fn down(&mut self, button: Button) -> &mut Self {
        self.send(|now| {
            if is_on_pad(button) { Event::pad_down(now, PadId(0), button) } else { Event::down(now, button) }
        })
    }

    pub fn up(&mut self, button: Button) -> &mut Self {
        self.send(|now| {
            if is_on_pad(button) { Event::pad_up(now, PadId(0), button) } else { Event::up(now, button) }
        })
    }

    /// Two frames follow each chord: one that hears of it, and one that shows what came of that.
    pub fn keys(&mut self, chords: &str) -> &mut Self {
        for chord in chords.split(' ') {
            let buttons: Vec<Button> =
                chord.split('+').map(|name| name.parse().expect("it is a button")).collect();
            buttons.iter().for_each(|&button| _ = self.down(button));
            buttons.iter().rev().for_each(|&button| _ = self.up(button));
            self.frames(2);
        }
        self
    }

    pub fn point(&mut self, at: impl Into<Vec2>) -> &mut Self {
        self.send(|now| Event::pointer(now, at.into()))
    }

    pub fn click(&mut self, role: Role, label: &str) -> &mut Self {
        let at = self.ui.locate(role, label).expect("it can be clicked");
        self.point(at).keys("MouseLeft")
    }

    pub fn drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> &mut Self {
        self.point(from).down(Button::MOUSE_LEFT).frame().point(to).frame().up(Button::MOUSE_LEFT).frame()
    }

    pub fn find(&self, role: Role, label: &str) -> WidgetInfo<'_> {
        self.ui.find(role, label).expect("it is there")
    }

    pub fn has(&self, role: Role, label: &str) -> bool {
        self.ui.find(role, label).is_ok()
    }

    /// The left, top, width and height of a [named] element.
    pub fn place(&self, name: &str) -> [f32; 4] {
        let Rect { min, max } = self.find(BOX, name).rect();
        [min.x, min.y, max.x - min.x, max.y - min.y]
    }

    pub fn focused(&self) -> &str {
        self.ui.focused().map_or("", |widget| widget.label())
    }

    /// The label of what has the focus after each chord.
    pub fn tour(&mut self, chords: &str) -> String {
        Vec::from_iter(chords.split(' ').map(|chord| self.keys(chord).focused().to_owned())).join(" ")
    }
}

fn is_on_pad(button: Button) -> bool {
    button.to_string().starts_with("Pad")
}
