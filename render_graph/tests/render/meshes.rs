//! Lit meshes, held to a ray tracer's geometry and to the formulas of glTF.

mod depth;
mod lighting;
mod materials;
mod model_files;
mod model_limits;
mod models;
mod picking;
mod screens;
mod shadows;
mod work;

use patchlight_render::glam::{Vec2, Vec3, Vec4, vec2};
use patchlight_render::*;

/// The pixels on each side of the picture.
const SIDE: u32 = 64;

/// A scene with no light, and a view of it.
struct Studio {
    frame: Frame,
    renderer: Renderer,
    scene: Handle<Scene3d>,
    view: Handle<SceneView>,
}

impl Studio {
    fn new(camera: Camera3d) -> Self {
        Self::with(SceneView::new("view", "scene").camera(camera))
    }

    /// Sees the square from -1 to 1 in x and y.
    fn flat() -> Self {
        Self::new(Camera3d::orthographic(2.0))
    }

    fn with(view: SceneView) -> Self {
        let mut frame = Frame::new();
        let scene = frame.add(Scene3d::new("scene").ambient(Color::BLACK, Color::BLACK));
        let view = frame.add(view);
        frame.output("view");
        Self { frame, renderer: crate::scene::renderer(SIDE, SIDE), scene, view }
    }

    fn scene(&mut self) -> &mut Scene3d {
        &mut self.frame[self.scene]
    }

    fn draw(&mut self) -> Result<DrawStatus> {
        self.renderer.draw(&mut self.frame, 0.0)
    }

    fn shoot(&mut self, target: &str) -> Pixels {
        assert_eq!(self.draw(), Ok(DrawStatus::Drawn));
        self.renderer.read_pixels(target).expect("the target was drawn")
    }

    /// The passes and the draw calls of one frame.
    fn cost(&mut self) -> (u64, u64) {
        let before = self.renderer.stats();
        assert_eq!(self.draw(), Ok(DrawStatus::Drawn));
        let after = self.renderer.stats();
        (after.passes - before.passes, after.draws - before.draws)
    }
}

/// A square from -1 to 1 that faces +z, with the maps upright on it.
fn card() -> Mesh {
    let corners = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)];
    let vertices = corners.map(|uv| Vertex::new([2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0]).uv(uv));
    Mesh::new(vertices, [0, 1, 2, 0, 2, 3]).expect("the indices are in range")
}

/// The middle of each pixel, with its value.
fn each(pixels: &Pixels) -> impl Iterator<Item = (Vec2, Vec4)> {
    let width = pixels.size().x as usize;
    let middle = move |index: usize| vec2((index % width) as f32, (index / width) as f32) + 0.5;
    pixels.values().iter().enumerate().map(move |(index, &value)| (middle(index), value))
}

/// How far along a ray it meets the ball of radius 1 around the origin, in lengths of `direction`.
fn ball_distance(origin: Vec3, direction: Vec3) -> Option<f32> {
    let (a, b, c) = (direction.length_squared(), origin.dot(direction), origin.length_squared() - 1.0);
    Some((-b - (b * b - a * c).sqrt()) / a).filter(|&distance| distance > 0.0)
}

#[track_caller]
fn assert_color(pixels: &Pixels, x: u32, y: u32, want: [f32; 4]) {
    let got = pixels.get(x, y).expect("the pixel lies inside");
    assert!(got.abs_diff_eq(want.into(), 0.01), "at {x},{y}: got {got}, and wanted {want:?}");
}
