//! A thousand buttons with distinct labels, all on the screen.

use std::hint::black_box;

use patchlight_benchmarks::race;
use patchlight_ui::{Role, Theme, Ui};

use crate::Result;
use crate::peer::Peer;
use crate::stage::Stage;

pub const COLUMNS: usize = 25;
pub const TEXT_SIZE: f32 = 13.0;
const COUNT: usize = 1000;
const ROUNDS: usize = 300;
const FIRST_FRAMES: usize = 40;

pub fn unchanged() -> Result<f64> {
    steady(|_, _| {}, 0)
}

/// One button gets a label that neither side has seen, of another width than the last.
pub fn one_change() -> Result<f64> {
    steady(|labels, frame| labels[COUNT / 2 + 10] = format!("{} {frame}", ["Score", "Hit"][frame % 2]), 1)
}

/// Each side starts with nothing: no font read, no text shaped, no glyph rasterised.
pub fn first_frame() -> Result<f64> {
    let labels = labels();
    check(&labels)?;
    let mut stages = (0..=FIRST_FRAMES).map(|_| Stage::noop()).collect::<Result<Vec<_>>>()?;
    // What is made is dropped only after the race.
    let (mut stages, mut uis, mut peers) = (stages.iter_mut(), Vec::new(), Vec::new());
    let mut ours = || {
        let stage = stages.next().expect("there is one for each round");
        stage.show(uis.push_mut(compact_ui()), |ui| declare(ui, &labels));
    };
    let mut theirs = || _ = black_box(peers.push_mut(Peer::new()).show(&labels));
    Ok(compare(race(FIRST_FRAMES, [&mut ours, &mut theirs])))
}

fn steady(change: fn(&mut [String], usize), passes_a_frame: u64) -> Result<f64> {
    let (mut own_labels, mut their_labels) = (labels(), labels());
    change(&mut own_labels, 0);
    check(&own_labels)?;
    let (mut stage, mut ui, peer) = (Stage::noop()?, compact_ui(), Peer::new());
    stage.show(&mut ui, |ui| declare(ui, &own_labels));
    let (before, mut own_frames, mut their_frames) = (stage.renderer.stats(), 0, 0);
    let mut ours = || {
        own_frames += 1;
        change(&mut own_labels, own_frames);
        stage.show(&mut ui, |ui| declare(ui, &own_labels));
    };
    let mut theirs = || {
        their_frames += 1;
        change(&mut their_labels, their_frames);
        black_box(peer.show(&their_labels));
    };
    let times = race(ROUNDS, [&mut ours, &mut theirs]);
    assert_eq!(stage.renderer.stats().passes - before.passes, passes_a_frame * own_frames as u64);
    Ok(compare(times))
}

fn compare([ours, theirs]: [f64; 2]) -> f64 {
    eprintln!("{:.3} ms against egui's {:.3}", 1e3 * ours, 1e3 * theirs);
    theirs / ours
}

fn labels() -> Vec<String> {
    (0..COUNT).map(|number| format!("Button {number}")).collect()
}

fn compact_ui() -> Ui {
    let (mut ui, mut theme) = (Ui::new(), Theme::dark());
    (theme.text_size, theme.control_height, theme.gap) = (TEXT_SIZE, 24.0, 4.0);
    ui.set_theme(theme);
    ui
}

fn declare(ui: &mut Ui, labels: &[String]) {
    for row in labels.chunks(COLUMNS) {
        ui.row().show(|ui| row.iter().for_each(|label| assert!(!ui.button(label).clicked())));
    }
}

/// On a real device, every button is whole and has bright text on it from the first frame.
fn check(labels: &[String]) -> Result<()> {
    Peer::new().check(labels);
    let (mut stage, mut ui) = (Stage::real()?, compact_ui());
    stage.show(&mut ui, |ui| declare(ui, labels));
    let picture = stage.renderer.screenshot()?;
    for label in labels {
        let button = ui.find(Role::Button, label)?;
        let [least, most] = [button.rect().min, button.rect().max].map(|corner| corner.as_uvec2());
        let pixels = (least.x..most.x).flat_map(|x| (least.y..most.y).map(move |y| (x, y)));
        let ink = pixels.filter_map(|(x, y)| picture.pixel(x, y)).filter(|pixel| pixel[0] > 150).count();
        assert!(
            button.visible() == button.rect() && ink > 8 * label.len(),
            "`{label}` has {ink} bright pixels"
        );
    }
    Ok(())
}
