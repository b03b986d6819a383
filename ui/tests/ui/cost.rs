//! Cost follows change.

use std::sync::Arc;

use patchlight_render::TextBlock;
use patchlight_ui::{DrawCommand, Role, Ui};

use crate::pictures::Screen;
use crate::rig::Rig;

fn menu(ui: &mut Ui, score: &mut &str) {
    ui.panel().padding(4.0).show(|ui| {
        ui.button("Play");
        ui.label(score);
        ui.checkbox("Hints", &mut true);
    });
}

#[test]
fn an_unchanged_ui_runs_no_pass_and_allocates_nothing() {
    let mut rig = Rig::new("Score: 1", menu);
    let mut screen = Screen::of(&mut rig, 1.0);
    let mut draws = |rig: &mut Rig<&str>, frames: usize| {
        let before = screen.renderer.stats().draws;
        (0..frames).for_each(|_| _ = screen.draw(&mut rig.frame().ui));
        screen.renderer.stats().draws - before
    };
    assert!(draws(&mut rig, 10) > 0);
    assert_eq!(draws(&mut rig, 10), 0);
    assert_eq!(allocation_counter::measure(|| _ = rig.frames(3)).count_total, 0);

    rig.state = "Score: 2";
    assert!(draws(&mut rig, 1) > 0);
    // A transition comes to an end.
    let button = rig.find(Role::Button, "Play").rect();
    assert!(draws(rig.point(button.center()), 40) > 0);
    assert_eq!(draws(rig.point(button.center() + 1.0), 10), 0);
}

#[test]
fn only_text_that_has_changed_is_shaped_again() {
    let blocks = |ui: &Ui| -> Vec<Arc<TextBlock>> {
        let block = |command: &_| {
            if let DrawCommand::Text { block, .. } = command { Some(Arc::clone(block)) } else { None }
        };
        ui.commands().iter().filter_map(block).collect()
    };
    let mut rig = Rig::new("Score: 1", |ui, score| {
        ["Lives: 3", score, "Level: 9"].iter().for_each(|own| _ = ui.label(own))
    });
    let before = blocks(&rig.ui);
    rig.state = "Score: 2";
    let kept = before.iter().zip(blocks(&rig.frame().ui)).map(|(old, new)| Arc::ptr_eq(old, &new));
    assert_eq!(Vec::from_iter(kept), [true, false, true]);
}
