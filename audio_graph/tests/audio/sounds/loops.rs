//! Loop points.

use std::ops::Range;

use super::writers::*;
use super::*;

/// The frame of the file that is heard at this frame of its loop.
fn looped_frame(frame: usize, points: &Range<usize>) -> usize {
    if frame < points.end { frame } else { points.start + (frame - points.start) % points.len() }
}

fn wav_with_loop(samples: &[f32], rate: u32, points: &Range<usize>) -> Vec<u8> {
    with_wav_loop(wav(samples, 1, rate), points.start, points.end - 1)
}

fn stereo(rate: u32) -> Result<(Audio, Engine)> {
    let (audio, mut engine) = Audio::detached(Patch::new(), rate)?;
    engine.set_channels(2);
    Ok((audio, engine))
}

/// The file, looped in every way: loaded and streamed, as a node, in a voice and played.
fn loops_of(file: &[u8], rate: u32, frames: usize) -> Result<Vec<Vec<f32>>> {
    let mut heard = Vec::new();
    for sound in [load(file.into())?, streamed(file.into())] {
        heard.push(render_at(rate, frames, |patch| patch.looped(&sound)));

        let sampler = patch(|patch| patch.signal(patch.poly("keys", 2, |voice| voice.looped(&sound))));
        let (audio, mut engine) = Audio::detached(sampler, rate)?;
        audio.note_on("keys", Note::A4, 1.0)?;
        heard.push(engine.render(frames));

        let (audio, mut engine) = stereo(rate)?;
        audio.play(sound.looped())?;
        heard.push(channel(&engine.render(frames), 0, 2));
    }
    Ok(heard)
}

#[track_caller]
fn assert_loops(file: &[u8], samples: &[f32], points: Range<usize>) -> Result<()> {
    for heard in loops_of(file, RATE, points.end + 2 * points.len() + 1000)? {
        assert_follows(&heard, 0.0, |frame| samples[looped_frame(frame, &points)].into());
    }
    Ok(())
}

#[test]
fn a_wav_file_plays_its_introduction_once_and_then_repeats_its_loop() -> Result<()> {
    let samples = noise(1, 300_000);
    for points in [100..102, 0..5000, 30_000..40_960, 70_001..250_003, 299_000..300_000] {
        assert_loops(&wav_with_loop(&samples, RATE, &points), &samples, points)?;
    }
    Ok(())
}

#[test]
fn an_ogg_file_keeps_its_loop_points() -> Result<()> {
    let file = include_bytes!("intro.ogg");
    for rate in [RATE, 44_100] {
        for heard in loops_of(file, rate, 2 * rate as usize)? {
            for (half_second, freq) in heard.chunks(rate as usize / 2).zip([400.0, 100.0, 100.0, 100.0]) {
                assert!(amplitude(half_second, freq, rate) > 0.4, "{freq} Hz at {rate}");
            }
        }
    }
    Ok(())
}

#[test]
fn loop_comments_are_read_as_frames_or_times_in_any_spelling() -> Result<()> {
    for (comments, points) in [
        ("LOOPSTART=1200 LOOPLENGTH=2400", 1200..3600),
        ("LoopEnd=3600 loop_start=1200", 1200..3600),
        ("LOOP_START=0.025 LOOP_END=0:00.075", 1200..3600),
        ("LOOPSTART=1200", 1200..5000),
        ("LOOPSTART=1200 LOOPLENGTH=0", 1200..5000),
        ("LOOPEND=3600", 0..3600),
        ("LOOPSTART=1200 LOOPEND=5001", 1200..5000),
    ] {
        let flac =
            Flac { comments: comments.split(' ').map(String::from).collect(), ..Flac::new(0..50, 100) };
        assert_loops(&flac.bytes(), &flac.samples(), points)?;
    }
    Ok(())
}

