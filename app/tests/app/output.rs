use patchlight::prelude::*;

use crate::diary::{Diary, app};

#[test]
fn a_note_sounds_from_the_frame_that_plays_it_in_both_channels() -> Result<()> {
    let patch = Patch::new();
    let organ = patch.poly("organ", 4, |voice| voice.sine(voice.pitch()) * voice.gate());
    patch.output(organ);
    let player = move |cx: &mut Context<Diary>| {
        assert!(!cx.has_sound_device());
        if cx.time.ticks() == 31 {
            cx.audio.note_on(organ, Note::A4, 1.0)?;
        }
        Ok(())
    };
    let mut test = app().patch(patch).layer("player", player).headless()?;
    test.step(60)?;

    let (frames, _) = test.sound().as_chunks::<2>();
    assert_eq!(frames.len(), 48_000);
    assert!(frames[..24_000].iter().all(|frame| *frame == [0.0; 2]));
    for (index, [left, right]) in frames[24_000..].iter().enumerate() {
        let expected = (std::f64::consts::TAU * 440.0 * index as f64 / 48_000.0).sin() as f32;
        assert!((left - expected).abs() < 0.01 && left == right, "{left} and {right} at {index}");
    }
    Ok(())
}

#[test]
fn the_window_and_the_picture_follow_a_resize() -> Result<()> {
    let corner = |cx: &mut Context<Diary>| {
        let size = cx.window.size();
        cx.canvas().rect(size - 2.0, [2.0, 2.0], Color::WHITE);
        Ok(())
    };
    let mut test = app().layer("corner", corner).headless()?;
    test.step(1)?;
    assert!(test.resize(0, 0).is_err());
    test.resize(40, 24)?;
    test.step(1)?;
    let picture = test.picture()?;
    assert_eq!((picture.pixel(39, 23), picture.pixel(15, 15)), (Some([255; 4]), Some([0, 0, 0, 255])));
    Ok(())
}
