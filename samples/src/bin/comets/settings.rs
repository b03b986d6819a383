//! The settings menu. The window and the volume follow the config at once, and all is saved on leaving.

use patchlight::prelude::*;

use crate::Game;

const RESOLUTIONS: [[u32; 2]; 4] = [[960, 540], [1280, 720], [1600, 900], [1920, 1080]];

/// Returns whether the player is done.
pub fn show(cx: &mut Context<Game>) -> bool {
    let (config, mut is_done) = (&mut *cx.config, false);
    cx.ui.key("settings").panel().anchor(Anchor::CENTER).width(480.0).show(|ui| {
        ui.heading("Settings");
        ui.slider("Volume", &mut config.audio.volume, 0.0..=1.0).autofocus();

        // The player may have dragged the window to a size of their own.
        let mut sizes = RESOLUTIONS.to_vec();
        let mut chosen = sizes.binary_search(&config.window.size).unwrap_or_else(|place| {
            sizes.insert(place, config.window.size);
            place
        });
        let names = Vec::from_iter(sizes.iter().map(|[width, height]| format!("{width} × {height}")));
        ui.dropdown("Resolution", &mut chosen, &names).enabled(!config.window.fullscreen);
        config.window.size = sizes[chosen];
        let indent = ui.theme().label_width + ui.theme().gap;
        ui.row().gap(28.0).margin([indent, 0.0, 0.0, 0.0]).show(|ui| {
            ui.checkbox("Fullscreen", &mut config.window.fullscreen);
            ui.checkbox("Vsync", &mut config.window.vsync);
        });

        ui.separator().margin([0.0, 4.0]);
        ui.rebind("Slow motion key", cx.input, "slow", 0);
        ui.rebind("Slow motion pad", cx.input, "slow", 1);
        ui.row().justify(Place::End).margin([0.0, 8.0, 0.0, 0.0]).show(|ui| {
            if ui.button("Defaults").clicked() {
                config.reset();
                cx.input.reset_all();
            }
            is_done = ui.button("Done").primary().clicked();
        });
    });
    is_done
}

/// A file that the player has broken is no reason to end the game.
pub fn save(cx: &mut Context<Game>) {
    [cx.bindings.keep(cx.input), cx.config.save()]
        .into_iter()
        .filter_map(Result::err)
        .for_each(|error| warn!("{error}"));
}
