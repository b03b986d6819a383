use patchlight::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Outcome, any};

struct MyGame {
    jumps: u32,
    hits: u32,
}

pub fn readme() -> Outcome {
    include!(page!("readme"))
}

pub fn app() -> Outcome {
    given! { app: App<MyGame>; }
    include!(page!("app"))
}

pub fn assets() -> Outcome {
    use patchlight::assets::*;
    use patchlight::render::CanvasMaterial;

    #[derive(Clone, Default, Deserialize)]
    struct Enemy;
    #[derive(Deserialize)]
    struct Plan {
        tiles: String,
    }
    struct Level {
        tile_size: Vec2,
        tiles: Asset<Texture>,
        plan: Plan,
    }
    given! {
        cx: &mut Context; assets: &mut Assets; at: Vec2;
        map: Vec<u8>; find_route: fn(&[u8]) -> Vec<Vec2>; path: Vec<Vec2>;
    }
    include!(page!("assets"))
}

pub fn config() -> Outcome {
    use patchlight::{Config, Logs};

    #[derive(Default, Serialize, Deserialize)]
    struct Options {
        subtitles: bool,
    }
    given! { cx: &mut Context; config: Config; game: MyGame; }
    include!(page!("config"))
}

pub fn graph() -> Outcome {
    use patchlight::graph::{Error, Graph, Node, NodeType, Request};

    given! { graph: Graph<i32>; sum: NodeType; }
    include!(page!("graph"))
}

pub fn input() -> Outcome {
    use patchlight::input::{Devices, Event};

    given! {
        input: Input; config: std::path::PathBuf; position: Vec2; speed: f32; on_ground: bool;
        devices: Devices; contexts: Vec<Input>; tick_ends: Vec<Duration>; now: Duration;
        events_before: fn(Duration) -> Vec<Event>; the_rest: Vec<Event>;
    }
    include!(page!("input"))
}

pub fn layers() -> Outcome {
    struct Pause;
    struct Hud;
    struct World;
    struct Hit {
        damage: u32,
    }
    impl Layer<MyGame> for Hud {}
    impl Layer<MyGame> for World {}
    impl World {
        fn generate(_: &Job) -> Result<Self> {
            any()
        }
    }
    impl Hud {
        fn on_hit(&mut self, _: &Hit, _: &mut Context<MyGame>) -> Result<()> {
            any()
        }
    }
    given! { cx: &mut Context<MyGame>; tiles: Asset<Texture>; }
    include!(page!("layers"))
}

pub fn ui() -> Outcome {
    given! { cx: &mut Context; test: Headless; }
    include!(page!("ui"))
}

pub fn ui_text() -> Outcome {
    given! { ui: &mut Ui; files: Files; title, name, notes, password, draft: String; chat: Vec<String>; }
    include!(page!("ui_text"))
}

pub fn files() -> Outcome {
    include!(page!("files"))
}
