//! The layer of the knobs, the presets and the sequencer.

use patchlight::prelude::*;

use crate::sequencer::Sequencer;
use crate::show::{Show, VIEW};
use crate::synth::{KNOBS, PRESETS};

pub struct Desk {
    preset: usize,
    values: [f32; KNOBS.len()],
    sequencer: Sequencer,
}

impl Desk {
    pub fn new() -> Self {
        Self { preset: 0, values: PRESETS[0].1, sequencer: Sequencer::new() }
    }
}

impl Layer<Show> for Desk {
    fn enter(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let mut theme = *cx.ui.theme();
        (theme.text_size, theme.control_height, theme.label_width) = (14.0, 28.0, 60.0);
        (theme.surface, theme.accent) = (Color::hex(0x131226).opacity(0.85), Color::hex(0x9a5cff));
        cx.ui.set_theme(theme);
        cx.ui.set_takes_keys(false);
        Ok(cx.input.bind("run", "Space")?)
    }

    fn update(&mut self, cx: &mut Context<Show>) -> Result<()> {
        let before = self.values;
        cx.ui.set_zoom((cx.window.size() / VIEW).min_element());
        cx.ui.panel().anchor(Anchor::TOP_LEFT).margin(16.0).padding(12.0).width(320.0).show(|ui| {
            if ui.tabs(&mut self.preset, &PRESETS.map(|preset| preset.0)).changed() {
                self.values = PRESETS[self.preset].1;
            }
            ui.grid(&[Size::GROW; 4]).gaps(0.0, 8.0).show(|ui| {
                KNOBS
                    .into_iter()
                    .zip(&mut self.values)
                    .for_each(|((name, range), value)| _ = ui.knob(name, value, range));
            });
        });
        for (((name, _), value), _) in
            KNOBS.iter().zip(self.values).zip(before).filter(|((_, now), was)| now != was)
        {
            cx.mixer.set(*name, value)?;
        }
        self.sequencer.is_running ^= cx.input.pressed("run");
        cx.ui
            .panel()
            .anchor(Anchor::TOP_RIGHT)
            .margin(16.0)
            .padding(12.0)
            .width(320.0)
            .show(|ui| self.sequencer.show(ui));
        self.sequencer.play(cx)
    }
}
