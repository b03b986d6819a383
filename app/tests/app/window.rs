//! What stands for the window in a headless run.

use patchlight::prelude::*;

use crate::diary::{Diary, Witness, app, on_enter, on_tick, take};

fn corner(cx: &mut Context<Diary>) -> Result<()> {
    cx.canvas.rect(cx.window.size() - 2.0, [2.0, 2.0], Color::WHITE);
    Ok(())
}

#[test]
fn the_picture_follows_a_resize_a_scale_factor_and_the_config() -> Result<()> {
    let settings = on_tick(3, |cx| {
        let _: () = cx.config.window.size = [10, 10];
        Ok(())
    });
    let mut test = app().layer("corner", corner).layer("settings", settings).headless()?;
    let white = |test: &mut Headless<Diary>| -> Result<_> {
        let picture = test.step(1).and_then(|()| test.screenshot())?;
        let (width, height) = (picture.width(), picture.height());
        Ok((width, height, (0..width).filter(|&x| picture.pixel(x, height - 1) == Some([255; 4])).count()))
    };
    assert!(test.resize(0, 0).is_err() && test.set_scale_factor(f32::NAN).is_err());
    test.resize(40, 24)?;
    assert_eq!(white(&mut test)?, (40, 24, 2));
    test.set_scale_factor(1.5)?;
    assert_eq!(
        [white(&mut test)?, white(&mut test)?, white(&mut test)?],
        [(60, 36, 3), (60, 36, 3), (15, 15, 3)]
    );
    Ok(())
}

#[test]
fn a_minimised_game_runs_on_and_draws_nothing() -> Result<()> {
    let minimizer = on_tick(1..=10, |cx| {
        let _: () = cx.window.set_minimized(cx.time.ticks() < 10);
        Ok(())
    });
    let mover = |cx: &mut Context<Diary>| {
        Ok(_ = cx.canvas.rect([cx.time.ticks() as f32, 0.0], [1.0; 2], Color::WHITE))
    };
    let mut test = app().layer("mover", mover).layer("minimizer", minimizer).headless()?;
    test.step(1)?;
    let passes = test.renderer().stats().passes;
    test.step(9)?;
    assert!(test.window().is_minimized() && test.renderer().stats().passes == passes);
    test.step(1)?;
    let picture = test.screenshot()?;
    assert_eq!(Vec::from_iter((0..16).filter(|&x| picture.pixel(x, 0) == Some([255; 4]))), [11]);
    Ok(())
}

struct Unsaved(bool);

impl Layer<Diary> for Unsaved {
    fn may_quit(&mut self, cx: &mut Context<Diary>) -> Result<bool> {
        if self.0 {
            cx.layers.push("question", Witness("question"));
        }
        Ok(!std::mem::take(&mut self.0))
    }
}

#[test]
fn a_layer_can_refuse_a_request_to_quit() -> Result<()> {
    let mut test = app().layer("editor", Unsaved(true)).headless()?;
    test.request_quit();
    test.step(1)?;
    assert_eq!(take(&mut test), "question enter, question tick, question update, question draw");
    test.request_quit();
    test.step(1)?;
    assert_eq!((test.is_running(), take(&mut test)), (false, "question exit".into()));
    Ok(())
}

#[test]
fn each_layer_has_its_own_camera_which_finds_the_pointer_and_follows_a_resize() -> Result<()> {
    let world = |cx: &mut Context<Diary>| {
        cx.camera.look_at([100.0, 100.0]);
        cx.camera.set_zoom(2.0);
        cx.canvas.rect([100.0, 100.0], [1.0; 2], Color::hex(0xff0000));
        let _: () = cx.game.extend(cx.pointer().map(|pointer| pointer.to_string()));
        Ok(())
    };
    let mut test = app().layer("world", world).layer("hud", corner).headless()?;
    test.step(1)?;
    test.resize(32, 16)?;
    test.point_at([20.0, 2.0]);
    test.step(1)?;
    let picture = test.screenshot()?;
    assert_eq!([picture.pixel(17, 9), picture.pixel(31, 15)], [Some([255, 0, 0, 255]), Some([255; 4])]);
    assert_eq!(take(&mut test), "[102, 97]");
    Ok(())
}

