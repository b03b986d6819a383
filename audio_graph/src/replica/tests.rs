use std::collections::VecDeque;
use std::time::Duration;

use super::{Follower, Leader, QUANTUM};
use crate::nodes::{Reverb, Sample, Wavetable};
use crate::{Audio, Beats, Engine, Files, NodeTypes, Note, Patch, Result, Sound, When};

const RATE: u32 = 48_000;

/// A leader and a follower with a slow line between them, beside a plain engine that is given the same.
struct Trio {
    games: [Audio; 2],
    plain: Engine,
    leader: Leader,
    follower: Follower,
    /// The frames at which the follower has taken batches, and the leader has not heard of it.
    confirmations: VecDeque<u64>,
    loudest: f32,
}

impl Trio {
    fn new(patch: impl Fn() -> Result<Patch>) -> Result<Self> {
        let ((one, plain), (other, engine)) =
            (Audio::detached(patch()?, RATE)?, Audio::detached(patch()?, RATE)?);
        let (leader, follower) = (Leader::new(engine), Follower::default());
        Ok(Self {
            games: [one, other],
            plain,
            leader,
            follower,
            confirmations: VecDeque::new(),
            loudest: 0.0,
        })
    }

    fn both<T>(&mut self, act: impl Fn(&mut Audio) -> Result<T>) -> Result<[T; 2]> {
        Ok([act(&mut self.games[0])?, act(&mut self.games[1])?])
    }

    /// The leader hears from the follower only at the end, as after a stall.
    #[expect(unsafe_code, reason = "see the safety comment")]
    fn run(&mut self, quanta: usize) {
        if let Some(batch) = self.leader.take_batch() {
            self.confirmations.push_back(self.plain.frame());
            // SAFETY: it is the next batch of its own leader.
            unsafe { self.follower.receive(batch) }.unwrap();
        }
        assert_eq!(self.leader.obstacle, None);
        for _ in 0..quanta {
            let wanted = self.plain.render(QUANTUM);
            assert_eq!(self.follower.engine.as_mut().unwrap().render(QUANTUM), wanted);
            self.loudest = wanted.iter().fold(self.loudest, |most, sample| most.max(sample.abs()));
        }
        while let Some(frame) = self.confirmations.pop_front() {
            self.leader.catch_up(frame);
            self.leader.confirm();
        }
        self.leader.catch_up(self.plain.frame());
    }

    /// Whether it has made a sound since the last call.
    fn has_sounded(&mut self) -> bool {
        std::mem::take(&mut self.loudest) > 1e-3
    }
}

fn tone(frames: usize) -> Vec<f32> {
    (0..frames).map(|frame| (frame as f32 * 0.05).sin() / 2.0).collect()
}

fn instrument() -> Result<Patch> {
    let patch = Patch::new();
    let lead = patch.poly("lead", 8, |voice| voice.saw(voice.pitch()).lowpass(900.0, 2.0) * voice.gate());
    patch.output((patch.signal(lead) * patch.signal(patch.param("level", 0.2))).named("dry"));
    Ok(patch)
}

#[test]
fn each_node_type_that_a_file_can_name_sounds_the_same_in_a_follower() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    crate::save_wav(folder.path().join("a.wav"), &tone(2048), 1, RATE)?;
    std::fs::write(folder.path().join("voice.toml"), "kind = 'audio'\noutput = 'a'\nnodes.a.type = 'saw'")
        .unwrap();
    let (mut tried, mut unloaded) = (0, Vec::new());
    for listing in NodeTypes::new().catalog().types.iter().filter(|it| it.name != "subgraph") {
        let choices = [
            "",
            "input = 'in'",
            "path = 'a.wav'",
            "input = 'in', path = 'a.wav'",
            "steps = 'C4 E4'",
            "cycles = [0, 1, 0, -1]",
            "gate = 1",
            "voice = 'voice.toml'",
            "input = 'in', index = 0",
            "input = 'in', channels = 2",
            "inputs = ['in', 'in']",
            "a = 'in', b = 'in'",
            "input = 'in', other = 'in'",
            "input = 'in', scale = 'major'",
        ];
        let load = |keys: &str| {
            let text = format!(
                "kind = 'audio'\noutput = 'it'\nnodes.in.type = 'saw'\nnodes.it = {{ type = '{}', {keys} }}",
                listing.name
            );
            Patch::load(&Files::folder(folder.path()).with_draft("p.toml", &text), "p.toml")
        };
        match choices.iter().find_map(|keys| Trio::new(|| load(keys)).ok()) {
            Some(mut trio) => trio.run(20),
            None => unloaded.push(listing.name.clone()),
        }
        tried += 1;
    }
    assert!(tried > 40 && unloaded.iter().all(|name| name == "note"), "no keys were found for {unloaded:?}");
    Ok(())
}

