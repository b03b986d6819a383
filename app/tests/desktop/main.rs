//! Real windows, keys, mice and virtual gamepads. There is no harness, since SDL wants the main thread.

mod keyboard;
mod mouse;
mod pads;
mod placement;
mod surface;
mod system;
mod typing;
mod watched;
#[cfg(windows)]
mod windows;

#[allow(dead_code, reason = "the samples' tests use the rest")]
#[path = "../../../samples/tests/samples"]
mod samples {
    pub mod desktop;
    pub mod process;
    pub mod screenshot;
}

use self::samples::{process, screenshot};

macro_rules! tests {
    ($($test:path),*) => { [$((stringify!($test), $test as fn() -> patchlight::Result<()>)),*] };
}

fn main() -> patchlight::Result<()> {
    let on_x11 = tests![
        surface::a_surface_outlives_minimising_resizing_and_a_lost_device,
        surface::a_window_waits_for_a_gpu_that_does_not_come_back_at_once,
        surface::an_idle_window_is_presented_only_after_a_change_or_a_repaint,
        surface::a_still_game_comes_back_from_under_another_window,
        surface::a_clone_of_the_device_keeps_the_window_open,
        placement::a_window_is_in_the_middle_of_its_screen_and_fits_it_at_any_scale,
        keyboard::keys_fire_actions_and_typing_gives_text_and_fires_none,
        keyboard::on_azerty_keys_keep_their_places_and_altgr_is_not_alt,
        mouse::the_pointer_buttons_wheel_and_a_resize_arrive_in_logical_pixels,
        mouse::a_captured_cursor_moves_without_bounds,
        pads::a_pad_joins_steers_rumbles_and_leaves_nothing_held,
        system::a_window_manager_grants_fullscreen_and_minimising_and_asks_to_quit,
        system::the_clipboard_is_shared_with_other_programs,
        system::a_real_run_replays_to_the_same_ticks_with_a_window_and_without,
        typing::fields_take_real_keys_and_share_the_clipboard
    ];
    let mut tests = Vec::from_iter(on_x11.into_iter().filter(|_| cfg!(target_os = "linux")));
    #[cfg(windows)]
    tests.extend(tests![windows::the_game_runs_on_while_its_window_is_dragged_or_resized]);
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    tests.retain(|test| test.0.contains(&filter));
    for (name, test) in tests {
        let _devices = samples::desktop::claim_devices();
        test()?;
        println!("test {name} ... ok");
    }
    Ok(())
}
