//! The sound follows its frame.

use patchlight_audio::{Audio, Note, Patch};
use patchlight_render::{Canvas, Files, Frame, Subframe};
use patchlight_show::*;

use crate::rig::*;

/// It plays its parameter `height`.
fn steady() -> Patch {
    let patch = Patch::new();
    patch.output(patch.param("height", 1.0));
    patch
}

#[test]
fn one_parameter_feeds_both_sides_from_the_first_sample() {
    let mut frame = showing("energy");
    frame.param("energy", 0.25);
    frame.add(PatchNode::from_patch("song", steady()).param_from("height", "energy"));
    let mut rig = Rig::new(frame);
    assert_eq!(rig.readings(1), [0.25]);
    assert_eq!(rig.tape, [0.25; SPAN]);

    rig.frame.set("energy", 0.5).unwrap();
    assert_eq!(rig.readings(2), [0.5; 2]);
    assert_eq!(rig.tape.last(), Some(&0.5));
    assert!(rig.tape.array_windows().all(|[a, b]| (b - a).abs() < 1e-3), "it glides");
}

#[test]
fn patches_are_summed_also_from_subframes_and_one_that_is_switched_off_fades_out() {
    let mut inner = Frame::new();
    inner.input_or("amount", 0.125);
    inner.add(PatchNode::from_patch("bed", steady()).param_from("height", "amount"));
    let mut frame = showing("meter");
    frame.add(Subframe::new("part", inner));
    frame.add(PatchNode::from_patch("song", steady()).param("height", 0.5));
    frame.add(Level::new("meter", "song"));
    let mut rig = Rig::new(frame);
    assert_eq!((rig.readings(1)[0], rig.tape[0]), (0.5, 0.625));

    rig.frame.set_enabled("song", false).unwrap();
    assert_eq!((rig.readings(2)[1], rig.tape[3 * SPAN - 1]), (0.0, 0.125));
    rig.frame.set_enabled("song", true).unwrap();
    rig.frame.set_enabled("part", false).unwrap();
    assert_eq!((rig.readings(2)[1], rig.tape[5 * SPAN - 1]), (0.5, 0.5));
    assert!(rig.tape.array_windows().all(|[a, b]| (b - a).abs() < 0.01), "a click");
}

#[test]
fn edits_of_the_picture_and_mistakes_in_it_leave_every_sample_alone() {
    let mut rig = Rig::numbers(tone(440.0, 0.5), Level::new("meter", "song"));
    rig.readings(1);
    rig.frame.add(Canvas::new("more"));
    rig.readings(1);
    rig.frame.output("nowhere");
    rig.soundtrack.follow(&mut rig.frame).unwrap();
    rig.frame.output("shown");
    assert_near(&rig.readings(1), &[0.5]);
    assert_eq!(rig.tape, Audio::detached(tone(440.0, 0.5), RATE).unwrap().1.render(3 * SPAN));
}

#[test]
fn a_nested_soundtrack_takes_notes_by_name_and_ends_when_it_is_dropped() {
    let patch = Patch::new();
    patch.output(patch.poly("lead", 1, |voice| voice.gate() * 0.5));
    let mut frame = Frame::new();
    frame.add(PatchNode::from_patch("song", patch));
    let (outer, mut engine) = Audio::detached(Patch::new(), RATE).unwrap();
    let mut soundtrack = Soundtrack::new(&outer);
    assert!(soundtrack.audio().is_none());
    soundtrack.follow(&mut frame).unwrap();
    soundtrack.audio().unwrap().note_on("song/lead", Note::A4, 1.0).unwrap();
    assert_eq!(engine.render(SPAN), [0.5; SPAN]);
    drop(soundtrack);
    assert_eq!(engine.render(SPAN)[SPAN - 1], 0.0);
}

#[test]
fn a_patch_follows_only_parameters_of_one_number() {
    for source in ["tint", "meter"] {
        let mut frame = Frame::new();
        frame.param("tint", [1.0, 0.0]);
        frame.add(PatchNode::from_patch("drums", Patch::new()));
        frame.add(Level::new("meter", "drums"));
        frame.add(PatchNode::from_patch("song", steady()).param_from("height", source));
        let error = frame.check().unwrap_err().to_string();
        assert!(error.contains(&format!("its `params.height` follows `{source}`")), "{error}");
    }
}

#[test]
fn a_parameter_of_a_subframe_reaches_into_a_voice_and_has_its_own_name_in_the_sound() {
    let voice = "kind = 'audio'\noutput = 'height'\nparams.height = 1";
    let song =
        "kind = 'audio'\noutput = 'lead'\nnodes.lead = { type = 'poly', voice = 'voice.toml', gate = 1 }";
    let mut inner = Frame::with_files(&Files::embedded([("voice.toml", voice), ("song.toml", song)]));
    inner.param("amount", 0.25);
    inner.add(PatchNode::new("song", "song.toml").param_from("lead/height", "amount"));
    let mut frame = showing("unused");
    frame.param("unused", 0.0);
    frame.add(Subframe::new("part", inner));
    let mut rig = Rig::new(frame);
    rig.readings(1);
    assert_eq!(rig.tape.last(), Some(&0.25));
    rig.soundtrack.audio().unwrap().set("part/amount", 0.5).unwrap();
    rig.readings(5);
    assert_eq!((rig.tape.last(), rig.frame.value("part/amount")), (Some(&0.5), Some(0.5.into())));
    let plan = plan(&mut rig.frame).unwrap();
    let lead = plan.steps().find(|step| step.node().name() == Some("part/song/lead")).unwrap();
    assert!(lead.reads().any(|read| read.value().step().node().name() == Some("part/amount")));
}

#[test]
fn meters_work_in_an_earlier_clone_of_the_frame() {
    let mut frame = showing("meter");
    frame.add(PatchNode::from_patch("song", steady()));
    frame.add(Level::new("meter", "song"));
    frame.check().unwrap();
    let mut rig = Rig::new(frame.clone());
    rig.readings(1);
    rig.frame = frame;
    assert_eq!(rig.readings(1), [1.0]);
}