#[test]
fn settings_that_only_code_can_give_reach_a_follower() -> Result<()> {
    let sound = Sound::from_samples(&tone(700), 1, 44_100)?;
    let table = Wavetable::new(&[tone(126)])?;
    let mut trio = Trio::new(|| {
        let patch = Patch::new();
        let sources =
            patch.add(Sample::new(&sound).looping()) + patch.add(table.clone()) + patch.wide_noise(2);
        let late = sources.limit(0.5).through(Reverb::sized(0.3)).delay_within(0.01, 0.005..=0.02);
        patch.output(late + sources.echo(0.01, 0.5, 0.5) * patch.clock(Beats(0.125)));
        Ok(patch)
    })?;
    trio.run(100);
    assert!(trio.has_sounded());
    Ok(())
}

#[test]
fn notes_edits_sounds_streams_and_nests_sound_the_same_and_the_leader_knows_of_them() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    crate::save_wav(folder.path().join("long.wav"), &tone(100_000), 1, RATE)?;
    let music = Sound::stream(&Files::folder(folder.path()), "long.wav")?;
    let (click, zap) = (
        Sound::from_samples(&tone(300), 1, 22_050)?,
        Sound::from_patch({
            let patch = Patch::new();
            patch.output(patch.sine(patch.param("pitch", 100.0)));
            patch
        })?,
    );
    let mut trio = Trio::new(instrument)?;
    let taps = trio.both(|audio| audio.tap("dry"))?;
    trio.both(|audio| audio.at(When::NextMultiple(0.05)).note_on("lead", Note::A4, 0.8))?;
    trio.run(30);
    assert!(trio.has_sounded());
    assert_eq!((trio.games[1].voices(), taps[1].level()), (1, taps[0].level()));

    trio.both(|audio| {
        audio.edit(|patch| {
            patch.node("dry").insert(|dry| dry.reverb(0.3));
            Ok(())
        })
    })?;
    trio.both(|audio| audio.set("level", 0.1))?;
    trio.run(30);
    trio.both(|audio| audio.replace(Patch::new()))?;
    trio.run(30);
    trio.has_sounded();

    let nests = trio.both(|audio| audio.nest(instrument()?))?;
    let mut playings = Vec::new();
    for (inner, nest) in &nests {
        nest.set_speed(0.7)?;
        inner.note_on("lead", Note::A4, 1.0)?;
        inner.play(zap.once().with("pitch", 700.0).gain(0.1))?;
        playings.push(inner.play(music.once().fade_in(Duration::from_millis(5)))?);
    }
    trio.run(40);
    for playing in &playings {
        playing.seek(Duration::from_secs(2))?;
        playing.queue(&music)?;
    }
    trio.both(|audio| audio.play(click.once().speed(1.5).pan(0.5)))?;
    trio.run(100);
    assert!(trio.has_sounded());
    assert_eq!(playings[0].time(), playings[1].time());

    drop(nests);
    trio.run(10);
    trio.has_sounded();
    trio.both(|audio| Ok(audio.take_faults()))?;
    trio.run(10);
    assert!(!trio.has_sounded());
    Ok(())
}

#[test]
fn the_leader_takes_over_at_a_closure_with_its_notes_still_held() -> Result<()> {
    let mut trio = Trio::new(instrument)?;
    trio.both(|audio| audio.note_on("lead", Note::A4, 0.8))?;
    trio.run(10);
    trio.both(|audio| {
        audio.edit(|patch| {
            patch.node("dry").insert(|dry| dry.map(|sample| -sample));
            Ok(())
        })
    })?;
    assert_eq!(trio.leader.take_batch(), None);
    assert!(trio.leader.obstacle.unwrap().contains("Map<"));
    trio.leader.pass_on();
    let wanted = trio.plain.render(20 * QUANTUM);
    assert!(wanted.iter().any(|sample| sample.abs() > 0.01));
    assert_eq!(trio.leader.engine.render(20 * QUANTUM), wanted);
    Ok(())
}
