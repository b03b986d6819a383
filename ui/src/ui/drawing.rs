//! From a finished UI to a target of a frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use patchlight_render::glam::UVec2;
use patchlight_render::{Canvas, Frame, Handle, Result};

use super::Ui;
use crate::DrawCommand;
use crate::layout::Screen;
use crate::paint::Scene;

#[derive(Default)]
pub(super) struct Output {
    pub commands: Vec<DrawCommand>,
    /// Painting sets it, for the reason that [`Ui::show`] has.
    draw: Option<fn(&[DrawCommand], &mut Canvas)>,
    /// No other list of commands, of any UI, has had it.
    version: u64,
    /// The targets that the commands show, sorted.
    reads: Vec<Arc<str>>,
    /// The canvas that was given a fixed size, and that size.
    fixed: Option<(Handle<Canvas>, UVec2)>,
}

impl Ui {
    /// Draws the last finished frame on the canvas of this name, which is added if the frame has none.
    ///
    /// It is a canvas like any other, for passes to read or the frame to show. If the UI has not changed, this takes no
    /// time, and the renderer skips the pass.
    pub fn draw(&mut self, frame: &mut Frame, target: &str) -> Result<()> {
        let mut handle =
            if frame.contains(target) { frame.find(target)? } else { frame.add(Canvas::new(target)) };
        let (size, output) = (self.framing.fixed_size, &mut self.output);
        if output.fixed.filter(|fixed| fixed.0 == handle).map(|fixed| fixed.1) != size {
            handle = frame
                .replace(size.iter().fold(Canvas::new(target), |canvas, size| canvas.size(size.x, size.y)))?;
            output.fixed = size.map(|size| (handle, size));
        }
        let canvas = &mut frame[handle];
        canvas.set_fonts(&self.fonts);
        canvas.set_view(self.laid_out.0.size);
        canvas.set_reads(output.reads.iter().map(|name| &**name));
        canvas.keep(output.version, |canvas| {
            output.draw.iter().for_each(|draw| draw(&output.commands, canvas))
        });
        Ok(())
    }

    pub(super) fn paint(&mut self, screen: Screen) {
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        let Output { commands, version, reads, draw, .. } = &mut self.output;
        *draw = Some(DrawCommand::draw_all);
        commands.clear();
        Scene { tree: &self.tree, screen, theme: &self.theme, marks: self.painted.1 }
            .paint(&self.fonts, commands);
        *version = VERSIONS.fetch_add(1, Ordering::Relaxed);

        // Also those that are scrolled out of sight, or scrolling would cost plans.
        reads.clear();
        reads.extend(self.tree.order.iter().filter_map(|&slot| self.tree[slot].target()).cloned());
        reads.sort();
        reads.dedup();
    }
}
