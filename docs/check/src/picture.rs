use patchlight::render::glam::*;
use patchlight::render::*;

use crate::{Outcome, any};

pub fn canvas() -> Outcome {
    struct Map {
        version: u64,
    }
    impl Map {
        fn draw(&self, _: &mut Canvas) {}
    }
    given! {
        frame: Frame; canvas: &mut Canvas; files: Files; map: Map; player: String;
        ship, tree, noise, wall, wall_normals: Texture;
        at, corner, size, window, ada, bjorn, place, pointer: Vec2;
        top, bottom, red, white, gold: Color;
    }
    include!(page!("canvas"))
}

pub fn effects() -> Outcome {
    given! { frame: Frame; }
    include!(page!("effects"))
}

pub fn meshes() -> Outcome {
    given! { frame: Frame; scene: Handle<Scene3d>; view: Handle<SceneView>; pointer, window_size: Vec2; }
    include!(page!("meshes"))
}

pub fn render() -> Outcome {
    given! { frame: Frame; renderer: Renderer; }
    include!(page!("render"))
}

pub fn shaders() -> Outcome {
    struct Lamp {
        radius: f32,
        at: Vec2,
        color: Color,
    }
    given! { frame: Frame; lamps: Vec<Lamp>; }
    include!(page!("shaders"))
}

pub fn graph_files() -> Outcome {
    include!(page!("graph_files"))
}

pub fn inspector() -> Outcome {
    use patchlight::graph::editor::*;
    given! { frame: Frame; audio: patchlight::audio::Audio; }
    include!(page!("inspector"))
}
