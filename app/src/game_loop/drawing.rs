//! The layers draw, and their frames become one picture.

use super::GameLoop;
use crate::Result;
use crate::render::{DrawStatus, FrameLayer};
use crate::window::Shape;

/// No layer's label starts so.
const TRANSITION: &str = "#transition";

impl<Game> GameLoop<Game> {
    pub(super) fn draw(&mut self, screen: Option<Shape>) -> Result<()> {
        for scene in &mut self.stage.scenes {
            for index in 0..scene.running.len() {
                if scene.running[index].is_shown {
                    let _span = tracing::debug_span!("draw", layer = scene.running[index].label).entered();
                    self.shared.run(scene, index, |layer, cx| layer.draw(cx))?;
                }
            }
        }
        self.shared.is_drawing_up = false;
        for scene in &mut self.stage.scenes {
            for (running, settings) in scene.running.iter_mut().zip(&scene.layers.settings) {
                running
                    .compose(settings.is_paused, self.shared.window.size())
                    .or_else(|error| self.shared.inspector.take_blame(error))?;
            }
        }
        let outcome = self.render(screen.unwrap_or(self.shared.window.shape));
        let is_repeatable = screen.is_none() || self.feed.is_replaying();
        for running in self.stage.layers_mut() {
            for request in
                running.readbacks.drain(..).filter(|_| outcome.as_ref().is_ok_and(|&is_drawn| is_drawn))
            {
                request(&self.renderer, &running.label, is_repeatable && crate::platform::HAS_THREADS);
            }
            running.end_frame(&self.shared.clock);
        }
        self.reloader.watch(&self.stage, self.renderer.stats().plans);
        self.reloader.unload_if_due(&self.shared.assets);
        let outcome = outcome
            .map(drop)
            .or_else(|error| self.offer(error, |layer, error, cx| layer.draw_failed(error, cx)));
        // A test would pass with a placeholder, unless it has asked for files to be mended as it runs.
        let may_stand_in = screen.is_some() || self.shared.assets.is_watching();
        outcome.or_else(|error| {
            let layers = self.stage.layers_mut().filter(|_| may_stand_in);
            let broken = layers.map(|running| running.stand_in_if_broken()).filter(|&is| is).count();
            if broken > 0 { Ok(()) } else { self.shared.inspector.take_blame(error) }
        })
    }

    /// Returns whether the frame was drawn.
    fn render(&mut self, screen: Shape) -> Result<bool> {
        let inspector = self.shared.inspector.finish();
        if screen.is_minimized {
            return Ok(false);
        }
        // The layers' logical size fills the screen, even where a replay could not give that the recorded size.
        self.renderer.set_scale_factor(screen.pixels.x as f32 / self.shared.window.size().x);
        self.renderer.resize(screen.pixels.x, screen.pixels.y)?;

        let (clock, recoveries) = (&self.shared.clock, self.renderer.stats().recoveries);
        let transition =
            self.passage.as_mut().map(|passage| passage.frame_at(clock.now())).transpose()?.flatten();
        let (scenes, overlays) = self.stage.show(clock);
        let transition = transition.map(|frame| FrameLayer::new(TRANSITION, frame));
        let outcome = self.renderer.draw_layers(
            scenes.chain(transition).chain(overlays).chain(inspector),
            clock.now().as_secs_f32(),
        );
        self.shared.window.is_idle = outcome == Ok(DrawStatus::Unchanged);
        match &mut self.passage {
            // The old scene's picture was lost with the device.
            Some(passage) if self.renderer.stats().recoveries != recoveries => {
                passage.frame = None;
                Ok(false)
            }
            _ => Ok(outcome? != DrawStatus::Hidden),
        }
    }
}
