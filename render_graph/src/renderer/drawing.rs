//! One frame: a plan if one is due, then the data, the commands and the window.

use super::Renderer;
use super::stage::{Stage, Take};
use super::stillness::Stillness;
use super::timer::Timer;
use crate::Result;
use crate::frame::Stack;
use crate::pass::Moment;

/// The `frame.delta` of a first frame, which has none before it.
const FIRST_DELTA: f32 = 1.0 / 60.0;

/// What came of a [draw](Renderer::draw) that had no mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawStatus {
    /// The picture is on its way.
    Drawn,
    /// The window cannot be seen just now, or its GPU was lost and is not back yet. Nothing was drawn, and nothing waited for the display, so a loop should sleep.
    Hidden,
    /// The window already shows this picture, and the renderer [idles](Renderer::set_idling). Nothing waited for the
    /// display, so a loop should sleep.
    Unchanged,
}

/// A stage, and what says when it needs replacing.
pub(super) struct Current {
    pub stage: Stage,
    /// Of the stack that it was compiled from.
    fingerprint: u64,
    optimized: bool,
    stillness: Stillness,
    /// The values that should be pinned, if they are others than those that are.
    repin: Option<Vec<usize>>,
    /// Its first frame changes every step, which says nothing about how still they are.
    is_new: bool,
}

impl Renderer {
    pub(super) fn draw_stack(&mut self, mut stack: Stack<'_, '_>, time: f32) -> Result<DrawStatus> {
        let _span = tracing::debug_span!("render").entered();
        stack.begin(time);
        let mut drawn = self.recover().and_then(|()| self.run(&mut stack, time));
        if drawn.is_err() && self.gpu.loss().is_some() {
            drawn = self.recover().and_then(|()| self.run(&mut stack, time));
        }
        if let (Err(_) | Ok(DrawStatus::Hidden), Some(current)) = (&drawn, &mut self.current) {
            self.presented = None;
            current.stage.afresh = true;
        }
        self.is_replayable = matches!(drawn, Ok(DrawStatus::Drawn | DrawStatus::Unchanged));
        let finished = stack.finish();
        self.uploads.sweep();
        drawn.and_then(|drawn| finished.map(|()| drawn))
    }

    fn run(&mut self, stack: &mut Stack<'_, '_>, time: f32) -> Result<DrawStatus> {
        if self.size.min_element() == 0 || self.recovery.is_some() {
            return Ok(DrawStatus::Hidden);
        }
        let mut fresh = self.restage(stack)?;
        let is_new = fresh.is_some();
        let Self { current, uploads, output, timer, gpu, window, size, .. } = self;
        let Some(next) = fresh.as_mut().or(current.as_mut()) else { return Ok(DrawStatus::Hidden) };
        let delta = if self.index == 0 { FIRST_DELTA } else { (time - self.time).max(0.0) };
        let logical_size = size.as_vec2() / self.scale_factor;
        let moment = Moment { time, index: self.index as u32, logical_size, delta, pointer: self.pointer };
        next.stage.afresh |= self.index == 0;
        gpu.guard("the frame's data", || next.stage.prepare(gpu, uploads, stack, moment))?;

        let is_busy = next.choose();
        let is_shown = self.presented.take() == Some(self.background) && !is_busy && !is_new;
        let presents = !(is_shown && self.idles);
        // As late as can be, since a surface's picture cannot be handed back unused on every backend.
        let surface = match window
            .as_mut()
            .filter(|_| presents)
            .map(|window| window.acquire(gpu, *size))
            .transpose()?
        {
            Some(None) => return gpu.idle().map(|()| DrawStatus::Hidden),
            surface => surface.flatten(),
        };
        timer.iter_mut().for_each(Timer::clear);
        let stage = &next.stage;
        let show = |encoder: &mut wgpu::CommandEncoder, stage: Option<&Stage>, side: usize| {
            let shown =
                stage.and_then(|stage| stage.shown(stage.stores.side ^ side)).unwrap_or(&uploads.blank);
            surface
                .iter()
                .try_for_each(|surface| output.record(gpu, encoder, shown, &surface.texture, self.background))
        };
        let mut outcome = if is_busy || surface.is_some() {
            gpu.run("the frame", |encoder| {
                if self.index == 0 {
                    stage.stores.forget(gpu, encoder);
                }
                let take = Take {
                    side: stage.stores.side,
                    plainly: !next.optimized,
                    timer: timer.as_mut(),
                    after: &mut |_, _| {},
                };
                stage.record(gpu, encoder, take);
                show(encoder, Some(stage), 0)
            })
        } else {
            gpu.idle()
        };
        if outcome.is_ok() {
            next.stage.stores.side ^= 1;
            *current = fresh.or(current.take());
            self.index += 1;
            self.time = time;
        } else {
            outcome = stage.blame(gpu).and(outcome);
            timer.iter_mut().for_each(Timer::clear);
            // None of the frame has run, so the last picture is still there. The first error is the one to tell.
            let _ = gpu.run("the output", |encoder| {
                show(encoder, current.as_ref().map(|current| &current.stage), 1)
            });
        }
        surface.into_iter().try_for_each(|surface| {
            gpu.guard("the window's picture", || {
                gpu.queue.present(surface);
                Ok(())
            })
        })?;
        outcome?;
        self.presented = window.as_ref().filter(|window| window.is_up_to_date()).map(|_| self.background);
        Ok(if presents { DrawStatus::Drawn } else { DrawStatus::Unchanged })
    }

