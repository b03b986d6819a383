//! The node types that the engine itself provides: `poly`, `note`, `bus` and `beat_length`.

use patchlight_files::{Result, suggestion};
use patchlight_graph::{Loading, Node, Recipe};

use super::{Listing, NodeTypes, plug_in};
use crate::patch::{IMPORT_MARK, instrument_node};
use crate::unit::{Instrument, POLY_INLETS, Unit, types};
use crate::{Inlet, Spec, Voicing};

pub(super) fn register(node_types: &mut NodeTypes) {
    let poly = Listing::new(Spec::new("poly").inlets(POLY_INLETS), "an instrument: the sum of its voices")
        .key("voice", "the path of the patch file that describes one voice; required")
        .key("voices", "how many notes can sound at once; default 16")
        .key("mode", "poly, mono or legato; default poly")
        .key("inputs", "a table that feeds the voice file's [inputs], shared by all voices");
    node_types.add_recipe(poly, Recipe::new("poly", instrument).includes("voice"));

    let note = Spec::new("note").outlets(&["pitch", "gate", "velocity"]);
    let note = Listing::new(
        note,
        "inside a voice: the pitch in Hz, the gate as 1 or 0, and the velocity from 0 to 1",
    );
    node_types.add_recipe(note, Recipe::new("note", |_| Ok(Node::new(&types::NOTE, Unit::Note))));

    let bus = Spec::new("bus").inlets([Inlet::sound("input").optional()]);
    let bus = Listing::new(
        bus,
        "the sum of its input and of the sounds that the game plays on it; at least stereo",
    );
    node_types.add_recipe(bus, Recipe::new("bus", |_| Ok(Node::new(&types::BUS, Unit::Bus))));

    let beat = Listing::new(Spec::new("beat_length"), "the seconds in a beat, at the engine's tempo");
    node_types.add_recipe(
        beat,
        Recipe::new("beat_length", |_| Ok(Node::new(&types::BEAT_LENGTH, Unit::BeatLength))),
    );
}

fn instrument(keys: &mut Loading<'_, Unit>) -> Result<Node<Unit>> {
    let voices = keys.get("voices").map_or(Ok(16), |voices| voices.whole(1..=Voicing::LIMIT as i64))?;
    let modes =
        [("poly", Voicing::Poly(voices as usize)), ("mono", Voicing::Mono), ("legato", Voicing::Legato)];
    let voicing = keys.get("mode").map_or(Ok(modes[0].1), |mode| mode.choice(&modes))?;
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
