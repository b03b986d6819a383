mod roster;
mod shelf;

use std::fmt;

use glam::{Mat4, Vec3};
use patchlight_files::Files;
use patchlight_graph::{NodeType, Output, PortType};

pub(super) use self::roster::{Group, Instance, Item, Roster};
use self::shelf::{Shelf, Ticket};
use super::light::amount;
use super::{Hit, Light, Model, Object, Ray};
use crate::pass::{Prepare, Setup};
use crate::renderable::{Declaration, Kind, renderable};
use crate::{Color, Result};

pub(super) const SCENE: PortType = PortType::new("a scene");

/// Objects and lights, in a flat list. It has no picture of its own: any number of [`SceneView`](super::SceneView)s
/// and [`ShadowMap`](super::ShadowMap)s read it by name.
///
/// What you [add](Self::add) stays until it is removed. What you [draw](Self::draw) lasts one frame, which suits a game
/// that keeps its own objects. Either way, a pass that would show the same as before is skipped.
///
/// ```
/// # use patchlight_render::*;
/// let mut frame = Frame::new();
/// let scene = frame.add(Scene3d::new("scene"));
/// frame.add(SceneView::new("view", "scene").camera(Camera3d::default().look_at([3.0, 2.0, 4.0], [0.0; 3])));
/// frame.output("view");
///
/// frame[scene].add_light(Light::directional([-1.0, -3.0, -2.0], Color::WHITE));
/// let cube = frame[scene].add(Object::new(&Mesh::cube(1.0), &Material::new(Color::hex(0xff8800))));
/// Renderer::headless(64, 64)?.draw(&mut frame, 0.0)?;
///
/// frame[scene].remove(cube);
/// assert!(frame[scene].get(cube).is_none());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Scene3d {
    declaration: Declaration,
    objects: Shelf<Object>,
    lights: Shelf<Light>,
    /// From above and from below.
    pub(super) ambient: [Vec3; 2],
}

/// Leads to an object of one [`Scene3d`]. Once that is removed, it leads nowhere, for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(Ticket);

/// Leads to a light of one [`Scene3d`]. Once that is removed, it leads nowhere, for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LightId(Ticket);

renderable!(Scene3d, Scene3d::new("removed"));

impl Scene3d {
    /// An empty scene, with enough grey [ambient](Self::ambient) light to make out shapes.
    pub fn new(name: &str) -> Self {
        let ambient = [0.3, 0.05].map(Vec3::splat);
        Self { declaration: Declaration::new(name), objects: Shelf::new(), lights: Shelf::new(), ambient }
    }

    /// Sets the light that comes from all around, above the horizon and below it. Metals mirror it.
    #[must_use]
    pub fn ambient(mut self, sky: Color, ground: Color) -> Self {
        self.set_ambient(sky, ground);
        self
    }

    /// Changes the [ambient](Self::ambient) light.
    pub fn set_ambient(&mut self, sky: Color, ground: Color) {
        self.ambient = [sky, ground].map(amount);
    }

    /// Keeps an object until it is removed.
    pub fn add(&mut self, object: Object) -> ObjectId {
        ObjectId(self.objects.add(object))
    }

    /// Adds each of a model's objects, in their order.
    pub fn add_model(&mut self, model: &Model, transform: Mat4) -> Vec<ObjectId> {
        model.objects().iter().map(|object| self.add(object.clone().transformed(transform))).collect()
    }

    /// Shows an object in the next frame only.
    pub fn draw(&mut self, object: Object) {
        self.objects.pass(object);
    }

    /// Shows a model in the next frame only.
    pub fn draw_model(&mut self, model: &Model, transform: Mat4) {
        model.objects().iter().for_each(|object| self.draw(object.clone().transformed(transform)));
    }

    /// The object, unless the id is stale or from another scene.
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(id.0)
    }

    /// The same, to move or change it.
    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.objects.get_mut(id.0)
    }

    /// Takes an object out.
    pub fn remove(&mut self, id: ObjectId) -> Option<Object> {
        self.objects.remove(id.0)
    }

    /// The objects that were added.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.objects.kept().map(|(ticket, object)| (ObjectId(ticket), object))
    }

    /// Keeps a light until it is removed.
    pub fn add_light(&mut self, light: Light) -> LightId {
        LightId(self.lights.add(light))
    }

    /// Shines a light in the next frame only.
    pub fn draw_light(&mut self, light: Light) {
        self.lights.pass(light);
    }

    /// The light, to replace it, unless the id is stale or from another scene.
    pub fn light_mut(&mut self, id: LightId) -> Option<&mut Light> {
        self.lights.get_mut(id.0)
    }

    /// Takes a light out.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        self.lights.remove(id.0)
    }

    /// Removes every object and light.
    pub fn remove_all(&mut self) {
        (self.objects, self.lights) = (Shelf::new(), Shelf::new());
    }

    /// The nearest of the added, visible objects that a ray meets. For any other object there is [`Object::cast`].
    pub fn cast(&self, ray: Ray) -> Option<(ObjectId, Hit)> {
        self.objects().filter(|(_, object)| object.visible).fold(None, |nearest, (id, object)| {
            let within = nearest.map_or(f32::INFINITY, |(_, hit): (_, Hit)| hit.distance);
            object.cast_within(ray, within).map(|hit| (id, hit)).or(nearest)
        })
    }

    pub(super) fn lights(&self) -> impl Iterator<Item = &Light> {
        self.lights.all()
    }
}

impl Kind for Scene3d {
    type Pass = Roster;

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        Ok(NodeType::new("scene", [], [Output::new("out", SCENE).external()]))
    }

    fn setup(&self, cx: &mut Setup<'_>, _: Option<&Roster>) -> Result<Roster> {
        Roster::new(cx.gpu)
    }

    /// Marks no change: each reader knows better whether it can see one.
    fn prepare(&self, roster: &mut Roster, cx: &mut Prepare<'_>) -> Result<()> {
        roster.update(cx.gpu, self)
    }

    fn end_frame(&mut self) {
        self.objects.end_frame();
        self.lights.end_frame();
    }
}

impl fmt::Debug for Scene3d {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (objects, lights) = (self.objects.all().count(), self.lights().count());
        write!(f, "Scene3d({:?}, {objects} objects, {lights} lights)", self.declaration.name)
    }
}
