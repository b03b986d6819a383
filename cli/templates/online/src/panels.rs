//! The login form, the choice of a character, and the chat.

use patchlight::net::{Client, Status};
use patchlight::prelude::*;

use crate::game::{Choose, LONGEST_LINE, LOOKS, Line, Meadow, Order, Say, Wish};

const LINES_KEPT: usize = 50;
const NOTICE_COLOR: u32 = 0xffc45e;

#[derive(Default)]
pub struct Panels {
    pub notice: String,
    name: String,
    password: String,
    draft: String,
    lines: Vec<RichText>,
}

impl Panels {
    pub fn hear(&mut self, Line { from, text }: Line) {
        // A long line wraps wherever its writer wants, so notices and names have styles that no player's words get.
        self.lines.push(if from.is_empty() {
            RichText::new().span(text, SpanStyle::new().italic().color(Color::hex(NOTICE_COLOR)))
        } else {
            RichText::new().span(from + ": ", SpanStyle::new().bold()).plain(text)
        });
        self.lines.drain(..self.lines.len().saturating_sub(LINES_KEPT));
    }

    pub fn show(&mut self, cx: &mut Context, client: &mut Client<Meadow>) {
        let is_in = matches!(client.status(), Status::LoggedIn | Status::Reconnecting);
        cx.ui.set_takes_keys(!is_in);
        if is_in {
            self.chat(cx.ui, client, cx.input.went_down(Button::ENTER));
        } else {
            self.login(cx.ui, client);
        }
    }

    fn login(&mut self, ui: &mut Ui, client: &mut Client<Meadow>) {
        ui.panel().anchor(Anchor::CENTER).width(440.0).show(|ui| {
            ui.heading("The meadow");
            ui.text_field("Name", &mut self.name).autofocus();
            let is_submitted = ui.password("Password", &mut self.password).submitted();
            let warning = ui.theme().warning;
            ui.note(&self.notice).color(warning);
            ui.row().justify(Place::End).enabled(client.status() != Status::Asking).show(|ui| {
                if ui.button("Play as a guest").clicked() {
                    client.log_in_as_guest();
                }
                if ui.button("Register").clicked() {
                    client.register(&self.name, "", &self.password);
                }
                if ui.button("Log in").primary().clicked() || is_submitted {
                    client.log_in(&self.name, &self.password);
                }
            });
        });
    }

    fn chat(&mut self, ui: &mut Ui, client: &mut Client<Meadow>, wants_to_type: bool) {
        self.password.clear();
        ui.row().anchor(Anchor::TOP_RIGHT).padding(16.0).show(|ui| {
            ui.label(match client.round_trip().filter(|_| client.status() == Status::LoggedIn) {
                Some(time) => format!("{} ms", time.as_millis()),
                None => "Reconnecting…".into(),
            });
            if ui.button("Log out").clicked() {
                client.log_out();
            }
        });
        ui.panel().anchor(Anchor::BOTTOM_LEFT).margin(16.0).width(380.0).padding(12.0).show(|ui| {
            ui.scroll()
                .height(120.0)
                .gap(2.0)
                .stick_to_end()
                .show(|ui| self.lines.iter().for_each(|line| _ = ui.rich_label(line)));
            let field = TextField::new("Say", &mut self.draft).hide_label().max_chars(LONGEST_LINE);
            if ui
                .add(field.placeholder("Enter to talk, arrows to walk"))
                .when(wants_to_type, Element::focus)
                .submitted()
            {
                ui.clear_focus();
                if !self.draft.is_empty()
                    && client.send(Order { wish: Wish::Say(Say { text: self.draft.clone() }) }).is_ok()
                {
                    self.draft.clear();
                }
            }
        });
    }
}

pub fn choose(ui: &mut Ui, client: &mut Client<Meadow>) -> Result<()> {
    let mut chosen = None;
    ui.modal("Who will you be?", |ui| {
        for (look, (name, coat)) in (1..).zip(LOOKS) {
            chosen = ui.button(name).color(Color::hex(coat)).clicked().then_some(look).or(chosen);
        }
    });
    Ok(chosen.map_or(Ok(()), |look| client.send(Order { wish: Wish::Choose(Choose { look }) }))?)
}
