//! Events and ticks, in the order of their times.
//!
//! Each event is routed through the layers as they are after the last tick before it. Since the frames play no part in
//! that, a recording gives the same ticks at any frame rate.

use std::time::Duration;

use super::{GameLoop, Mark};
use crate::Result;
use crate::clock::Moment;
use crate::input::Span;
use crate::interface::LayerUi;

impl<Game> GameLoop<Game> {
    /// Runs the ticks that end by `end`, and routes the events that come before it.
    pub(super) fn run_ticks(&mut self, end: Duration) -> Result<()> {
        self.shared.span = Span::Tick;
        self.switch_inputs();
        while !self.is_over() {
            let clocks = self.stage.layers().filter_map(|running| running.clock.next_tick());
            let due = clocks.fold(self.shared.clock.next_tick(), Moment::min);
            let tick_end = self.shared.clock.duration(due);
            if self.route_until(tick_end.min(end))? {
                continue;
            }
            self.shared
                .devices
                .advance(tick_end.min(end), self.shared.inspector.inputs().chain(self.stage.inputs()));
            self.shared.mixer.keep_up(tick_end.min(end));
            if tick_end > end {
                self.shared.clock.reach(end);
                break;
            }
            self.tick(due)?;
        }
        Ok(())
    }

    /// Returns early, with `true`, if layers were called, since they may have changed when the next tick is.
    fn route_until(&mut self, end: Duration) -> Result<bool> {
        while let Some(event) = self.feed.next_before(end)? {
            match Mark::of(&event)? {
                Some(Mark::Window(shape)) => self.reshape(shape),
                Some(Mark::Quit) => return self.ask_to_quit(event.time()).map(|()| true),
                Some(_) => {}
                None => {
                    self.shared.inspector.watch(&event);
                    // A key that repeats before the event has to act before it, too.
                    self.shared
                        .devices
                        .advance(event.time(), self.shared.inspector.inputs().chain(self.stage.inputs()));
                    self.layer_uis().for_each(LayerUi::react);
                    self.layer_uis().for_each(|ui| ui.anticipate(&event));
                    self.shared
                        .devices
                        .route(&event, self.shared.inspector.inputs().chain(self.stage.inputs()));
                    self.feed.record_routed(&event, &self.shared.devices)?;
                    self.layer_uis().for_each(LayerUi::react);
                }
            }
        }
        Ok(false)
    }

    fn layer_uis(&mut self) -> impl Iterator<Item = &mut LayerUi> {
        self.stage.layers_mut().map(|running| &mut running.ui).chain(self.shared.inspector.ui())
    }

    fn tick(&mut self, due: Moment) -> Result<()> {
        let is_games_tick = self.shared.clock.tick(due);
        for scene in self.stage.scenes.iter_mut().rev() {
            for index in (0..scene.running.len()).rev() {
                if scene.running[index].clock.next_tick() == Some(due) {
                    let _span = tracing::debug_span!("tick", layer = scene.running[index].label).entered();
                    scene.running[index].begin_tick();
                    self.shared.run(scene, index, |layer, cx| layer.tick(cx))?;
                    scene.running[index].end_tick();
                }
            }
        }
        if is_games_tick {
            let now = self.shared.clock.now();
            self.passage.take_if(|passage| passage.tick(now));
            self.settle()?;
            self.open_loaded()?;
        } else {
            self.settle()?;
        }
        self.switch_inputs();
        Ok(())
    }

    fn ask_to_quit(&mut self, time: Duration) -> Result<()> {
        self.shared.devices.advance(time, self.shared.inspector.inputs().chain(self.stage.inputs()));
        self.shared.mixer.keep_up(time);
        self.shared.clock.reach(time);
        let mut may_quit = true;
        // The overlays and the top scene. Any other could not show the question that it wants to ask.
        for scene in self.stage.scenes.iter_mut().rev().take(2) {
            for index in (0..scene.running.len()).rev() {
                may_quit = may_quit && self.shared.call(scene, index, |layer, cx| layer.may_quit(cx))?;
            }
        }
        self.shared.scenes.is_quitting |= may_quit;
        self.settle().map(|()| self.switch_inputs())
    }

    /// Not done during a frame, whose end would clear the releases that it causes before any update has seen them.
    fn switch_inputs(&mut self) {
        self.shared.bindings.spread(self.stage.inputs());
        for scene in &mut self.stage.scenes {
            for (running, settings) in scene.running.iter_mut().zip(&scene.layers.settings) {
                running.switch_input(settings.is_paused);
            }
        }
        self.shared
            .devices
            .advance(self.shared.clock.now(), self.shared.inspector.inputs().chain(self.stage.inputs()));
    }
}
