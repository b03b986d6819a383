//! What a patch expands to is known, and refused, before it is allocated.

use allocation_counter::measure;
use patchlight_audio::nodes::Limiter;
use patchlight_audio::*;

use crate::files::load;
use crate::listen::*;

const MIB: u64 = 1 << 20;

/// The message with which `attempt` fails, having allocated next to nothing.
#[track_caller]
fn quick_refusal<T>(attempt: impl FnOnce() -> Result<T>) -> String {
    let mut message = String::new();
    let counted = measure(|| message = attempt().map(drop).expect_err("it is too large").to_string());
    assert!(counted.bytes_max < 8 * MIB, "{} bytes were allocated", counted.bytes_max);
    message
}

/// Eight channels of 2 s are 2.93 MiB in each voice, at 48 kHz.
fn echoes(voices: usize) -> Patch {
    patch(|patch| {
        patch.signal(patch.poly("choir", voices, |voice| voice.wide_noise(8).delay(2.0).named("far")))
    })
}

#[test]
fn a_file_that_asks_for_gigabytes_is_refused_at_its_instrument() {
    let main =
        "kind = 'audio'\noutput = 'p'\nnodes.p = { type = 'poly', voice = 'voice.toml', voices = 4096 }";
    let voice = "kind = 'audio'\noutput = 'd'
        nodes.n = { type = 'noise', channels = 8 }
        nodes.d = { type = 'delay', input = 'n', time = 2 }";
    let files = Files::embedded([("main.toml", main), ("voice.toml", voice)]);
    // There are 64 spare lanes, for voices that are being stolen.
    let words =
        ["main.toml:3:", "`p` takes 11.9", "4096 voices", "2.94 MiB in each for `d`", "limit is 1 GiB"];
    assert_mentions(&quick_refusal(|| NodeTypes::new().plan(&files, "main.toml")), &words);
    assert_mentions(&quick_refusal(|| Audio::detached(Patch::load(&files, "main.toml")?, RATE)), &words);
}

#[test]
fn too_large_a_patch_is_refused_as_a_start_a_sound_a_nest_and_an_edit() {
    let (mut audio, mut engine) = start(|patch| patch.signal(0.5));
    for message in [
        quick_refusal(|| Audio::detached(echoes(400), RATE)),
        quick_refusal(|| Audio::detached(echoes(16), 768_000)),
        quick_refusal(|| Sound::from_patch(echoes(400))),
        quick_refusal(|| audio.nest(echoes(400))),
        quick_refusal(|| audio.replace(echoes(400))),
    ] {
        assert_mentions(&message, &["`choir`", "`far`", "GiB of memory"]);
    }
    assert_eq!(engine.render(2), [0.5, 0.5]);
}

#[test]
fn long_delays_outside_voices_and_the_lines_that_wait_for_latency_count() {
    let delays = patch(|patch| (0..20).fold(patch.wide_noise(8), |sound, _| sound.delay(60.0)));
    assert_mentions(&quick_refusal(|| delays.plan()), &["delay", "87.9 MiB", "1.72 GiB"]);

    // The limiters take 42 MiB, and the sum has to hold back each by up to 20 s.
    let waits = patch(|patch| {
        let mut sound = patch.wide_noise(8);
        patch.sum((0..400).map(|_| {
            sound = sound.through(Limiter::looking_ahead(0.05));
            sound
        }))
    });
    assert_mentions(&quick_refusal(|| waits.plan()), &["mix", "GiB of memory"]);
}

#[test]
fn a_node_that_is_both_heard_and_latched_counts_twice() {
    // The lines take 703 MiB.
    fn delays(patch: &Patch) -> Signal<'_> {
        (0..8).fold(patch.wide_noise(8), |sound, _| sound.delay(60.0))
    }
    assert!(patch(|patch| delays(patch).hold(0.0)).plan().is_ok());
    let both = patch(|patch| {
        let sound = delays(patch);
        sound + sound.hold(0.0)
    });
    assert_mentions(&quick_refusal(|| both.plan()), &["delay", "1.38 GiB"]);
}

