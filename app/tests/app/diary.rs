//! A layer that writes down what happens to it.

use patchlight::files::Text;
use patchlight::prelude::*;

pub type Diary = Vec<String>;

/// Notes each call as `NAME CALL`.
pub struct Witness(pub &'static str);

impl Witness {
    fn note(&self, cx: &mut Context<Diary>, call: &str) -> Result<()> {
        cx.game.push(format!("{} {call}", self.0));
        Ok(())
    }
}

impl Layer<Diary> for Witness {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.note(cx, "enter")
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.note(cx, "tick")
    }

    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.note(cx, "update")
    }

    fn draw(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.note(cx, "draw")
    }

    fn exit(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.note(cx, "exit")
    }
}

pub fn app() -> App<Diary> {
    App::new("Test", Diary::new()).size(16, 16)
}

/// Reads a trace whose lines are parted by commas.
pub fn trace(events: &str) -> Result<Trace> {
    Ok(Trace::parse(&Text::new("trace", &events.replace(',', "\n")))?)
}
