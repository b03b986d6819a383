//! One frame of a game. It knows no window library and reads no clock, so a window and a test drive the same code.

use std::time::Duration;

use crate::input::Event;
use crate::layers::Change;
use crate::render::{Color, Frame, Renderer};
use crate::sound::Sound;
use crate::time::Clock;
use crate::{App, Context, Controls, Error, Layer, Layers, Result, Time, Window};

pub(crate) struct GameLoop<Game> {
    /// From the bottom up, in step with the names in `shared.layers`.
    stack: Vec<Entered<Game>>,
    pub shared: Shared<Game>,
    clock: Clock,
    pub renderer: Renderer,
}

/// A layer, with the parts of a context that are its own.
struct Entered<Game> {
    layer: Box<dyn Layer<Game>>,
    frame: Frame,
    controls: Controls,
}

/// The parts of a context that all layers share.
pub(crate) struct Shared<Game> {
    pub game: Game,
    pub sound: Sound,
    pub window: Window,
    layers: Layers<Game>,
    quitting: bool,
}

impl<Game> GameLoop<Game> {
    /// Enters the first layers.
    pub fn start(app: App<Game>, mut renderer: Renderer, sound: Sound, window: Window) -> Result<Self> {
        renderer.set_background(Color::BLACK);
        let shared = Shared { game: app.game, sound, window, layers: app.layers, quitting: false };
        let mut this = Self { stack: Vec::new(), shared, clock: Clock::new(app.tick_rate), renderer };
        let entered = this.change_layers();
        this.settle(entered).map(|()| this)
    }

    pub fn is_running(&self) -> bool {
        !self.stack.is_empty()
    }

    /// Runs the frame that ends at `now`, given the events since the last one, oldest first.
    pub fn frame(&mut self, now: Duration, events: impl Iterator<Item = Event>) -> Result<()> {
        for event in events {
            let mut claimed = false;
            for entered in self.stack.iter_mut().rev() {
                claimed = entered.controls.receive(&event, claimed);
            }
        }
        self.clock.advance(now);
        let outcome = self.simulate().and_then(|()| self.present()).and_then(|()| self.change_layers());
        self.settle(outcome)
    }

    /// Exits every layer from the top down, even if one fails.
    pub fn stop(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        while self.is_running() {
            outcome = outcome.and(self.pop());
        }
        outcome
    }

    fn simulate(&mut self) -> Result<()> {
        while let Some((time, end)) = self.clock.next_tick() {
            for entered in self.stack.iter_mut().rev() {
                entered.controls.begin_tick(end);
                let outcome = self.shared.call(entered, time, |layer, cx| layer.tick(cx));
                entered.controls.end_tick();
                outcome?;
            }
        }
        let time = self.clock.frame();
        for entered in self.stack.iter_mut().rev() {
            self.shared.call(entered, time, |layer, cx| layer.update(cx))?;
        }
        Ok(())
    }

    fn present(&mut self) -> Result<()> {
        let time = self.clock.frame();
        for (index, entered) in self.stack.iter_mut().enumerate() {
            self.shared.call(entered, time, |layer, cx| layer.draw(cx))?;
            entered.controls.end_frame(&self.shared.layers.names[index])?;
        }
        self.shared.sound.report_faults();
        self.shared.sound.keep_up(time.elapsed());
        self.shared.window.fit(&mut self.renderer)?;
        let names = self.shared.layers.names.iter().map(String::as_str);
        let frames = self.stack.iter_mut().map(|entered| &mut entered.frame);
        let mut outcome =
            self.renderer.draw_layers(names.zip(frames), time.seconds()).map(drop).map_err(Error::from);
        for entered in self.stack.iter_mut().rev() {
            outcome = outcome
                .or_else(|error| self.shared.call(entered, time, |layer, cx| layer.draw_failed(error, cx)));
        }
        outcome
    }

    /// Also makes the changes that `enter` and `exit` ask for on the way.
    fn change_layers(&mut self) -> Result<()> {
        while let Some(change) = self.shared.layers.changes.pop_front() {
            match change {
                Change::Push(name, layer) => self.push(name, layer)?,
                Change::Pop => self.pop()?,
            }
        }
        Ok(())
    }

    fn push(&mut self, name: String, layer: Box<dyn Layer<Game>>) -> Result<()> {
        if self.shared.layers.contains(&name) {
            return Err(Error::Invalid(format!(
                "there is a layer named `{name}` already; pick another name"
            )));
        }
        let mut entered = Entered { layer, frame: Frame::new(), controls: Controls::default() };
        self.shared.call(&mut entered, self.clock.frame(), |layer, cx| layer.enter(cx))?;
        self.shared.layers.names.push(name);
        self.stack.push(entered);
        Ok(())
    }

    fn pop(&mut self) -> Result<()> {
        let Some(mut entered) = self.stack.pop() else { return Ok(()) };
        self.shared.layers.names.pop();
        self.shared.call(&mut entered, self.clock.frame(), |layer, cx| layer.exit(cx))
    }

    /// Stops after an error or a wish to quit. The first error is the one that is kept.
    fn settle(&mut self, outcome: Result<()>) -> Result<()> {
        if outcome.is_err() || self.shared.quitting { outcome.and(self.stop()) } else { outcome }
    }
}

impl<Game> Shared<Game> {
    fn call(
        &mut self,
        entered: &mut Entered<Game>,
        time: Time,
        callback: impl FnOnce(&mut dyn Layer<Game>, &mut Context<Game>) -> Result<()>,
    ) -> Result<()> {
        let mut cx = Context {
            game: &mut self.game,
            frame: &mut entered.frame,
            input: &mut entered.controls,
            audio: &mut self.sound.audio,
            time,
            layers: &mut self.layers,
            window: &mut self.window,
            quitting: &mut self.quitting,
        };
        callback(entered.layer.as_mut(), &mut cx)
    }
}
