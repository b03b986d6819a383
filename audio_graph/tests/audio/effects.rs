//! What every effect promises. Each one's own sound is tested in the folder.

mod convolve;
mod delay;
mod distort;
mod dynamics;
mod reverb;
mod strings;

use fastrand::Rng;
use patchlight_audio::nodes::Distortion;
use patchlight_audio::*;

use crate::files::load;
use crate::listen::*;

pub fn noise(frames: usize, seed: u64) -> Vec<f32> {
    let mut random = Rng::with_seed(seed);
    (0..frames).map(|_| 2.0 * random.f32() - 1.0).collect()
}

/// Plays these samples once.
pub fn play<'p>(patch: &'p Patch, samples: &[f32]) -> Signal<'p> {
    let mut samples = Vec::from(samples).into_iter();
    patch.generate(move |_| samples.next().unwrap_or(0.0).into())
}

pub fn energy(samples: &[f32]) -> f64 {
    samples.iter().map(|&sample| f64::from(sample).powi(2)).sum()
}

/// Takes a sound, and a control that it feeds to every other inlet.
type Effect = for<'p> fn(Signal<'p>, Signal<'p>) -> Signal<'p>;

fn feed<'p>(node: Signal<'p>, inlets: &[&str], control: Signal<'p>) -> Signal<'p> {
    inlets.iter().fold(node, |node, inlet| node.with(inlet, control))
}

const EFFECTS: &[(&str, Effect)] = &[
    ("delay", |x, c| x.delay_within(c * 0.01, 0.0..=0.02)),
    ("loop", |x, c| {
        let back = x.patch().forward();
        back.close(x + 0.5 * back.delay_within(c * 0.01, 0.003..=0.02))
    }),
    ("echo", |x, c| feed(x.echo(0.01, c, c), &["time"], c * 0.01)),
    ("pluck", |x, c| feed(x.patch().pluck(c * 500.0, c), &["brightness"], c).with("gate", x)),
    ("chorus", |x, c| feed(x.chorus(c), &["freq", "depth"], c)),
    ("reverb", |x, c| feed(x.reverb(c), &["decay", "damping"], c).with("pre_delay", c * 0.01)),
    ("soft", |x, c| x.distort(c)),
    ("fold", |x, c| x.distort_as(Distortion::Fold, c * 9.0)),
    ("tube", |x, c| x.distort_as(Distortion::Tube, c)),
    ("compressor", |x, c| feed(x.compress(c * 0.1, c * 9.0), &["knee", "attack", "release", "makeup"], c)),
    ("limiter", |x, c| x.limit(c * 0.2).with("release", c)),
    ("position", |x, c| feed(x.position(c, c).listener(-c, 0.0, c), &["near", "rolloff"], c)),
    ("channels", |x, c| x.patch().join([c, x]).crossfade(x, c).remix(3).channel(1)),
];

/// Two bursts with a pause to fall asleep in, through the effect both outside and inside voices.
fn perform(
    effect: Effect,
    rate: u32,
    control: fn(f64) -> f64,
    mut block: impl FnMut() -> usize,
) -> (Vec<f32>, Vec<Fault>) {
    let patch = patch(|patch| {
        let bursts = play(patch, &[noise(900, 1), vec![0.0; 3500], noise(900, 2)].concat());
        let lead = patch.poly("lead", 2, |voice| {
            effect(voice.sine(voice.pitch()) * voice.hit(0.001, 0.01), voice.generate(control))
        });
        effect(bursts, patch.generate(control)) + lead
    });
    let (mut audio, mut engine) = Audio::detached(patch, rate).expect("the patch compiles");
    engine.set_channels(2);
    for (frame, note) in [(100, Note::A3), (700, Note::C4), (4500, Note::E4)] {
        audio.at(When::Frame(frame)).note_on("lead", note, 1.0).expect("there is room");
    }
    let mut sound = vec![0.0; 2 * 6000];
    let mut rest = &mut sound[..];
    while !rest.is_empty() {
        let now;
        (now, rest) = rest.split_at_mut((2 * block()).min(rest.len()));
        let counted = allocation_counter::measure(|| engine.fill(now));
        assert_eq!((counted.count_total, counted.count_current), (0, 0));
    }
    (sound, audio.take_faults())
}

