//! From glTF's primitives to meshes.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::super::geometry::{check, unshare};
use super::super::material::Slot;
use super::super::{Mesh, Object, Vertex};
use super::accessors::Accessor;
use super::container::Container;
use super::materials::Materials;
use super::placement::{Placement, Placements};
use super::{Fallible, look_up};

/// An object at the origin for each primitive that has triangles.
pub(super) fn read(
    container: &Container<'_>,
    materials: &mut Materials<'_>,
    mesh: Index<json::Mesh>,
) -> Fallible<Vec<Object>> {
    let primitives = look_up(&container.root.meshes, mesh, "mesh")?.primitives.iter().enumerate();
    let objects = primitives.map(|(number, primitive)| {
        object(container, materials, primitive)
            .map_err(|why| format!("mesh {mesh}, primitive {number}: {why}"))
    });
    objects.filter_map(Result::transpose).collect()
}

fn object(
    container: &Container<'_>,
    materials: &mut Materials<'_>,
    primitive: &Primitive,
) -> Fallible<Option<Object>> {
    let mode = match primitive.mode {
        Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
        Checked::Valid(_) => return Ok(None),
        Checked::Invalid => return Err("its `mode` is unknown".into()),
    };
    let (material, placements) = materials.get(primitive.material)?;
    let vertices = vertices(container, primitive, &placements)?;
    let listed = primitive.indices.map(|index| Accessor::new(container, index, &[1])).transpose()?;
    let count = listed.as_ref().map_or(vertices.len() as u64, Accessor::count);
    let indices =
        triangles(mode, listed.map_or_else(|| Ok((0..count as u32).collect()), |listed| listed.integers())?);
    check(&vertices, &indices)?;

    // glTF asks for flat shading where it gives no normals.
    let (vertices, indices) = if primitive.attributes.contains_key(&Checked::Valid(Semantic::Normals)) {
        (vertices, indices)
    } else {
        unshare(&vertices, &indices)
    };

    let set = material.map_in(Slot::Normal).is_some_and(|map| map.sampling.second_uvs);
    Ok((!indices.is_empty()).then(|| Object::new(&Mesh::complete(vertices, indices, set.into()), &material)))
}

fn vertices(
    container: &Container<'_>,
    primitive: &Primitive,
    placements: &Placements,
) -> Fallible<Vec<Vertex>> {
    let find = |semantic: Semantic, widths: &[usize]| {
        let index = primitive.attributes.get(&Checked::Valid(semantic));
        index.map(|&index| Accessor::new(container, index, widths)).transpose()
    };
    let positions = find(Semantic::Positions, &[3])?.ok_or("it has no POSITION")?;
    let mut vertices: Vec<_> =
        positions.floats()?.iter().map(|point| Vertex::new(Vec3::from_slice(point))).collect();
    // Exporters write NaN for the normals and tangents of triangles with no area. Zero has them worked out.
    fn or_zero(way: [f32; 4]) -> Vec4 {
        Some(Vec4::from(way)).filter(|way| way.is_finite()).unwrap_or_default()
    }
    let mut fill = |semantic: Semantic, widths: &[usize], set: &dyn Fn(&mut Vertex, [f32; 4])| {
        let name = semantic.to_string();
        let Some(accessor) = find(semantic, widths)? else { return Ok(()) };
        if accessor.count() != positions.count() {
            return Err(format!(
                "{name} has {} elements, and POSITION has {}",
                accessor.count(),
                positions.count()
            ));
        }
        vertices.iter_mut().zip(accessor.floats()?).for_each(|(vertex, value)| set(vertex, value));
        Ok(())
    };
    fill(Semantic::Normals, &[3], &|vertex, way| vertex.normal = or_zero(way).truncate())?;
    fill(Semantic::Tangents, &[4], &|vertex, way| vertex.tangent = or_zero(way).into())?;
    fill(Semantic::Colors(0), &[3, 4], &|vertex, color| vertex.color = color)?;
    // With no maps the mesh still gets its `uv`s, for a material that the game gives it later.
    let placements = if placements.0.is_empty() { &[Placement::PLAIN][..] } else { &placements.0 };
    for (index, Placement { set, transform }) in placements.iter().enumerate() {
        fill(Semantic::TexCoords(*set), &[2], &|vertex, uv| {
            vertex.uvs[index] = transform.transform_point2(Vec2::from_slice(&uv));
        })?;
    }
    Ok(vertices)
}

fn triangles(mode: Mode, indices: Vec<u32>) -> Vec<u32> {
    let threes = indices.array_windows();
    match mode {
        Mode::TriangleStrip => threes
            .enumerate()
            .flat_map(|(place, &[a, b, c])| if place % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Mode::TriangleFan => threes.flat_map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => indices,
    }
}
