//! What is asked of every source, filter and control.

use patchlight_audio::*;

use crate::files::load;
use crate::listen::*;

const FRAMES: usize = 700;

/// Numbers for three inlets. The last rows swing at audio rate, by these amounts.
const STEADY: [[f32; 3]; 6] = [
    [0.0, 0.0, 0.0],
    [1e30, 1e30, 1e30],
    [-1e30, -1e30, -1e30],
    [1e30, 1e-30, -1.0],
    [1e-30, 1e30, 1.0],
    [1900.0, 1700.0, 0.3],
];
const SWINGING: [[f32; 3]; 3] = [[1e30, 1e30, 1e30], [1e5, 8.0, 3.0], [9000.0, 3000.0, 1.0]];

/// Whatever feeds three of its inlets, at any rate, the node stays within `bound`, has no fault and allocates
/// nothing. It gives the same bits frame by frame, and in a voice among others that play something else.
#[track_caller]
pub fn assert_sturdy(bound: f32, node: impl for<'p> Fn(&'p Patch, [Signal<'p>; 3]) -> Signal<'p>) {
    let rows = STEADY.map(|row| (row, false)).into_iter().chain(SWINGING.map(|row| (row, true)));
    let mut loudest = 0.0_f32;
    for ((row, swings), rate) in
        rows.flat_map(|row| [*RATES.start(), RATE, *RATES.end()].map(|rate| (row, rate)))
    {
        let play = |voices: u8, block: usize| {
            let (mut audio, mut engine) =
                Audio::detached(rig(row, swings, voices, &node), rate).expect("it compiles");
            for voice in 0..voices {
                audio.note_on("voices", Note::new(69 + voice), f32::from(voice == 0)).expect("there is room");
            }
            let mut sound = vec![0.0; FRAMES];
            let counted =
                allocation_counter::measure(|| sound.chunks_mut(block).for_each(|part| engine.fill(part)));
            assert_eq!((audio.take_faults(), counted.count_total), (vec![], 0), "{row:?} at {rate} Hz");
            sound
        };
        let usual = play(0, FRAMES);
        assert!(peak(&usual) <= bound, "{row:?} at {rate} Hz gives {}", peak(&usual));
        assert!(usual == play(0, 1), "{row:?} at {rate} Hz differs frame by frame");
        assert!(usual == play(7, 37), "{row:?} at {rate} Hz differs in a voice");
        loudest = loudest.max(peak(&usual));
    }
    assert!(loudest > 0.1, "it is all but silent");
}

/// Only the voice that plays 440 Hz at a velocity of 1 gets the row as it is, and is heard.
fn rig(
    row: [f32; 3],
    swings: bool,
    voices: u8,
    node: &impl for<'p> Fn(&'p Patch, [Signal<'p>; 3]) -> Signal<'p>,
) -> Patch {
    fn feeds<'p>(scale: Signal<'p>, row: [f32; 3], swings: bool) -> [Signal<'p>; 3] {
        let swing = |freq: f32| if swings { scale.patch().saw(freq) } else { scale.patch().signal(1.0) };
        std::array::from_fn(|inlet| swing([1301.0, 377.0, 59.0][inlet]) * scale * row[inlet])
    }
    patch(|patch| match voices {
        0 => node(patch, feeds(patch.signal(1.0), row, swings)),
        _ => patch.signal(patch.poly("voices", 8, |voice| {
            node(*voice, feeds(voice.pitch() / 440.0, row, swings)) * voice.velocity()
        })),
    })
}

fn load_node(keys: &str) -> Result<Patch> {
    load(&[(
        "a.toml",
        &format!("output = 'it'\nnodes.tick = {{ type = 'lfo', freq = 99 }}\nnodes.it = {{ {keys} }}"),
    )])
}

/// The node with these keys sounds as the code does. It may read `tick`, a sine LFO of 99 Hz.
#[track_caller]
pub fn assert_file_says(keys: &str, code: impl FnOnce(&Patch) -> Signal<'_>) {
    let (_, mut engine) =
        Audio::detached(load_node(keys).expect("the file is right"), RATE).expect("it compiles");
    let sound = engine.render(5000);
    assert!(peak(&sound) > 0.0 && sound == render(5000, code), "{keys}");
}

#[track_caller]
pub fn assert_file_is_refused(keys: &str, words: &[&str]) {
    let message = load_node(keys).expect_err("the file is wrong").to_string();
    assert_mentions(&message, &[&["a.toml:4:"], words].concat());
}
