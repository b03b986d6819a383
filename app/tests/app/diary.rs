//! A layer that writes down what happens to it.

use std::ops::{RangeFull, RangeInclusive};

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

struct OnEnter<F>(F);

impl<F: FnMut(&mut Context<Diary>) -> Result<()> + 'static> Layer<Diary> for OnEnter<F> {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.0(cx)
    }
}

pub fn on_enter(call: impl FnMut(&mut Context<Diary>) -> Result<()> + 'static) -> impl Layer<Diary> {
    OnEnter(call)
}

/// One tick, or a range of them.
pub trait Ticks: 'static {
    fn has(&self, tick: u64) -> bool;
}

impl Ticks for u64 {
    fn has(&self, tick: u64) -> bool {
        *self == tick
    }
}

impl Ticks for RangeInclusive<u64> {
    fn has(&self, tick: u64) -> bool {
        self.contains(&tick)
    }
}

impl Ticks for RangeFull {
    fn has(&self, _: u64) -> bool {
        true
    }
}

struct OnTick<T, F>(T, F);

impl<T: Ticks, F: FnMut(&mut Context<Diary>) -> Result<()> + 'static> Layer<Diary> for OnTick<T, F> {
    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        if self.0.has(cx.time.ticks()) { self.1(cx) } else { Ok(()) }
    }
}

pub fn on_tick(
    ticks: impl Ticks,
    call: impl FnMut(&mut Context<Diary>) -> Result<()> + 'static,
) -> impl Layer<Diary> {
    OnTick(ticks, call)
}

/// The entries since the last time.
pub fn take(test: &mut Headless<Diary>) -> String {
    std::mem::take(test.game_mut()).join(", ")
}
