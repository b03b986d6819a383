//! The meshes that need no file. Each is centred on the origin, and one whose size is not finite is empty.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::geometry::check;
use super::{Mesh, Vertex};

/// Steps around the y axis.
const SIDES: u32 = 48;
/// Steps along a curved outline.
const RINGS: u32 = 24;

impl Mesh {
    /// A cube, with the whole of a map on each face.
    pub fn cube(side: f32) -> Self {
        Self::cuboid(Vec3::splat(side))
    }

    /// A box.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        let (size, mut sheets) = (size.into().abs(), Sheets::default());
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
            let down = if normal.y == 0.0 { Vec3::NEG_Y } else { normal.y * Vec3::Z };
            let right = normal.cross(down);
            sheets.add(1, 1, |uv| {
                let corner = normal / 2.0 + (uv.x - 0.5) * right + (uv.y - 0.5) * down;
                Vertex::new(size * corner).normal(normal).uv(uv)
            });
        }
        sheets.finish()
    }

    /// A floor that faces up, `width` along x and `depth` along z.
    pub fn plane(width: f32, depth: f32) -> Self {
        let (size, mut sheets) = (vec3(width, 0.0, depth).abs(), Sheets::default());
        sheets.add(1, 1, |uv| Vertex::new(size * vec3(uv.x - 0.5, 0.0, uv.y - 0.5)).normal(Vec3::Y).uv(uv));
        sheets.finish()
    }

    /// A ball, mapped like a globe.
    pub fn sphere(radius: f32) -> Self {
        let mut sheets = Sheets::default();
        sheets.turn(RINGS, |v| {
            let normal = vec2((PI * v).sin().max(0.0), (PI * v).cos());
            (radius.abs() * normal, normal)
        });
        sheets.finish()
    }

    /// An upright cylinder with closed ends.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        taper(radius.abs(), radius.abs(), height.abs())
    }

    /// A cone that points up.
    pub fn cone(radius: f32, height: f32) -> Self {
        taper(0.0, radius.abs(), height.abs())
    }

    /// A ring that lies flat. `radius` reaches to the middle of the tube, and `tube` is the tube's own radius.
    pub fn torus(radius: f32, tube: f32) -> Self {
        let mut sheets = Sheets::default();
        sheets.turn(RINGS, |v| {
            let normal = vec2((TAU * v).sin(), (TAU * v).cos());
            (vec2(radius.abs(), 0.0) + tube.abs() * normal, normal)
        });
        sheets.finish()
    }
}

fn taper(top: f32, bottom: f32, height: f32) -> Mesh {
    let (top, bottom) = (vec2(top, height / 2.0), vec2(bottom, -height / 2.0));
    let mut sheets = Sheets::default();
    for &[from, to] in [top.with_x(0.0), top, bottom, bottom.with_x(0.0)].array_windows() {
        if from != to {
            sheets.turn(1, |v| (from.lerp(to, v), (to - from).perp()));
        }
    }
    sheets.finish()
}

/// Grids of vertices, on whose fronts u runs right and v runs down.
#[derive(Default)]
struct Sheets {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Sheets {
    fn add(&mut self, columns: u32, rows: u32, vertex: impl Fn(Vec2) -> Vertex) {
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            let place = |column| vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            self.vertices.extend((0..=columns).map(place).map(&vertex));
        }
        for top in (0..rows).flat_map(|row| (0..columns).map(move |x| first + row * (columns + 1) + x)) {
            let bottom = top + columns + 1;
            for corners in [[top, bottom, top + 1], [top + 1, bottom, bottom + 1]] {
                let [a, b, c] = corners.map(|index| self.vertices[index as usize].position);
                if a != b && b != c && c != a {
                    self.indices.extend(corners);
                }
            }
        }
    }

    /// Sweeps an outline, given from the top down as points and normals, around the y axis.
    fn turn(&mut self, rows: u32, outline: impl Fn(f32) -> (Vec2, Vec2)) {
        self.add(SIDES, rows, |uv| {
            // The last column lands exactly on the first, so that the seam has no crack.
            let ((point, normal), (sin, cos)) = (outline(uv.y), (TAU * uv.x.fract()).sin_cos());
            let sweep = |flat: Vec2| vec3(-flat.x * sin, flat.y, -flat.x * cos);
            Vertex::new(sweep(point)).normal(sweep(normal)).uv(uv)
        });
    }

    fn finish(self) -> Mesh {
        let Self { vertices, indices } =
            if check(&self.vertices, &self.indices).is_ok() { self } else { Self::default() };
        Mesh::complete(vertices, indices, 0)
    }
}
