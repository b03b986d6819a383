use patchlight_audio::*;
use patchlight_files::Files;

use crate::listen::*;

/// Loads the first file. Each gets its `kind` as an extra first line.
pub fn load(files: &[(&str, &str)]) -> Result<Patch> {
    let texts = files.iter().map(|(name, text)| (*name, format!("kind = 'audio'\n{text}")));
    Patch::load(&Files::embedded(texts), files[0].0)
}

const VOICE: &str = "output = 'out'
inputs = { cutoff = {}, q = 2 }
params.level = 0.5
nodes.key.type = 'note'
nodes.osc = { type = 'Saw', freq = 'key.pitch' }
nodes.filter = { type = 'lowpass', input = 'osc', cutoff = 'cutoff', q = 'q' }
nodes.out = { type = 'gain', input = 'filter', gain = 'level' }";

#[test]
fn a_file_says_what_code_says() {
    let main = "output = 'lead'
        nodes.lfo = { type = 'sine', freq = 3 }
        nodes.depth = { type = 'gain', input = 'lfo', gain = 500 }
        nodes.lead = { type = 'poly', voice = 'voice.toml', voices = 2, inputs = { cutoff = ['depth', 900] } }";
    let from_code = patch(|patch| {
        let (cutoff, level) = (patch.sine(3.0) * 500.0 + 900.0, patch.param("level", 0.5));
        patch.signal(patch.poly("lead", 2, |voice| voice.saw(voice.pitch()).lowpass(cutoff, 2.0) * level))
    });
    let from_file = load(&[("main.toml", main), ("voice.toml", VOICE)]).unwrap();
    let [from_file, from_code] = [(from_file, "lead/level"), (from_code, "level")].map(|(patch, level)| {
        let (audio, mut engine) = Audio::detached(patch, 44_100).unwrap();
        audio.note_on("lead", Note::A2, 1.0).unwrap();
        audio.set(level, 0.9).unwrap();
        engine.render(3000)
    });
    assert!(peak(&from_file) > 0.5 && from_file == from_code);
}

#[test]
fn subgraphs_delayed_edges_and_shared_values_work_in_a_patch_file() {
    let main = "output = 'hit'
        nodes.hit.type = 'impulse'
        nodes.other.type = 'impulse'
        nodes.echo = { type = 'subgraph', path = 'decay.toml', inputs.source = 'other', params.keep = 0.25, onto = 'hit' }";
    let decay = "output = 'loop'\ninputs.source = {}\nparams.keep = 0.5
        nodes.loop = { type = 'gain', input = ['source', { previous = 'loop' }], gain = 'keep' }";
    let (_, mut engine) =
        Audio::detached(load(&[("main.toml", main), ("decay.toml", decay)]).unwrap(), RATE).unwrap();
    assert_eq!(engine.render(3), [1.25, 0.0625, 0.015_625]);
}

#[test]
fn mistakes_have_their_place() {
    let refusal = |files: &[(&str, &str)]| {
        load(files).and_then(|patch| Audio::detached(patch, RATE)).unwrap_err().to_string()
    };
    let poly =
        |rest: &str| format!("output = 'lead'\n[nodes.lead]\ntype = 'poly'\nvoice = 'voice.toml'\n{rest}");
    assert_mentions(&refusal(&[("a.toml", &poly("")), ("voice.toml", VOICE)]), &["a.toml:3:", "cutoff"]);
    assert_mentions(
        &refusal(&[("a.toml", &poly("inputs.cutof = 1")), ("voice.toml", VOICE)]),
        &["a.toml:6:", "`cutoff`"],
    );
    assert_mentions(&refusal(&[("a.toml", &poly("voices = 0")), ("voice.toml", VOICE)]), &["a.toml:6:10"]);
    assert_mentions(&refusal(&[("voice.toml", &poly(""))]), &["voice.toml:5:", "includes itself"]);
    assert_mentions(
        &refusal(&[("a.toml", "output = 'key'\nnodes.key.type = 'note'")]),
        &["a.toml:3:", "only in a voice"],
    );
}

#[test]
fn a_sound_is_measured_to_its_end() {
    let length = |describe: fn(&Patch) -> Signal<'_>| start(describe).1.run_to_end();
    assert!((47_900..=48_000).contains(&length(|patch| patch.sine(440.0) * patch.hit(0.5, 0.5)).unwrap()));
    assert_eq!(length(|patch| patch.signal(0.1)), None);
}

#[test]
fn an_inlet_takes_numbers_with_units() {
    let file = |input: &str| {
        load(&[("a.toml", &format!("output = 'a'\nnodes.a = {{ type = 'mix', input = {input} }}"))])
    };
    for (input, wanted) in [
        ("{ db = -20 }", 0.1),
        ("{ note = 'A2' }", 110.0),
        ("{ note = 81 }", 880.0),
        ("{ semitones = -24 }", 0.25),
        ("[{ beats = 3 }, 1]", 3.0),
    ] {
        let (audio, mut engine) = Audio::detached(file(input).unwrap(), RATE).unwrap();
        audio.set_tempo(90.0).unwrap();
        assert_follows(&engine.render(2000)[1999..], 1e-6, |_| wanted);
    }
    for (input, words) in [
        ("{ dB = 1 }", "`db`"),
        ("{ note = 'H2' }", "`H2`"),
        ("{ db = 1, beats = 1 }", "alone"),
        ("{ db = 1e9 }", "large"),
    ] {
        assert_mentions(&file(input).unwrap_err().to_string(), &["a.toml:3:", words]);
    }
}

#[test]
fn a_type_of_ones_own_may_declare_its_keys_or_only_ask_for_them() {
    let plain = Listing::of(nodes::Delay::default(), "a long delay").named("canyon");
    let longest = Key::new("longest", KeyKind::Number(1.0..=60.0), "its longest time").default(10);
    let asking = NodeTypes::new().with(plain.clone(), |keys| {
        Ok(nodes::Delay::within(0.0..=keys.number("longest", 1.0..=60.0, 10.0)?))
    });
    let declaring = NodeTypes::new().with(plain.key(longest), |keys| {
        Ok(nodes::Delay::within(0.0..=keys.value("longest")?.number()? as f32))
    });
    for types in [asking, declaring] {
        let load = |keys: &str| {
            let text =
                format!("kind = 'audio'\noutput = 'a'\nnodes.a = {{ type = 'canyon', input = 1, {keys} }}");
            let patch = Patch::load_with(&Files::embedded([("a.toml", text)]), "a.toml", &types);
            patch.map(drop).map_err(|error| error.to_string())
        };
        assert_eq!((load("longest = 20"), load("time = 3")), (Ok(()), Ok(())));
        assert!(load("longest = 70").unwrap_err().ends_with("`longest` is from 1 to 60, not 70"));
        assert!(load("longets = 20").unwrap_err().ends_with("did you mean `longest`?"));
    }
}
