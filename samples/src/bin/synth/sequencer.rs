//! Sixteen steps over a pentatonic scale. Notes are sent ahead, and land on their beats.

use patchlight::prelude::*;

use crate::keys::Key;
use crate::show::Show;
use crate::synth::LEAD;

const STEPS: usize = 16;
/// In semitones, from the top row down.
const ROWS: [usize; 8] = [16, 14, 12, 9, 7, 4, 2, 0];
/// In beats.
const STEP: f64 = 0.25;
const LEAD_TIME: f64 = 0.3;

pub struct Sequencer {
    pub is_running: bool,
    tempo: f64,
    cells: [[bool; ROWS.len()]; STEPS],
    /// The step that sounds, and the first that has not been sent, both since beat 0.
    now: usize,
    next: usize,
}

impl Sequencer {
    pub fn new() -> Self {
        let tune = [7, 4, 2, 8, 3, 8, 1, 4, 7, 8, 0, 2, 5, 8, 3, 4];
        let cells = tune.map(|own| std::array::from_fn(|row| row == own));
        Self { is_running: false, tempo: 120.0, cells, now: 0, next: 0 }
    }

    fn keys(&self, step: usize) -> impl Iterator<Item = Key> {
        ROWS.into_iter()
            .zip(self.cells[step % STEPS])
            .filter(|cell| cell.1)
            .filter_map(|cell| Key::all().nth(cell.0))
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.checkbox("Run the steps (Space)", &mut self.is_running);
        ui.add(Slider::new("Tempo", &mut self.tempo, 60.0..=180.0).step(1.0));
        ui.grid(&[Size::GROW; STEPS]).gap(2.0).show(|ui| {
            for (row, key) in ROWS.into_iter().filter_map(|row| Key::all().nth(row)).enumerate() {
                for (step, cells) in self.cells.iter_mut().enumerate() {
                    let is_now = self.is_running && step == self.now % STEPS;
                    let dark = Color::hex(if is_now {
                        0x55507e
                    } else if step % 4 == 0 {
                        0x322f55
                    } else {
                        0x24223f
                    });
                    let cell = ui.element(Role::Checkbox, &format!("Step {} of {}", step + 1, key.button()));
                    let cell =
                        cell.height(16.0).rounded(3.0).fill(if cells[row] { key.color() } else { dark });
                    cells[row] ^= cell.interactive().checked(cells[row]).clicked();
                }
            }
        });
    }

    pub fn play(&mut self, cx: &mut Context<Show>) -> Result<()> {
        if cx.mixer.tempo() != self.tempo {
            cx.mixer.set_tempo(self.tempo)?;
        }
        let (beat, before) = (cx.mixer.beat(), self.now);
        self.now = (beat / STEP) as usize;
        self.next = self.next.max(self.now + 1);
        while self.is_running && self.next as f64 * STEP < beat + LEAD_TIME {
            let start = self.next as f64 * STEP;
            for key in self.keys(self.next) {
                cx.mixer.at(When::Beat(start)).note_on(LEAD, key.note(), 0.9)?;
                cx.mixer.at(When::Beat(start + 0.7 * STEP)).note_off(LEAD, key.note())?;
            }
            self.next += 1;
        }
        for key in self.keys(self.now).filter(|_| self.is_running && self.now != before) {
            cx.game.flash(key, cx.time.seconds());
        }
        Ok(())
    }
}
