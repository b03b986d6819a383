mod editing;
mod gamepad;
mod model;
mod pointing;

use std::time::Duration;

use patchlight_input::{Button, Event};
use patchlight_render::glam::{Vec2, vec2};
use patchlight_ui::widgets::TextField;
use patchlight_ui::{DrawCommand, Rect, Role, Ui};

/// At the theme's 16 pixels: the advance of an H in the built-in font, and the height of a line.
const H: f32 = 0.741 * 16.0;
const LINE: f32 = 20.0;
/// Where the text of the field starts.
const ORIGIN: Vec2 = vec2(12.0, 8.0);

type Options = fn(TextField<'_>) -> TextField<'_>;

/// A field 200 wide at the top left, which has the focus, and a button under it.
struct Form {
    ui: Ui,
    text: String,
    options: Options,
    now: Duration,
    changes: usize,
    submissions: usize,
}

impl Form {
    fn new(text: &str, options: Options) -> Self {
        let now = Duration::ZERO;
        let mut form = Self { ui: Ui::new(), text: text.into(), options, now, changes: 0, submissions: 0 };
        form.frame().ui.focus(Role::TextField, "Name").expect("the field is there");
        form.frame();
        form
    }

    fn line(text: &str) -> Self {
        Self::new(text, |field| field)
    }

    fn area(text: &str) -> Self {
        Self::new(text, |field| field.multiline(3))
    }

    fn frame(&mut self) -> &mut Self {
        self.ui.begin([640.0, 480.0], 1.0, 0.02);
        let field =
            self.ui.add((self.options)(TextField::new("Name", &mut self.text).hide_label())).width(200.0);
        self.changes += usize::from(field.changed());
        self.submissions += usize::from(field.submitted());
        self.ui.button("Next");
        self.ui.finish().expect("it is declared rightly");
        self
    }

    /// No frame follows.
    fn send(&mut self, event: impl FnOnce(Duration) -> Event) -> &mut Self {
        self.now += Duration::from_millis(2);
        self.ui.handle(&event(self.now));
        self
    }

    fn strike(&mut self, chord: &str) -> &mut Self {
        let buttons: Vec<Button> =
            chord.split('+').map(|name| name.parse().expect("it is a button")).collect();
        buttons.iter().for_each(|&button| _ = self.send(|now| Event::down(now, button)));
        buttons.iter().rev().for_each(|&button| _ = self.send(|now| Event::up(now, button)));
        self
    }

    /// A frame follows each chord.
    fn keys(&mut self, chords: &str) -> &mut Self {
        chords.split(' ').for_each(|chord| _ = self.strike(chord).frame());
        self
    }

    fn write(&mut self, text: &str) -> &mut Self {
        text.chars()
            .for_each(|character| _ = self.send(|now| Event::text(now, character.to_string())).frame());
        self
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.ui.clipboard_mut().set_text(text);
        self.keys("Ctrl+V")
    }

    fn selected(&mut self) -> String {
        self.ui.clipboard_mut().set_text("");
        self.keys("Ctrl+C").ui.clipboard_mut().text()
    }

    /// What the field draws, and where that starts.
    fn shown(&self) -> (&str, Vec2) {
        let text =
            self.ui.widgets().find(|widget| widget.role() == Role::Label).expect("the field has a text");
        (text.label(), text.rect().min)
    }

    fn caret(&self) -> Rect {
        let thin = self.ui.commands().iter().find_map(|command| match command {
            DrawCommand::Box { rect, .. } if rect.size().x <= 2.0 && rect.size().y == LINE => Some(*rect),
            _ => None,
        });
        thin.expect("a caret is drawn")
    }
}
