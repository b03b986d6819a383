use patchlight::prelude::*;

use crate::card;

const DIFFICULTIES: [&str; 3] = ["Story", "Normal", "Brutal"];
const LANGUAGES: [&str; 10] = [
    "Deutsch",
    "English",
    "Español",
    "Français",
    "Italiano",
    "Polski",
    "Português",
    "Türkçe",
    "Ελληνικά",
    "Русский",
];

pub struct Controls {
    coins: u32,
    is_asking: bool,
    subtitles: bool,
    difficulty: usize,
    language: usize,
    volume: f32,
    view: u32,
    /// Cutoff, resonance and drive.
    knobs: [f32; 3],
}

pub fn bind(input: &mut Input) -> Result<()> {
    input.bind("jump", "J")?;
    input.bind("crouch", "C")?;
    Ok(input.bind("dash", "PadNorth")?)
}

impl Controls {
    pub fn show(&mut self, ui: &mut Ui, input: &mut Input, seconds: f32) {
        card(ui, "Buttons and choices", |ui| {
            ui.row().wrap().show(|ui| {
                self.coins +=
                    ui.button("Add a coin").primary().tooltip("Coins are free today.").clicks() as u32;
                self.is_asking |= ui.button("Spend all").enabled(self.coins > 0).clicked();
                ui.button("Locked").enabled(false);
                ui.note(format!("{} coins", self.coins));
            });
            ui.separator();
            ui.checkbox("Subtitles", &mut self.subtitles);
            ui.row().gap(24.0).show(|ui| {
                for (index, name) in DIFFICULTIES.iter().enumerate() {
                    ui.radio(name, &mut self.difficulty, index);
                }
            });
            ui.dropdown("Language", &mut self.language, &LANGUAGES);
        });
        card(ui, "Numbers", |ui| {
            ui.slider("Volume", &mut self.volume, 0.0..=1.0);
            ui.add(
                Slider::new("Field of view", &mut self.view, 60..=120)
                    .step(5)
                    .format(|view| format!("{view}°")),
            );
            ui.row().justify(Place::Center).gap(24.0).show(|ui| {
                let [cutoff, resonance, drive] = &mut self.knobs;
                ui.add(
                    Knob::new("Cutoff", cutoff, 20.0..=20_000.0)
                        .logarithmic()
                        .format(|hertz| format!("{hertz:.0} Hz")),
                );
                ui.knob("Resonance", resonance, 0.0..=1.0);
                ui.add(
                    Knob::new("Drive", drive, -12.0..=24.0)
                        .step(0.5)
                        .format(|level| format!("{level:+.1} dB")),
                );
            });
        });
        card(ui, "Bindings", |ui| {
            ui.rebind("Jump", input, "jump", 0);
            ui.rebind("Crouch", input, "crouch", 0)
                .tooltip("Put it on the key for jumping to see a conflict.");
            ui.rebind("Dash", input, "dash", 0);
        });
        card(ui, "Readings", |ui| {
            let wave = |step: usize| {
                let time = (30.0 * seconds).floor() / 30.0 + step as f32 / 30.0;
                self.volume * (0.7 * (2.0 * time).sin() + 0.3 * self.knobs[1] * (11.0 * time).sin())
            };
            ui.add(Plot::new("Signal", &Vec::from_iter((0..180).map(wave))).range(-1.0..=1.0));
            ui.progress("Download", (0.4 + seconds / 20.0).fract());
        });
        if self.is_asking {
            self.ask(ui);
        }
    }

    fn ask(&mut self, ui: &mut Ui) {
        let question = ui.modal("Spend all coins?", |ui| {
            ui.label("The shopkeeper gives no refunds, and has been known to sell the same map twice.");
            ui.row().justify(Place::End).margin([0.0, 8.0, 0.0, 0.0]).show(|ui| {
                self.is_asking = !ui.button("Keep them").clicked();
                if ui.button("Spend").primary().clicked() {
                    (self.coins, self.is_asking) = (0, false);
                }
            });
        });
        self.is_asking &= !question.dismissed();
    }
}

impl Default for Controls {
    fn default() -> Self {
        let knobs = [1200.0, 0.35, 6.0];
        Self {
            coins: 3,
            is_asking: false,
            subtitles: true,
            difficulty: 1,
            language: 1,
            volume: 0.8,
            view: 90,
            knobs,
        }
    }
}
