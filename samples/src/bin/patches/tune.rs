//! A mix: instruments go to a bus, and some of each to effects that they share.

use patchlight::audio::Beats;
use patchlight::prelude::*;

use crate::{bass, bell, drums, pad, pluck};

/// Twelve bars and a last chord. Strings and pad start, bass and drums join at bar 5, and the bell at bar 9.
pub fn patch() -> Patch {
    let patch = Patch::new();
    let [music, echo, hall] = ["music", "echo", "hall"].map(|name| patch.bus(name));
    let rest = |steps: usize| ". ".repeat(steps);

    let strings = pluck::play(&patch, &(pluck::ARPEGGIO.repeat(3) + "A2"));
    let [low, middle, high] = pad::CHORDS.map(|part| part.repeat(3));
    let pad = pad::play(&patch, [low + "A3", middle + "C4", high + "E4"]);
    let bass = bass::play(&patch, &(rest(4 * 16) + &bass::RIFF.repeat(2) + "A1 _ _ _ _ _ _ _"));
    let bell = bell::play(&patch, &(rest(8 * 8) + bell::MELODY + "A5"));
    let kit = drums::play(&patch, 4, 4);

    // `send` returns the signal that it was given, so one line is one strip of a mixing desk.
    strings.highpass(140.0, 0.7).send(music, Db(-3.0)).send(hall, Db(-13.0));
    pad.send(music, Db(-6.0)).send(hall, Db(-11.0));
    bass.send(music, Db(-4.0));
    bell.send(music, Db(-3.0)).send(echo, Db(-12.0)).send(hall, Db(-10.0));
    kit.snare.send(hall, Db(-14.0));

    // An effect on a bus gives only its own sound: its `mix` is 1.
    patch
        .signal(echo)
        .echo(Beats(0.75), 0.4, 1.0)
        .lowpass(3000.0, 0.7)
        .send(music, 1.0)
        .send(hall, Db(-10.0));
    patch.signal(hall).highpass(200.0, 0.7).reverb(1.0).with("decay", 2.6).send(music, 1.0);

    // All else steps back for each kick.
    let ducked = patch.signal(music).duck(kit.kick, Db(-14.0), 2.0);
    patch.output(((ducked + kit.kick + kit.snare + kit.hats) * Db(-2.0)).limit(Db(-1.5)));
    patch
}