#[test]
fn a_layers_shader_reloads_when_it_is_saved_and_a_broken_one_leaves_the_picture() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let save = |color: &str| {
        let wgsl = format!(
            "@fragment fn main(pixel: Pixel) -> @location(0) vec4f {{ return vec4f({color}, 1.0); }}"
        );
        std::fs::write(folder.path().join("sky.wgsl"), wgsl)
    };
    save("1.0, 0.0, 0.0")?;
    let sky = on_enter(|cx| {
        cx.frame.add(Shader::new("sky", "sky.wgsl"));
        let _: () = cx.frame.output("sky");
        Ok(())
    });
    let mut test =
        app().layer("sky", sky).assets(Files::folder(folder.path())).tasks(Tasks::new()).headless()?;
    let mut shows_within = |tries: u32, color: [u8; 4]| -> Result<bool> {
        for _ in 0..tries {
            test.step(1)?;
            if test.screenshot()?.pixel(0, 0) == Some(color) {
                return Ok(true);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(false)
    };
    assert!(shows_within(1, [255, 0, 0, 255])?);
    save("oops")?;
    assert!(!shows_within(15, [0, 0, 0, 255])? && shows_within(1, [255, 0, 0, 255])?);
    save("0.0, 0.0, 1.0")?;
    assert!(shows_within(3000, [0, 0, 255, 255])?);
    Ok(())
}

#[test]
fn a_layer_whose_shader_is_missing_shows_stripes_until_the_file_is_there() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let sky = on_enter(|cx| {
        cx.assets.set_watching(true);
        cx.frame.add(Shader::new("sky", "sky.wgsl"));
        cx.frame.output("sky");
        Ok(())
    });
    let mut test = app().layer("sky", sky).assets(Files::folder(folder.path())).headless()?;
    let log = crate::logs::capture(|| test.step(50).expect("the game goes on"));
    assert_eq!(log.matches("sky.wgsl: no such file").count(), 1, "{log}");
    assert_eq!(test.screenshot()?.pixel(0, 0), Some([255, 0, 255, 255]));

    std::fs::write(
        folder.path().join("sky.wgsl"),
        "@fragment fn main() -> @location(0) vec4f { return vec4f(1.0); }",
    )?;
    test.step(21)?;
    assert_eq!(test.screenshot()?.pixel(0, 0), Some([255; 4]));
    Ok(())
}

#[test]
fn the_config_keeps_the_players_resize_and_cannot_change_a_fixed_tick_rate() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("config.toml");
    std::fs::write(&path, "kind = 'config'\n[loop]\ntick_rate = 1\n")?;
    let saver = on_tick(3, |cx| cx.config.save());
    let mut test = app().tick_rate(60).config_file(&path).layer("saver", saver).headless()?;
    test.resize(40, 24)?;
    test.step(3)?;
    assert!(std::fs::read_to_string(&path)?.contains("size = [40, 24]"));
    Ok(())
}

#[test]
fn a_missing_shader_fails_a_headless_run() -> Result<()> {
    let layer = |cx: &mut Context| {
        cx.frame.add(Shader::new("wash", "nowhere.wgsl"));
        cx.frame.output("wash");
        Ok(())
    };
    let error = App::new("Test", ()).size(8, 8).layer("layer", layer).headless()?.step(1).unwrap_err();
    assert!(error.to_string().contains("nowhere.wgsl"), "{error}");
    Ok(())
}

#[test]
fn the_pointer_goes_through_the_canvas_camera_that_it_is_over() -> Result<()> {
    let layer = |cx: &mut Context<Option<Vec2>>| {
        let half = |x: f32, left: f32| Camera2d::new([x, 500.0], [32.0, 64.0]).corner([left, 0.0]);
        cx.canvas.set_cameras([half(100.0, 0.0), half(900.0, 32.0)]);
        *cx.game = cx.pointer();
        Ok(())
    };
    let mut test = App::new("Test", None).size(64, 64).layer("layer", layer).headless()?;
    test.point_at([50.0, 32.0]);
    test.step(2)?;
    assert_eq!(*test.game(), Some(vec2(902.0, 500.0)));
    Ok(())
}