    /// A new stage, if one is due. The old one keeps its pictures, in case the new one fails.
    fn restage(&mut self, stack: &mut Stack<'_, '_>) -> Result<Option<Current>> {
        let (fingerprint, optimized) = (stack.fingerprint(), self.optimized);
        let same = |old: &&Current| {
            (old.fingerprint, old.stage.size, old.optimized) == (fingerprint, self.size, optimized)
                && old.stage.can_run()
        };
        let (compiled, stillness) = match self.current.as_ref().filter(same) {
            Some(Current { repin: None, .. }) => return Ok(None),
            Some(Current { repin: Some(pins), stage, stillness, .. }) => {
                // The frame may be a clone of the one that was compiled, whose files have not been read.
                stack.compile_to_draw(Some(&stage.compiled))?;
                let pinned = stage.compiled.pinning(pins)?;
                // Keeping still targets only saves time, so it must not fail a frame that fits without.
                let fits = pinned.check_memory(stack, self.size).is_ok();
                (if fits { pinned } else { stage.compiled.clone() }, stillness.clone())
            }
            None => {
                let old = self.current.as_ref().filter(|_| optimized).map(|old| &old.stage.compiled);
                let compiled = stack.compile_to_draw(old)?;
                let (all, stillness) =
                    (Vec::from_iter(0..compiled.plan.values().len()), Stillness::new(&compiled));
                (if optimized { compiled } else { compiled.pinning(&all)? }, stillness)
            }
        };
        let mut old = self.current.as_mut().map(|current| &mut current.stage);
        if let Some(old) = old.as_mut().filter(|_| !optimized) {
            old.retire();
        }
        let stage = Stage::new(&self.gpu, &mut self.uploads, stack, compiled, self.size, old)?;
        Ok(Some(Current { stage, fingerprint, optimized, stillness, repin: None, is_new: true }))
    }
}

impl Current {
    /// Returns whether any step has to run.
    fn choose(&mut self) -> bool {
        let Stage { compiled, skipping, .. } = &mut self.stage;
        if !self.optimized {
            skipping.changed.fill(true);
        } else if !std::mem::take(&mut self.is_new)
            && let Some(edge) = self.stillness.observe(compiled, &skipping.changed)
        {
            self.repin = Some(edge).filter(|edge| compiled.pins_with(edge) != compiled.pins);
        }
        skipping.choose(compiled)
    }
}
