//! Triangles, checked and completed.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::Bounds;
use super::material::straight;
use crate::renderable::fresh_stamp;
use crate::{Color, Error, Result};

/// A corner of a [`Mesh`]. Only its position is needed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub(super) position: Vec3,
    /// Zero until it is known, as is the tangent.
    pub(super) normal: Vec3,
    /// Only glTF fills the second set.
    pub(super) uvs: [Vec2; 2],
    pub(super) tangent: [f32; 4],
    /// With straight alpha.
    pub(super) color: [f32; 4],
}

/// A vertex as the GPU reads it.
pub(super) type PackedVertex = [f32; 18];

impl Vertex {
    pub(super) fn packed(&self) -> PackedVertex {
        let mut packed = [0.0; 18];
        self.position.write_to_slice(&mut packed);
        self.normal.write_to_slice(&mut packed[3..]);
        packed[6..10].copy_from_slice(bytemuck::cast_slice(&self.uvs));
        packed[10..14].copy_from_slice(&self.tangent);
        packed[14..].copy_from_slice(&self.color);
        packed
    }

    /// A white vertex.
    pub fn new(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            normal: Vec3::ZERO,
            uvs: [Vec2::ZERO; 2],
            tangent: [0.0; 4],
            color: [1.0; 4],
        }
    }

    /// Sets the way that the surface faces. Otherwise it is the mean of the triangles that share this vertex.
    #[must_use]
    pub fn normal(self, normal: impl Into<Vec3>) -> Self {
        Self { normal: normal.into(), ..self }
    }

    /// Sets its place on the material's maps, from `(0, 0)` at the top left to `(1, 1)`.
    #[must_use]
    pub fn uv(self, uv: impl Into<Vec2>) -> Self {
        Self { uvs: [uv.into(); 2], ..self }
    }

    /// Sets the way that u grows, with the handedness in `w` as in glTF. Otherwise it follows from the `uv`s.
    #[must_use]
    pub fn tangent(self, tangent: impl Into<Vec4>) -> Self {
        Self { tangent: tangent.into().to_array(), ..self }
    }

    /// Multiplies the material's colour.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color: straight(color).to_array(), ..self }
    }
}

/// Triangles, which face the side from which they run anticlockwise. Clones share them.
///
/// Making one needs no GPU. It is uploaded when a scene first holds it, and freed there once every clone is gone.
///
/// ```
/// # use patchlight_render::*;
/// let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let sail = Mesh::new(corners.map(Vertex::new), [0, 1, 2])?;
/// assert_eq!(sail.bounds().size().x, 2.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh(pub(super) Arc<Geometry>);

pub(super) struct Geometry {
    pub stamp: u64,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub bounds: Bounds,
}

impl Mesh {
    /// Takes three indices for each triangle. Normals and tangents that are missing are worked out.
    pub fn new(
        vertices: impl IntoIterator<Item = Vertex>,
        indices: impl IntoIterator<Item = u32>,
    ) -> Result<Self> {
        let (vertices, indices) = (Vec::from_iter(vertices), Vec::from_iter(indices));
        check(&vertices, &indices).map_err(|why| Error::invalid(format!("in a mesh, {why}")))?;
        Ok(Self::complete(vertices, indices, 0))
    }

    /// For indices that are in range. Tangents follow the given set of `uvs`.
    pub(super) fn complete(mut vertices: Vec<Vertex>, indices: Vec<u32>, set: usize) -> Self {
        fill_normals(&mut vertices, &indices);
        fill_tangents(&mut vertices, &indices, set);
        let points =
            indices.iter().map(|&index| Bounds::around(vertices[index as usize].position, Vec3::ZERO));
        let bounds = points.reduce(Bounds::union).unwrap_or_default();
        Self(Arc::new(Geometry { stamp: fresh_stamp(), vertices, indices, bounds }))
    }

