use patchlight::prelude::*;

use crate::diary::{Diary, app, on_enter, on_tick};

fn hum(level: f32) -> impl Layer<Diary> {
    on_enter(move |cx| Ok(_ = cx.audio.play(Sound::from_samples(&[level; 64], 1, 48_000)?.looped())?))
}

fn level(test: &Headless<Diary>) -> f32 {
    test.sound()[test.sound().len() - 1]
}

#[test]
fn a_note_sounds_from_the_end_of_the_tick_that_plays_it_at_any_frame_rate() -> Result<()> {
    for frame_rate in [30, 144] {
        let patch = Patch::new();
        let organ = patch.poly("organ", 4, |voice| voice.sine(voice.pitch()) * voice.gate());
        patch.output(organ);
        let player = on_tick(31, move |cx| Ok(_ = cx.mixer.note_on(organ, Note::A4, 1.0)?));
        let mut test = app().patch(patch).layer("player", player).headless()?;
        test.set_frame_rate(frame_rate)?;
        test.step(frame_rate)?;

        let (frames, _) = test.sound().as_chunks::<2>();
        assert_eq!(frames.len(), 48_000);
        assert!(frames[..24_800].iter().all(|frame| *frame == [0.0; 2]));
        for (index, [left, right]) in frames[24_800..].iter().enumerate() {
            let expected = (std::f64::consts::TAU * 440.0 * index as f64 / 48_000.0).sin() as f32;
            assert!((left - expected).abs() < 0.01 && left == right, "{left} and {right} at {index}");
        }
    }
    Ok(())
}

#[test]
fn a_layers_sound_has_its_own_volume_and_bus_under_the_configs_volume_and_ends_with_it() -> Result<()> {
    let patch = Patch::new();
    patch.output(patch.signal(patch.bus("effects")) * 0.5);
    let desk = on_enter(|cx| {
        cx.layers.get_mut("world")?.set_bus("effects");
        let _: () = cx.layers.get_mut("menu")?.set_volume(0.25);
        Ok(())
    });
    let app = app().patch(patch).layer("world", hum(0.5)).layer("menu", hum(0.25)).layer("desk", desk);
    let app = app.layer("later", on_tick(2, |cx| cx.layers.remove("menu")));
    let mut test = app
        .layer(
            "last",
            on_tick(4, |cx| {
                let _: () = cx.config.audio.volume = 0.5;
                Ok(())
            }),
        )
        .headless()?;
    let levels: Vec<_> = (0..3).map(|_| test.step(2).map(|()| level(&test))).collect::<Result<_>>()?;
    assert_eq!(levels, [0.25 + 0.0625, 0.25, 0.125]);
    Ok(())
}

#[test]
fn an_unknown_bus_is_named_with_its_layer() {
    let refusal = app()
        .layer(
            "world",
            on_enter(|cx| {
                let _: () = cx.layers.this().set_bus("music");
                Ok(())
            }),
        )
        .headless()
        .unwrap_err();
    assert!(
        refusal.to_string().starts_with("the sound of the layer `world`: ")
            && refusal.to_string().contains("`music`")
    );
}

#[test]
fn the_sound_of_a_scene_that_leaves_fades_with_the_transition() -> Result<()> {
    let next = || Scene::new("next").layer("quiet", hum(0.0));
    let director = on_tick(1, move |cx| {
        let _: () = cx.scenes.replace(next()).with(Transition::crossfade(1.0));
        Ok(())
    });
    let mut test = app().layer("world", hum(1.0)).layer("director", director).headless()?;
    test.step(16)?;
    assert!((level(&test) - 0.75).abs() < 1e-3, "{}", level(&test));
    test.step(46)?;
    assert_eq!(level(&test), 0.0);
    Ok(())
}
