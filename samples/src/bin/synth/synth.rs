//! The audio graph, and its rewiring.

use std::ops::RangeInclusive;

use patchlight::prelude::*;

pub const LEAD: Poly = Poly::named("lead");

/// The node that the scope watches.
pub const MIX: &str = "mix";

/// Low enough for ten fingers not to clip.
const LEVEL: Db = Db(-20.0);

/// The parameters, with their ranges.
pub const KNOBS: [(&str, RangeInclusive<f32>); 8] = [
    ("Bright", 0.0..=16.0),
    ("Reso", 0.5..=8.0),
    ("Attack", 0.002..=2.0),
    ("Sustain", 0.0..=1.0),
    ("Release", 0.05..=6.0),
    ("Sub", 0.0..=1.0),
    ("Echo", 0.0..=0.6),
    ("Reverb", 0.0..=0.8),
];

pub const PRESETS: [(&str, [f32; 8]); 4] = [
    ("Glass", [6.0, 0.8, 0.008, 0.55, 1.6, 0.0, 0.0, 0.0]),
    ("Acid", [14.0, 6.0, 0.002, 0.2, 0.15, 0.5, 0.3, 0.05]),
    ("Drift", [1.5, 1.2, 0.9, 0.9, 5.0, 0.4, 0.2, 0.6]),
    ("Drops", [9.0, 2.5, 0.002, 0.0, 0.6, 0.0, 0.45, 0.35]),
];

/// A saw through a filter that closes as the note goes on. Low notes are on the left, as their keys are.
pub fn patch() -> Patch {
    let patch = Patch::new();
    let [brightness, resonance, attack, sustain, release, sub, echo, reverb] =
        std::array::from_fn(|index| patch.param(KNOBS[index].0, PRESETS[0].1[index]));
    patch.poly("lead", 32, |voice| {
        let cutoff = voice.pitch() * (3.0 + voice.adsr(0.004, 0.9, 0.1, 1.2) * brightness);
        let tone = voice.saw(voice.pitch()).named("saw").lowpass(cutoff, resonance).named("filter");
        let tone = tone + voice.sine(0.5 * voice.pitch()) * sub;
        (tone * voice.adsr(attack, 1.2, sustain, release)).pan((voice.pitch() - 440.0) / 450.0)
    });
    let dry = (patch.signal(LEAD) * LEVEL).named("dry");
    patch.output(dry.echo(Beats(0.75), 0.45, echo).named("delay").reverb(reverb).named(MIX));
    patch
}

/// Feeds the filter from a bell in place of the saw: a sine that a second sine bends, and so does its own last sample.
///
/// The filter and the envelopes keep their state, so held notes go on.
pub fn rewire(audio: &mut Audio) -> Result<()> {
    Ok(audio.edit(|patch| {
        patch.edit_voice(LEAD, |voice| {
            let back = voice.feedback();
            let bend = 0.08 * back + 0.16 * voice.sine(3.5 * voice.pitch());
            voice.node("filter").with("input", back.close(voice.sine(voice.pitch()).phase(bend)));
            voice.node("saw").remove();
        });
        Ok(())
    })?)
}

/// Goes back by handing over the whole first patch, whose nodes are matched with those that are playing.
pub fn restore(audio: &mut Audio) -> Result<()> {
    Ok(audio.replace(patch())?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::Key;

    #[test]
    fn ten_keys_at_once_do_not_clip_in_either_wiring() -> Result<()> {
        for (rewired, lowest) in [(false, 0), (false, 7), (true, 0), (true, 7)] {
            let (mut audio, mut engine) = Audio::detached(patch(), 48_000)?;
            if rewired {
                rewire(&mut audio)?;
            }
            for key in Key::all().skip(lowest).take(10) {
                audio.note_on(LEAD, key.note(), 1.0)?;
            }
            let peak = engine.render(5 * 48_000).iter().fold(0.0, |peak, sample| sample.abs().max(peak));
            assert!((0.2..0.9).contains(&peak), "the peak is {peak}");
        }
        Ok(())
    }
}
