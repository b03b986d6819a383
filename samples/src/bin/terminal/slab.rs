//! A box with rounded edges, which catch the light as sharp ones cannot.

use std::f32::consts::FRAC_PI_2;

use patchlight::render::glam::{Vec3, vec3};
use patchlight::render::{Mesh, Result, Vertex};

const STEPS: u32 = 4;

/// A ball, cut into eighths that are pulled apart to the corners.
pub fn slab(size: impl Into<Vec3>, radius: f32) -> Result<Mesh> {
    let inner = size.into() / 2.0 - radius;
    // Each angle comes with the middle of its quarter turn, which says which way it is pulled.
    let quarter = |index: u32| {
        let angle = move |part: f32| (index as f32 + part) * FRAC_PI_2;
        (0..=STEPS).map(move |step| (angle(step as f32 / STEPS as f32), angle(0.5)))
    };
    let way = |down: f32, around: f32| vec3(down.sin() * around.sin(), down.cos(), down.sin() * around.cos());
    let columns = Vec::from_iter((0..4).flat_map(quarter).chain(quarter(0).take(1)));

    let mut vertices = vec![Vertex::new((inner.y + radius) * Vec3::Y).normal(Vec3::Y); columns.len()];
    for (down, half) in (0..2).flat_map(quarter) {
        vertices.extend(columns.iter().map(|&(around, side)| {
            let normal = way(down, around);
            Vertex::new(inner * way(half, side).signum() + radius * normal).normal(normal)
        }));
    }
    vertices.extend(vec![Vertex::new((inner.y + radius) * -Vec3::Y).normal(-Vec3::Y); columns.len()]);

    let width = columns.len() as u32;
    let cells = (0..vertices.len() as u32 - width).filter(|corner| corner % width + 1 < width);
    let indices = cells.flat_map(|corner| [0, width, width + 1, 0, width + 1, 1].map(|step| corner + step));
    Mesh::new(vertices, Vec::from_iter(indices))
}
