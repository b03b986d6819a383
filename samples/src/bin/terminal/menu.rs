//! The menu. It holds and blurs all that is below it.

use patchlight::prelude::*;

use crate::reactor::Reactor;

pub struct Menu;

impl Layer<Reactor> for Menu {
    fn enter(&mut self, cx: &mut Context<Reactor>) -> Result<()> {
        cx.layers.this().set_pauses_below(true);
        cx.frame.add(Blur::new("backdrop").reads("below").radius(14.0));
        cx.frame.output("backdrop");
        cx.input.bind("resume", "Escape")?;
        Ok(cx.input.bind("resume", "PadStart")?)
    }

    fn update(&mut self, cx: &mut Context<Reactor>) -> Result<()> {
        let (mut resumes, mut quits) = (cx.input.pressed("resume"), false);
        let glass = cx.ui.theme().surface.opacity(0.9);
        cx.ui.panel().anchor(Anchor::CENTER).width(320.0).fill(glass).show(|ui| {
            ui.heading("Paused");
            ui.note("The reactor will wait.").margin([0.0, 0.0, 0.0, 6.0]);
            resumes |= ui.button("Resume").primary().autofocus().clicked();
            if ui.button("Start again").clicked() {
                (*cx.game, resumes) = (Reactor::default(), true);
            }
            quits = ui.button("Quit").clicked();
        });
        if resumes {
            cx.layers.remove_this();
        }
        if quits {
            cx.scenes.quit();
        }
        Ok(())
    }
}
