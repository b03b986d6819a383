use patchlight_audio::nodes::{LfoShape, Steps};
use patchlight_audio::*;

use super::clock::edges;
use super::jump;
use crate::files::load;
use crate::listen::*;
use crate::sources::sturdy::{assert_file_is_refused, assert_file_says, assert_sturdy};

/// 1,200 frames.
const STEP: Beats = Beats(0.05);

fn riff() -> Steps {
    Steps::new("A4 . | A3 _ A5").velocities(&[1.0, 0.0, 0.5])
}

/// Pitch times velocity while the gate is high, for the riff.
fn riff_at(frame: usize) -> f64 {
    match frame % 6000 {
        0..600 => 440.0,
        2400..4200 => 110.0,
        _ => 0.0,
    }
}

fn product(sequencer: Signal<'_>) -> Signal<'_> {
    sequencer * sequencer.outlet("gate") * sequencer.outlet("velocity")
}

#[test]
fn a_sequencer_plays_notes_rests_and_ties_on_the_transport_or_on_a_clock() {
    let ways: [fn(&Patch, Steps) -> Signal<'_>; 2] =
        [|patch, steps| patch.sequencer(steps, STEP), |patch, steps| patch.clock(STEP).sequencer(steps)];
    for way in ways {
        assert_follows(&render(13_000, |patch| product(way(patch, riff()))), 0.0, riff_at);
        let pitch = render(7000, |patch| way(patch, riff()));
        assert_follows(&pitch, 0.0, |at| [440.0, 440.0, 220.0, 220.0, 880.0, 440.0][at / 1200]);
        let gate = render(13_000, |patch| way(patch, riff().once()).outlet("gate"));
        assert_eq!(edges(&gate), [0, 600, 2400, 4200, 4800, 5400]);
    }
}

#[test]
fn a_sequencer_plays_an_instrument_note_by_note() {
    let sound = render(13_000, |patch| {
        let lead = patch.poly("lead", 4, |voice| voice.pitch() * voice.gate() * voice.velocity());
        patch.sequencer(riff(), STEP).plays(lead)
    });
    assert_follows(&sound, 0.0, riff_at);
    let repeated = render(3000, |patch| {
        patch.sequencer("C4 C4", STEP).gate_length(1.0).plays(patch.poly("hits", 4, |voice| voice.impulse()))
    });
    assert_eq!(edges(&repeated), [0, 1, 1200, 1201, 2400, 2401]);
}

#[test]
fn a_sequencer_keeps_its_place_while_muted_and_through_an_edit() {
    let ways: [fn(&Patch) -> Signal<'_>; 2] =
        [|patch| patch.sequencer(riff(), STEP), |patch| patch.clock(STEP).sequencer(riff())];
    for way in ways {
        let (mut audio, mut engine) = start(|patch| product(way(patch)) * patch.param("level", 0.0));
        jump(&audio, 20_000, "level", 1.0);
        engine.render(9000);
        audio.replace(patch(|patch| product(way(patch)) * patch.param("level", 0.0) + 0.0)).unwrap();
        assert_follows(&engine.render(20_000)[11_000..], 0.0, |at| riff_at(20_000 + at));
    }
}

#[test]
fn new_steps_wait_for_the_next_step_where_a_loop_is_in_place_and_others_start_over() {
    let played = |steps: Steps| {
        let (mut audio, mut engine) = start(|patch| patch.signal(0.0));
        engine.render(1300);
        audio.replace(patch(|patch| product(patch.sequencer(steps, STEP)))).unwrap();
        let sound = engine.render(3000);
        (edges(&sound)[0] + 1300, sound[1100], sound[2300])
    };
    assert_eq!(played(Steps::new("A2 A3 A4")), (2400, 440.0, 110.0));
    assert_eq!(played(Steps::new("A2 A3 A4").once()), (2400, 110.0, 220.0));
}

#[test]
fn a_reset_makes_the_next_step_the_first() {
    let pitch = render(7200, |patch| {
        patch.clock(STEP).sequencer("A2 A3 A4 A5").with("reset", patch.clock(Beats(0.15)))
    });
    assert_follows(&pitch, 0.0, |at| [110.0, 220.0, 440.0][at / 1200 % 3]);
}

#[test]
fn a_sequencer_lasts_through_its_rests_and_a_loop_never_ends() {
    let length =
        |steps: Steps| start(|patch| patch.sequencer(steps, Beats(2.0)).outlet("gate")).1.run_to_end();
    assert_eq!(length(Steps::new("C4 . . . C4").once()), Some(5 * 48_000));
    assert_eq!(length(Steps::new("C4 . . . .")), None);
}

#[test]
fn a_sequencer_is_sturdy() {
    assert_sturdy(440.0, |patch, [a, b, _]| {
        product(patch.sequencer(riff(), Beats(0.01)).gate_length(a).swing(b))
    });
    assert_sturdy(440.0, |_, [a, b, _]| product(a.sequencer(riff()).with("reset", b)));
}

#[test]
fn a_file_can_sequence_an_instrument() {
    let main = "output = 'lead'
        nodes.riff = { type = 'sequencer', steps = ['A4 .', 'A3 _ A5'], velocities = [1, 0, 0.5], beats = 0.05 }
        nodes.lead = { type = 'poly', voice = 'voice.toml', gate = 'riff.gate', pitch = 'riff.pitch', velocity = 'riff.velocity' }";
    let voice = "output = 'out'
        nodes.key.type = 'note'
        nodes.held = { type = 'gain', input = 'key.pitch', gain = 'key.gate' }
        nodes.out = { type = 'gain', input = 'held', gain = 'key.velocity' }";
    let patch = load(&[("main.toml", main), ("voice.toml", voice)]).unwrap();
    assert_follows(&Audio::detached(patch, RATE).unwrap().1.render(13_000), 0.0, riff_at);
    assert_file_says("type = 'sequencer', steps = 'C4 D4', clock = 'tick', loop = false", |patch| {
        patch.lfo(LfoShape::Sine, 99.0).sequencer(Steps::new("C4 D4").once())
    });
}

#[test]
fn wrong_steps_are_named() {
    assert_mentions(&refusal(|patch| patch.sequencer("C4 H2", STEP)), &["step 2", "`H2`"]);
    assert_mentions(&refusal(|patch| patch.clock(STEP).sequencer("_ C4")), &["step 1", "tie"]);
    assert_mentions(&refusal(|patch| patch.sequencer("C4 ".repeat(4097).as_str(), STEP)), &["not 4097"]);
    assert_file_is_refused("type = 'sequencer', steps = ''", &["not 0"]);
    assert_file_is_refused("type = 'sequencer', steps = 'C4', velocities = [127]", &["not 127"]);
    assert_file_is_refused("type = 'sequencer', steps = 'C4', beats = 1, clock = 'tick'", &["not both"]);
}
