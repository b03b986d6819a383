//! A layer's UI among the other layers.

use patchlight::input::Event;
use patchlight::prelude::*;

use crate::diary::{Diary, app, take};

/// Writes down what it gets.
struct World;

impl Layer<Diary> for World {
    fn enter(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        for button in ["MouseLeft", "Space", "Down", "PadSouth", "W", "Escape"] {
            cx.input.bind(button, button)?;
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        let pressed = ["MouseLeft", "Space", "Down", "PadSouth", "W", "Escape"].into_iter();
        cx.game.extend(pressed.filter(|name| cx.input.pressed(*name)).map(String::from));
        if cx.input.wheel() != Vec2::ZERO {
            cx.game.push("wheel".into());
        }
        Ok(())
    }
}

struct Menu(fn(&mut Ui, &mut Diary));

impl Layer<Diary> for Menu {
    fn update(&mut self, cx: &mut Context<Diary>) -> Result<()> {
        self.0(cx.ui, cx.game);
        Ok(())
    }
}

fn over_the_world(menu: fn(&mut Ui, &mut Diary)) -> Result<Headless<Diary>> {
    let mut test = app().size(200, 100).layer("world", World).layer("menu", Menu(menu)).headless()?;
    test.step(1).map(|()| test)
}

fn button(ui: &mut Ui, diary: &mut Diary) {
    if ui.button("Play").autofocus().clicked() {
        diary.push("Play".into());
    }
}

/// What comes of a click and the wheel at a point, and then of each key.
fn try_all(test: &mut Headless<Diary>, point: [f32; 2]) -> Result<String> {
    test.point_at(point);
    test.send(Event::wheel(test.now(), Vec2::Y));
    test.step(2)?;
    for button in
        [Button::MOUSE_LEFT, Button::SPACE, Button::DOWN, Button::PAD_SOUTH, Button::W, Button::ESCAPE]
    {
        test.tap(button);
        test.step(2)?;
    }
    Ok(take(test))
}

#[test]
fn what_the_ui_takes_does_not_reach_the_layers_below_and_the_rest_does() -> Result<()> {
    let mut test = over_the_world(button)?;
    assert_eq!(try_all(&mut test, [10.0, 10.0])?, "Play, Play, Play, W, Escape");
    assert_eq!(try_all(&mut test, [150.0, 80.0])?, "wheel, MouseLeft, Play, Play, W, Escape");
    Ok(())
}

#[test]
fn a_display_leaves_the_keys_to_the_game_and_bare_text_the_pointer_too() -> Result<()> {
    let mut test = over_the_world(|ui, diary| {
        ui.set_takes_keys(false);
        button(ui, diary);
    })?;
    assert_eq!(try_all(&mut test, [10.0, 10.0])?, "Play, Space, Down, PadSouth, W, Escape");
    let mut test = over_the_world(|ui, _| _ = ui.label("Score: 100"))?;
    assert_eq!(try_all(&mut test, [10.0, 10.0])?, "wheel, MouseLeft, Space, Down, PadSouth, W, Escape");
    Ok(())
}

#[test]
fn a_modal_takes_everything_and_a_field_all_typing() -> Result<()> {
    let mut test = over_the_world(|ui, _| _ = ui.modal("Wait", |_| {}))?;
    assert_eq!(try_all(&mut test, [1.0, 1.0])?, "");

    let mut test = over_the_world(|ui, _| _ = ui.text_field("", &mut String::new()).autofocus())?;
    for key in [Button::W, Button::SPACE, Button::ESCAPE, Button::W] {
        test.tap(key);
        test.step(2)?;
    }
    assert_eq!(take(&mut test), "W", "only the one after the field was left");
    Ok(())
}

#[test]
fn a_ui_that_is_nested_too_deep_ends_the_frame_with_the_layers_name() {
    fn nest(ui: &mut Ui, _: &mut Diary) {
        ui.column().show(|ui| nest(ui, &mut Diary::new()));
    }
    let error = over_the_world(nest).expect_err("it has no end").to_string();
    assert!(error.contains("menu") && error.contains("nested more than 64 deep"), "{error}");
}
