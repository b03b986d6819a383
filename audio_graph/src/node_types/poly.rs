//! The node types that the engine itself provides: `poly`, `note`, `bus` and `beat_length`.

use patchlight_files::{Result, suggestion};
use patchlight_graph::{Key, KeyKind, Loading, Node, Recipe};

use super::{NodeTypes, plug_in};
use crate::patch::{IMPORT_MARK, instrument_node};
use crate::unit::{Instrument, POLY_INLETS, Unit, types};
use crate::{Inlet, Spec, Voicing};

fn modes(voices: usize) -> [(&'static str, Voicing); 3] {
    [("poly", Voicing::Poly(voices)), ("mono", Voicing::Mono), ("legato", Voicing::Legato)]
}

pub(super) fn register(node_types: &mut NodeTypes) {
    let (registry, voices) = (&mut node_types.registry, KeyKind::Whole(1..=Voicing::LIMIT as i64));
    let poly = Spec::new("poly")
        .inlets(POLY_INLETS)
        .describe("an instrument: the sum of its voices")
        .explain(&[
            ("gate", 0.0..=1.0, "plays a note while it is above zero"),
            ("pitch", 20.0..=2000.0, "that note's pitch"),
            ("velocity", 0.0..=1.0, "that note's velocity"),
        ])
        .key(Key::new("voice", KeyKind::Path, "the patch file that describes one voice").required())
        .key(Key::new("voices", voices, "how many notes can sound at once").default(16))
        .key(Key::new("mode", KeyKind::choice(&modes(1)), "how notes share the voices").default("poly"))
        .key(Key::new(
            "inputs",
            KeyKind::map(KeyKind::Feed),
            "feeds the voice file's `[inputs]`, for all voices",
        ));
    registry.add(Recipe::new(poly, instrument).includes("voice"));

    let note = Spec::new("note").outlets(&["pitch", "gate", "velocity"]);
    let note =
        note.describe("inside a voice: the pitch in Hz, the gate as 1 or 0, and the velocity from 0 to 1");
    registry.add(Recipe::new(note, |_| Ok(Node::new(&types::NOTE, Unit::Note))));

    let bus = Spec::new("bus").inlets([Inlet::sound("input").optional()]);
    let bus =
        bus.describe("the sum of its input and of the sounds that the game plays on it; at least stereo");
    registry.add(Recipe::new(bus, |_| Ok(Node::new(&types::BUS, Unit::Bus))));

    let beat = Spec::new("beat_length").describe("the seconds in a beat, at the engine's tempo");
    registry.add(Recipe::new(beat, |_| Ok(Node::new(&types::BEAT_LENGTH, Unit::BeatLength))));
}

fn instrument(keys: &mut Loading<'_, Unit>) -> Result<Node<Unit>> {
    let voices = keys.value("voices")?.number()? as usize;
    let voicing = keys.value("mode")?.choice(&modes(voices))?;
    let part = keys.included("voice")?;
    let relays = part.inputs().to_vec();
    let mut voice = plug_in(part)?;

    let mut imports = Vec::new();
    for entry in keys.section("inputs")? {
        let Some(relay) = voice.graph.named(&entry.key).filter(|node| relays.contains(node)) else {
            let hint = suggestion(
                &entry.key,
                relays.iter().filter_map(|&relay| voice.graph.node(relay).ok()?.name()),
            );
            return Err(entry.location.error(format!("the voice has no input `{}`{hint}", entry.key)));
        };
        let name = format!("{IMPORT_MARK}{}", entry.key);
        let import = voice.graph.add(Node::new(&types::import(1), Unit::Import).named(&name))?;
        voice.graph.disconnect_all(relay)?;
        voice.graph.connect(import, relay)?;
        keys.wire(&name, &entry.value);
        imports.push(name);
    }
    for relay in relays {
        if voice.graph.edges_into(relay)?.is_empty() {
            let input = voice.graph.node(relay)?.name().unwrap_or_default();
            return Err(keys
                .location()
                .error(format!("`{}` needs `inputs = {{ {input} = ... }}`", keys.name())));
        }
    }
    let imports: Vec<&str> = imports.iter().map(String::as_str).collect();
    instrument_node(Instrument { voicing, voice }, &imports)
        .map_err(|error| keys.location().error(error.to_string()))
}