#[test]
fn what_each_node_is_thought_to_take_is_near_what_it_allocates() {
    type Effect = fn(Signal<'_>) -> Signal<'_>;
    let effects: [(&str, Effect); 10] = [
        ("sample", |sound| {
            let clip = Sound::from_samples(&[0.1; 64], 2, RATE).unwrap();
            sound.patch().sample(&clip).with("speed", sound)
        }),
        ("delay", |sound| sound.delay(0.5)),
        ("echo", |sound| sound.echo(0.01, 0.5, 0.5)),
        ("chorus", |sound| sound.chorus(0.5)),
        ("reverb", |sound| sound.reverb(0.5)),
        ("limiter", |sound| sound.limit(1.0)),
        ("distort", |sound| sound.distort(2.0)),
        ("pluck", |sound| sound.patch().pluck(sound, 1.0)),
        ("convolve", |sound| sound.convolve(&Sound::from_samples(&[0.1; 20_000], 1, RATE).unwrap())),
        ("closure", |sound| {
            let table = [0.5_f32; 2000];
            sound.map(move |sample| table[sample as usize % 2000])
        }),
    ];
    for (name, effect) in effects {
        let chain = |voices: usize, length: usize| {
            patch(|patch| {
                let describe = |noise| (0..length).fold(noise, |sound, _| effect(sound));
                patch.signal(patch.poly("lead", voices, |voice| describe(voice.wide_noise(2))))
            })
        };
        let allocated = |voices| {
            let mut kept = None;
            measure(|| kept = Some(Audio::detached(chain(voices, 1), RATE).unwrap())).bytes_current as usize
        };
        let each = (allocated(96) - allocated(64)) / 32;
        let length = Patch::MEMORY_LIMIT.div_ceil(2048 * each);
        let voices = |percent: usize| Patch::MEMORY_LIMIT / (each * length) * percent / 100 - 64;
        assert!(chain(voices(85), length).plan().is_ok(), "{name}, at {each} bytes");
        assert!(chain(voices(105), length).plan().is_err(), "{name}, at {each} bytes");
    }
}

#[test]
fn edits_that_wait_cannot_pile_up_gigabytes() {
    // Each has a new line of 88 MiB.
    let version =
        |number: usize| patch(|patch| patch.wide_noise(8).delay(60.0).named(&format!("line {number}")));
    let (mut audio, mut engine) = start(|patch| patch.signal(0.0));
    let outcomes: Vec<_> = (0..5).map(|number| audio.replace(version(number))).collect();
    assert_eq!(outcomes, [Ok(()), Ok(()), Ok(()), Err(Error::Full), Err(Error::Full)]);
    engine.render(2000);
    assert_eq!(audio.replace(version(5)), Ok(()));
}

#[test]
fn a_wavetable_in_a_file_that_is_included_many_times_is_made_once() {
    let table = format!("output = 'w'\nnodes.w = {{ type = 'wavetable', cycles = {:?} }}", [0.5; 2048]);
    let uses: String =
        (0..200).map(|at| format!("nodes.n{at} = {{ type = 'subgraph', path = 'table.toml' }}\n")).collect();
    let main = format!("output = 'n0'\n{uses}");
    // One takes 280 KiB.
    let counted = measure(|| drop(load(&[("main.toml", &main), ("table.toml", &table)]).unwrap()));
    assert!(counted.bytes_max < 8 * MIB, "{} bytes", counted.bytes_max);
}

#[test]
fn the_playings_of_a_patch_share_one_limit() {
    // Each takes 352 MiB.
    let long = patch(|patch| (0..4).fold(patch.wide_noise(8), |sound, _| sound.delay(60.0)));
    let (long, (audio, _engine)) = (Sound::from_patch(long).unwrap(), start(|patch| patch.signal(0.0)));
    assert!(audio.play(&long).is_ok() && audio.play(&long).is_ok());
    assert_mentions(&quick_refusal(|| audio.play(&long)), &["3 playings", "limit is 1 GiB"]);
}
