//! Static glTF. The `gltf` crate only parses the JSON here, since its readers and its validation panic on bad files.

mod accessors;
mod container;
mod materials;
mod placement;
mod primitives;
mod survey;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index};
use patchlight_files::Files;

use self::container::Container;
use self::materials::Materials;
use super::{Bounds, Object};
use crate::Result;

/// The objects of a glTF file, each with the transforms of its parents applied. Clones share them.
///
/// ```no_run
/// # use patchlight_render::{*, glam::*};
/// # let mut scene = Scene3d::new("scene");
/// let ship = Model::load(&patchlight_files::Files::new(), "ship.glb")?;
/// scene.add_model(&ship, Mat4::from_translation(vec3(0.0, 2.0, 0.0)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    objects: Arc<[Object]>,
    /// For each object, the name of its node.
    names: Arc<[Option<Arc<str>>]>,
}

/// A mistake in the file, without the file's name.
type Fallible<T> = Result<T, String>;

impl Model {
    /// Reads the default scene of a `.gltf` or `.glb` file, and the buffers and pictures that it names.
    pub fn load(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let container = Container::open(files, path)?;
        Ok(flatten(&container).map_err(|message| patchlight_files::Error::in_file(path, message))?)
    }

    /// A model of these objects, which have no names.
    pub fn from_objects(objects: impl IntoIterator<Item = Object>) -> Self {
        let objects: Arc<[Object]> = objects.into_iter().collect();
        Self { names: vec![None; objects.len()].into(), objects }
    }

    /// One object for each primitive of each node, parents first.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The objects of the nodes with this name, without those of their children.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Object> {
        let both = self.objects.iter().zip(self.names.iter());
        both.filter(move |(_, own)| own.as_deref() == Some(name)).map(|(object, _)| object)
    }

    /// A box around all of it.
    pub fn bounds(&self) -> Bounds {
        self.objects.iter().map(Object::bounds).reduce(Bounds::union).unwrap_or_default()
    }
}

/// A node of the scene, with the transforms of its parents applied.
struct Placed<'a> {
    node: &'a json::Node,
    transform: Mat4,
}

fn look_up<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Fallible<&'a T> {
    list.get(index.value())
        .ok_or_else(|| format!("there is no {what} {}; the file has {}", index.value(), list.len()))
}

fn flatten(container: &Container<'_>) -> Fallible<Model> {
    let placed = place_nodes(&container.root)?;
    survey::check(container, &placed)?;
    let (mut materials, mut meshes) = (Materials::new(container), HashMap::default());
    let (mut objects, mut names) = (Vec::new(), Vec::new());
    for Placed { node, transform } in placed {
        let Some(mesh) = node.mesh else { continue };
        let parts: &Vec<Object> = match meshes.get(&mesh.value()) {
            Some(parts) => parts,
            None => meshes.entry(mesh.value()).or_insert(primitives::read(container, &mut materials, mesh)?),
        };
        // glTF places a skinned mesh by its joints alone, so at rest it is where its vertices say.
        let transform = if node.skin.is_some() { Mat4::IDENTITY } else { transform };
        objects.extend(parts.iter().map(|part| part.clone().transformed(transform)));
        names.resize(objects.len(), node.name.as_deref().map(Arc::from));
    }
    if objects.is_empty() {
        return Err("its scene has no triangles".into());
    }
    Ok(Model { objects: objects.into(), names: names.into() })
}

/// The nodes of the default scene, parents first.
fn place_nodes(root: &json::Root) -> Fallible<Vec<Placed<'_>>> {
    let mut pending: Vec<_> = roots(root)?.into_iter().rev().map(|index| (index, Mat4::IDENTITY)).collect();
    let (mut placed, mut is_placed) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some((index, parent)) = pending.pop() {
        let node = look_up(&root.nodes, index, "node")?;
        if std::mem::replace(&mut is_placed[index.value()], true) {
            return Err(format!(
                "node {index} is its own ancestor or has two parents, and nodes must form a tree"
            ));
        }
        let transform = parent * local_transform(node);
        if !transform.is_finite() {
            return Err(format!("the transform of node {index} is not finite"));
        }
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, transform)));
        placed.push(Placed { node, transform });
    }
    Ok(placed)
}

/// With no scene, every node that has no parent.
fn roots(root: &json::Root) -> Fallible<Vec<Index<json::Node>>> {
    if root.scene.is_some() || !root.scenes.is_empty() {
        return Ok(look_up(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: foldhash::HashSet<usize> = children.map(Index::value).collect();
    let orphans = (0..root.nodes.len()).filter(|index| !children.contains(index));
    Ok(orphans.map(|index| Index::new(index as u32)).collect())
}

fn local_transform(node: &json::Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.map_or(Vec4::W, |rotation| Vec4::from(rotation.0).normalize_or(Vec4::W));
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        Quat::from_vec4(rotation),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
