//! A virtual list that fills the screen, and scrolls in every frame.

use patchlight_benchmarks::race;
use patchlight_ui::{Role, Ui};

use crate::stage::Stage;
use crate::{Result, SCREEN};

const ROUNDS: usize = 280;
const ROWS_A_FRAME: usize = 3;

struct List {
    stage: Stage,
    ui: Ui,
    count: usize,
    top: usize,
}

impl List {
    /// It runs through the last thousand rows.
    fn new(count: usize) -> Result<Self> {
        Ok(Self { stage: Stage::noop()?, ui: Ui::new(), count, top: count - 1000 })
    }

    fn scroll(&mut self) {
        self.top += ROWS_A_FRAME;
        self.stage.show(&mut self.ui, |ui| {
            let row = |ui: &mut Ui, index| _ = ui.option(label(index), false);
            ui.list_at("Rows", self.count, 32.0, Some(self.top), row).size(600.0, SCREEN[1]);
        });
    }

    /// Returns how many rows are in sight.
    fn check(&self) -> Result<usize> {
        assert!((0.0..32.0).contains(&self.ui.find(Role::Option, &label(self.top))?.rect().min.y));
        assert!(self.stage.renderer.stats().passes > ROUNDS as u64);
        Ok(self.ui.widgets().filter(|it| it.role() == Role::Option && !it.visible().is_empty()).count())
    }
}

fn label(index: usize) -> String {
    format!("Row {index:06}")
}

pub fn growth() -> Result<f64> {
    let (mut long, mut short) = (List::new(100_000)?, List::new(1000)?);
    let [long_time, short_time] = race(ROUNDS, [&mut || long.scroll(), &mut || short.scroll()]);
    assert_eq!(long.check()?, short.check()?);
    eprintln!("{:.3} ms against {:.3}", 1e3 * long_time, 1e3 * short_time);
    Ok(long_time / short_time)
}
