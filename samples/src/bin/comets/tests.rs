use std::path::Path;

use super::*;

fn open_settings(config: &Path) -> Result<Headless<Game>> {
    let mut test = app().config_file(config).headless()?;
    test.set_frame_rate(4)?;
    test.set_scale_factor(0.25)?;
    for key in [Button::ENTER, Button::ESCAPE] {
        test.tap(key);
        test.step(2)?;
    }
    test.click(Role::Button, "Settings")?;
    test.step(1).map(|()| test)
}

#[test]
fn the_settings_menu_changes_volume_resolution_and_a_binding_and_the_next_run_has_them() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let config = folder.path().join("config.toml");
    let mut test = open_settings(&config)?;
    test.tap(Button::LEFT);
    test.tap(Button::LEFT);
    test.click(Role::Binding, "Slow motion key")?;
    test.tap(Button::Q);
    test.step(1)?;
    test.click(Role::Dropdown, "Resolution")?;
    test.click(Role::Option, "1280 × 720")?;
    test.step(1)?;
    assert_eq!(test.window().size(), vec2(1280.0, 720.0));
    test.click(Role::Button, "Done")?;

    // The game itself follows the binding: slow motion drains while Q is held.
    test.step(1)?;
    test.click(Role::Button, "Resume")?;
    test.press(Button::Q);
    test.step(2)?;
    assert!(test.game().focus < 0.9);

    let mut next = open_settings(&config)?;
    assert_eq!(next.window().size(), vec2(1280.0, 720.0));
    assert_eq!(next.widget(Role::Slider, "Volume")?.value(), "90%");
    assert_eq!(next.widget(Role::Binding, "Slow motion key")?.value(), "Q");
    Ok(())
}