    /// A copy in which every triangle is lit as the flat thing that it is.
    #[must_use]
    pub fn faceted(&self) -> Self {
        let (vertices, indices) = unshare(&self.0.vertices, &self.0.indices);
        Self::complete(vertices, indices, 0)
    }

    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let Geometry { vertices, indices, .. } = &*self.0;
        indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|index| vertices[index as usize].position))
    }

    /// At the point of a triangle where its second and third corners have these weights.
    pub(super) fn uv(&self, triangle: usize, weights: Vec2) -> Vec2 {
        let Geometry { vertices, indices, .. } = &*self.0;
        let [a, b, c] = [0, 1, 2].map(|corner| vertices[indices[3 * triangle + corner] as usize].uvs[0]);
        a + weights.x * (b - a) + weights.y * (c - a)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} vertices, {} triangles)", self.0.vertices.len(), self.triangles().len())
    }
}

pub(super) fn check(vertices: &[Vertex], indices: &[u32]) -> Result<(), String> {
    if !indices.len().is_multiple_of(3) {
        return Err(format!("{} indices do not make whole triangles", indices.len()));
    }
    if let Some(place) = indices.iter().position(|&index| index as usize >= vertices.len()) {
        return Err(format!(
            "index {place} is {}, and there are {} vertices",
            indices[place],
            vertices.len()
        ));
    }
    let is_finite = |vertex: &Vertex| vertex.packed().iter().all(|part| part.is_finite());
    match vertices.iter().position(|vertex| !is_finite(vertex)) {
        Some(place) => Err(format!("vertex {place} has a number that is not finite")),
        None => Ok(()),
    }
}

/// Gives each triangle vertices of its own, with no normals or tangents.
pub(super) fn unshare(vertices: &[Vertex], indices: &[u32]) -> (Vec<Vertex>, Vec<u32>) {
    let bare = |&index: &u32| vertices[index as usize].normal(Vec3::ZERO).tangent(Vec4::ZERO);
    (indices.iter().map(bare).collect(), (0..indices.len() as u32).collect())
}

fn fill_normals(vertices: &mut [Vertex], indices: &[u32]) {
    let mut sums = vec![Vec3::ZERO; vertices.len()];
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| vertices[index as usize].position);
        // Its length is twice the area, so that slivers count for little.
        let normal = (b - a).cross(c - a);
        corners.iter().for_each(|&index| sums[index as usize] += normal);
    }
    for (vertex, sum) in vertices.iter_mut().zip(sums) {
        vertex.normal = vertex.normal.normalize_or(sum.normalize_or(Vec3::Y));
    }
}

fn fill_tangents(vertices: &mut [Vertex], indices: &[u32], set: usize) {
    let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); vertices.len()];
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| &vertices[index as usize]);
        let (first, second) = (b.position - a.position, c.position - a.position);
        let (first_uv, second_uv) = (b.uvs[set] - a.uvs[set], c.uvs[set] - a.uvs[set]);
        let turn = first_uv.perp_dot(second_uv).signum();
        let right = turn * (first * second_uv.y - second * first_uv.y);
        let up = turn * (first * second_uv.x - second * first_uv.x);
        for &index in corners {
            let sum = &mut sums[index as usize];
            *sum = (sum.0 + right, sum.1 + up);
        }
    }
    for (vertex, (right, up)) in vertices.iter_mut().zip(sums) {
        let (normal, given) = (vertex.normal, Vec4::from(vertex.tangent));
        let flatten = |way: Vec3| way.reject_from_normalized(normal).try_normalize();
        let (tangent, hand) =
            flatten(given.truncate()).map(|tangent| (tangent, given.w)).unwrap_or_else(|| {
                let tangent = flatten(right).unwrap_or_else(|| normal.any_orthonormal_vector());
                (tangent, normal.cross(tangent).dot(up))
            });
        vertex.tangent = tangent.extend(if hand < 0.0 { -1.0 } else { 1.0 }).to_array();
    }
}
