use patchlight::prelude::*;

use crate::card;

const SYLLABLES: [&str; 11] = ["ka", "lor", "mi", "ven", "tha", "os", "ri", "dun", "el", "sa", "bex"];
const STARS: usize = 100_000;

#[derive(Default)]
pub struct Lists {
    chosen: usize,
}

fn name(index: usize) -> String {
    let syllable = |place: u32| SYLLABLES[(index * 7919 / 11_usize.pow(place)) % 11];
    let name: String = (0..3).map(syllable).collect();
    name[..1].to_uppercase() + &name[1..]
}

impl Lists {
    pub fn show(&mut self, ui: &mut Ui) {
        card(ui, "A hundred thousand rows", |ui| {
            let stars = ui.list("Stars", STARS, 32.0, |ui, index| {
                ui.note((index + 1).to_string()).width(56.0).text_align(Align::Right);
                if ui.option(name(index), index == self.chosen).clicked() {
                    self.chosen = index;
                }
            });
            stars.height(480.0);
        });
        card(ui, "The chosen one", |ui| {
            ui.heading(name(self.chosen));
            ui.scroll().height(440.0).show(|ui| {
                for day in 1..=20 {
                    ui.note(format!("Day {day}"));
                    ui.label(format!(
                        "Still no answer from {}. We set our course for {}.",
                        name(self.chosen),
                        name(self.chosen + day)
                    ));
                }
            });
        });
    }
}
