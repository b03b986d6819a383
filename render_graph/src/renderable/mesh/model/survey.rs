//! Adds up what a model expands to, from its counts and its pictures' headers, before any of it is made.
//!
//! What is missing or damaged counts as nothing here, and is named when it is read.

use foldhash::{HashMap, HashSet};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::super::{Object, Vertex};
use super::container::Container;
use super::{Fallible, Placed};
use crate::budget::Budget;
use crate::texture::Header;

/// The bytes of vertices, indices and objects that even the smallest file may have.
const MESH_ALLOWANCE: u64 = 128 << 20;
/// The most bytes of those, and again of pictures, that any file may have.
const LIMIT: u64 = 2 << 30;

pub(super) fn check(container: &Container<'_>, placed: &[Placed<'_>]) -> Fallible<()> {
    let root = &container.root;
    let mut uses: HashMap<usize, u64> = HashMap::default();
    for mesh in placed.iter().filter_map(|placed| placed.node.mesh) {
        *uses.entry(mesh.value()).or_default() += 1;
    }
    let meshes = root.meshes.iter().enumerate().filter(|(index, _)| uses.contains_key(index));
    let primitives =
        meshes.flat_map(|(mesh, json)| json.primitives.iter().enumerate().map(move |own| (mesh, own)));

    // Reading the buffers and the pictures' files is what tells how many bytes are stored.
    let (mut costs, mut pictures, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
    for (mesh, (number, primitive)) in primitives {
        let corners_for_index = match primitive.mode {
            Valid(Mode::Triangles) => 1,
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => 3,
            _ => continue,
        };
        let bytes = mesh_bytes(container, primitive, corners_for_index).unwrap_or(0);
        // The list of objects is copied once it is whole.
        costs.push((mesh, number, bytes.saturating_add(uses[&mesh] * 2 * size_of::<Object>() as u64)));
        for image in images(root, primitive).filter(|image| seen.insert(image.value())) {
            let header =
                root.images.get(image.value()).and_then(|json| container.image(json, Header::read).ok());
            pictures.extend(header.map(|header| (image, header.size)));
        }
    }

    let mut budget = Budget::decoded("the model's meshes", container.stored(), MESH_ALLOWANCE, LIMIT);
    for (mesh, number, bytes) in costs {
        budget.spend(bytes).map_err(|why| format!("mesh {mesh}, primitive {number}: {why}"))?;
    }
    let mut budget = Budget::new("the model's pictures", LIMIT);
    for (image, size) in pictures {
        budget
            .spend(4 * size.as_u64vec2().element_product())
            .map_err(|why| format!("image {image}: {why}"))?;
    }
    Ok(())
}

/// Those of the vertices and indices that `primitives::read` will make.
fn mesh_bytes(container: &Container<'_>, primitive: &Primitive, corners_for_index: u64) -> Option<u64> {
    let count = |index: &Index<json::Accessor>| {
        let accessor = container.root.accessors.get(index.value())?;
        let sparse = accessor.sparse.as_ref().map(|sparse| sparse.values.buffer_view);
        for view in accessor.buffer_view.into_iter().chain(sparse) {
            let _ = container.view(view);
        }
        Some(accessor.count.0)
    };
    let listed = count(primitive.attributes.get(&Valid(Semantic::Positions))?)?;
    let corners =
        primitive.indices.as_ref().and_then(count).unwrap_or(listed).saturating_mul(corners_for_index);
    // With no normals, each corner gets a vertex of its own.
    let has_normals = primitive.attributes.contains_key(&Valid(Semantic::Normals));
    let vertices = if has_normals { listed } else { listed.max(corners) };
    Some(vertices.saturating_mul(size_of::<Vertex>() as u64).saturating_add(corners.saturating_mul(4)))
}

fn images<'a>(
    root: &'a json::Root,
    primitive: &Primitive,
) -> impl Iterator<Item = Index<json::Image>> + use<'a> {
    let material = primitive.material.and_then(|index| root.materials.get(index.value()));
    let textures = material.into_iter().flat_map(|material| {
        let pbr = &material.pbr_metallic_roughness;
        let plain = [&pbr.base_color_texture, &pbr.metallic_roughness_texture, &material.emissive_texture];
        let plain = plain.into_iter().flatten().map(|info| info.index);
        let normal = material.normal_texture.iter().map(|info| info.index);
        plain.chain(normal).chain(material.occlusion_texture.iter().map(|info| info.index))
    });
    textures.filter_map(|index| root.textures.get(index.value())).map(|texture| texture.source)
}