#[test]
fn an_aiff_file_loops_between_the_markers_of_its_sustain_loop() -> Result<()> {
    let file = [
        &b"FORM\0\0\0\x6cAIFFCOMM\0\0\0\x12\0\x01\0\0\0\x06\0\x08\x40\x0e\xbb\x80\0\0\0\0\0\0"[..],
        b"MARK\0\0\0\x16\0\x02\0\x07\0\0\0\x05\x02to\0\0\x03\0\0\0\x02\x03beg",
        b"INST\0\0\0\x14\x3c\0\0\x7f\x01\x7f\0\0\0\x01\0\x03\0\x07\0\0\0\0\0\0",
        b"SSND\0\0\0\x0e\0\0\0\0\0\0\0\0\x10\x20\x30\x40\x50\x60",
    ];
    assert_loops(&file.concat(), &[0.125, 0.25, 0.375, 0.5, 0.625, 0.75], 2..5)
}

#[test]
fn a_loop_has_no_seam_at_another_rate() -> Result<()> {
    // The loop holds 100 whole periods, and what follows it must not be heard.
    let mut samples: Vec<f32> = (0..44_410).map(|frame| sine(1000.0, 44_100)(frame) as f32).collect();
    samples.extend([0.9; 1000]);
    for rate in [RATE, 22_050] {
        for heard in
            loops_of(&wav_with_loop(&samples, 44_100, &(40_000..44_410)), rate, 3 * rate as usize / 2)?
        {
            assert_follows(&heard[300..], 1e-4, |frame| sine(1000.0, rate)(frame + 300));
        }
    }
    Ok(())
}

#[test]
fn what_follows_a_loop_is_heard_once_it_stops_looping() -> Result<()> {
    let (samples, points) = (noise(2, 60_000), 40_000..41_000);
    let file = wav_with_loop(&samples, RATE, &points);
    for sound in [load(file.clone())?, streamed(file)] {
        assert!(render(60_000, |patch| patch.sample(&sound)) == samples);
        for early in [0, 1, 100, 700] {
            let (audio, mut engine) = stereo(RATE)?;
            let playback = audio.play(&sound)?;
            playback.at(When::Frame(41_000 - early)).set_looping(true)?;
            playback.at(When::Frame(43_000 - early)).set_looping(false)?;
            let wanted =
                [&samples[..41_000], &samples[points.clone()], &samples[40_000..], &[0.0; 9]].concat();
            assert!(channel(&engine.render(wanted.len()), 0, 2) == wanted, "{early} frames early");
        }
    }
    Ok(())
}

#[test]
fn a_queued_file_follows_the_end_of_the_loop() -> Result<()> {
    let (samples, ending) = (noise(3, 3000), noise(4, 500));
    for early in [0, 10, 900] {
        let (audio, mut engine) = stereo(RATE)?;
        let playback = audio.play(load(wav_with_loop(&samples, RATE, &(1000..2000)))?.looped())?;
        playback.at(When::Frame(3000 - early)).queue(&Sound::from_samples(&ending, 1, RATE)?)?;
        assert!(
            channel(&engine.render(3500), 0, 2) == [&samples[..2000], &samples[1000..2000], &ending].concat()
        );
    }
    Ok(())
}

#[test]
fn the_time_of_a_loop_is_its_place_in_the_file_also_from_beyond_its_end() -> Result<()> {
    let (samples, time) = (noise(5, 1000), |frame: usize| Duration::from_secs_f64(frame as f64 / 48_000.0));
    let sound = load(wav_with_loop(&samples, RATE, &(300..350)))?;
    let (audio, mut engine) = stereo(RATE)?;
    let playback = audio.play(sound.looped().skip(time(600)).fade_in(Duration::ZERO))?;
    let mut places = (600..1000).chain((300..350).cycle()).take(1000).peekable();
    while let (Some(place), Some(&next)) = (places.next(), places.peek()) {
        assert_eq!((engine.render(1)[0], playback.time()), (samples[place], time(next)));
    }
    Ok(())
}

#[test]
fn loop_points_that_mark_nothing_loop_the_whole_file_with_a_warning() -> Result<()> {
    let samples = noise(6, 100);
    for (first, last, warnings) in [(0, 0, 0), (60, 20, 1), (100, 200, 1)] {
        let sound = load(with_wav_loop(wav(&samples, 1, RATE), first, last))?;
        assert_eq!(
            sound.warnings().iter().filter(|warning| warning.contains("loop points")).count(),
            warnings
        );
        assert_eq!(start(|patch| patch.looped(&sound)).1.render(300), samples.repeat(3));
    }
    Ok(())
}