#[test]
fn no_effect_allocates_or_depends_on_the_size_of_the_callback() {
    for &(name, effect) in EFFECTS {
        let wobble = |seconds: f64| 0.6 + 0.3 * (200.0 * seconds).sin();
        let (whole, faults) = perform(effect, RATE, wobble, || 6000);
        assert!(peak(&whole) > 0.05 && faults.is_empty(), "{name}: {faults:?}");
        let mut random = Rng::with_seed(1);
        assert!(whole == perform(effect, RATE, wobble, || 1).0, "{name}");
        assert!(whole == perform(effect, RATE, wobble, || random.usize(1..200)).0, "{name}");
    }
}

#[test]
fn every_effect_takes_absurd_controls_at_the_lowest_and_the_highest_rate() {
    let absurd = |seconds: f64| [0.0, -1.0, 1e30, 1e-30, -1e30, 1.0, 7.0][(seconds * 4001.0) as usize % 7];
    for &(name, effect) in EFFECTS {
        for rate in [*RATES.start(), *RATES.end()] {
            let (sound, faults) = perform(effect, rate, absurd, || 6000);
            assert!(sound.iter().all(|sample| sample.is_finite()), "{name} at {rate}");
            assert!(
                faults.iter().all(|fault| matches!(fault.cause, Cause::Reported(_))),
                "{name}: {faults:?}"
            );
        }
    }
}

/// A patch file whose output is one node with these keys. It can read `saw` and `sine`.
pub fn file_with(keys: &str) -> Result<Patch> {
    let text =
        format!("output = 'it'\nnodes.saw.type = 'saw'\nnodes.sine.type = 'sine'\nnodes.it = {{ {keys} }}");
    load(&[("a.toml", &text)])
}

#[test]
fn a_file_makes_the_same_effects_as_code() {
    let cases: &[(&str, Effect)] = &[
        ("type = 'delay', time = 0.0123", |saw, _| saw.delay(0.0123)),
        ("type = 'delay', time = 'sine', min_time = 0.01, max_time = 1", |saw, sine| {
            saw.delay_within(sine, 0.01..=1.0)
        }),
        ("type = 'echo', time = 0.01, feedback = 0.7, mix = 0.5", |saw, _| saw.echo(0.01, 0.7, 0.5)),
        ("type = 'chorus', mix = 0.4", |saw, _| saw.chorus(0.4)),
        ("type = 'reverb', size = 0.5", |saw, _| saw.through(nodes::Reverb::sized(0.5))),
        ("type = 'distort', shape = 'Fold', drive = 3", |saw, _| saw.distort_as(Distortion::Fold, 3.0)),
        ("type = 'compressor', threshold = 0.1, ratio = 3", |saw, _| saw.compress(0.1, 3.0)),
        ("type = 'compressor', side_chain = 'sine'", |saw, sine| saw.duck(sine, 0.125, 4.0)),
        ("type = 'limiter', ceiling = 0.5, look_ahead = 0.001", |saw, _| {
            saw.through(nodes::Limiter::looking_ahead(0.001)).with("ceiling", 0.5)
        }),
        ("type = 'crossfade', other = 'sine', mix = 0.2", |saw, sine| saw.crossfade(sine, 0.2)),
        ("type = 'position', x = 300, listener_y = 50", |saw, _| saw.position(300, 0).listener(0, 50, 0)),
        ("type = 'remix', channels = 3", |saw, _| saw.remix(3)),
        ("type = 'channel', index = 1", |saw, _| saw.channel(1)),
    ];
    for (keys, effect) in cases {
        let (_, mut engine) =
            Audio::detached(file_with(&format!("input = 'saw', {keys}")).unwrap(), RATE).unwrap();
        let from_code = render(3000, |patch| effect(patch.saw(440.0), patch.sine(440.0)));
        assert!(peak(&from_code) > 0.1 && engine.render(3000) == from_code, "{keys}");
    }
}

#[test]
fn settings_out_of_range_are_refused_at_their_place() {
    for (keys, words) in [
        ("type = 'delay', time = 61", "0 to 60"),
        ("type = 'delay', time = 2, max_time = 1", "`max_time` is from 2"),
        ("type = 'echo', time = 'sine', max_time = 1e9", "to 60"),
        ("type = 'reverb', size = 100", "0.2 to 2"),
        ("type = 'distort', shape = 'sotf'", "soft"),
        ("type = 'compressor', threshold = -20", "write 0.1000"),
        ("type = 'limiter', look_ahead = 1", "0 to 0.05"),
    ] {
        let message = file_with(&format!("input = 'saw', {keys}")).unwrap_err().to_string();
        assert_mentions(&message, &["a.toml:5:", words]);
    }
    assert_mentions(&refusal(|patch| patch.impulse().delay(250)), &["seconds, not 250"]);
}
