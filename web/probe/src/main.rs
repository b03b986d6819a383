//! A game that logs what it gets from a browser. Its first argument says which part a test wants.

mod controls;
mod failing;
mod graph;
mod kit;
mod sound;
mod storage;
mod timing;
#[path = "../../../benchmarks/src/works.rs"]
mod works;

use patchlight::prelude::*;

fn main() -> Result<()> {
    let arguments = patchlight::arguments();
    let app = App::new("Probe", ()).size(160, 90);
    match arguments.first().and_then(|part| part.to_str()).unwrap_or_default() {
        "controls" => app.layer("controls", controls::Controls::default()),
        "failing" => app.layer("failing", failing::update),
        "graph" => app.layer("graph", graph::Graph::new()?),
        "kit" => app.layer("kit", kit::Kit),
        "sound" => app.patch(sound::patch()).layer("sound", sound::Tones),
        "storage" => app.layer("storage", storage::Storage),
        "sprites" => app.layer("sprites", timing::sprites()?),
        "voices" => app.layer("voices", timing::Voices),
        other => return Err(Error::game(format!("there is no part `{other}`"))),
    }
    .run()
}
