//! Sprites.

use glam::{BVec2, Vec2, Vec4, vec2};
use hecs::Entity;
use patchlight_render::{Color, Stamp, Texture};

use super::Art;
use super::art::PictureId;
use super::order::{Key, Kind};
use super::queue::Queue;
use crate::systems::transform::FramePlaces;
use crate::{FilePath, Meta, Sprite, Transform, World};

/// What shows of a sprite, in its entity's space.
struct Layout {
    /// None if that is where the entity is.
    middle: Option<Vec2>,
    /// A negative side is mirrored.
    size: Vec2,
}

impl Layout {
    #[inline(always)]
    fn of(sprite: &Sprite, picture: Vec2) -> Self {
        let own = sprite.region.map_or(picture, |[_, _, width, height]| vec2(width, height));
        let is_centered =
            sprite.trim.is_none() & (sprite.origin.to_array().map(f32::to_bits) == [0.5_f32.to_bits(); 2]);
        if is_centered & !(sprite.flip_x | sprite.flip_y) {
            return Self { middle: None, size: sprite.size.unwrap_or(own) };
        }
        let [corner, whole] =
            sprite.trim.map_or([Vec2::ZERO, own], |[x, y, width, height]| [vec2(x, y), vec2(width, height)]);
        let stretch = sprite.size.map_or(Vec2::ONE, |size| size / whole);
        let stretch = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), -stretch, stretch);
        Self {
            middle: (!is_centered).then(|| (corner + own / 2.0 - sprite.origin * whole) * stretch),
            size: own * stretch,
        }
    }
}

type All<'a> = (Entity, &'a Meta, &'a Transform, &'a Sprite);

/// A picture's number, and in the lowest bit whether it is smooth.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look(u32);

impl Look {
    pub fn texture(self, art: &Art) -> Option<&Texture> {
        art.textures(PictureId(self.0 >> 1))?.as_ref().ok().map(|both| &both[self.0 as usize & 1])
    }
}

/// What the last sprite had. The next mostly has the same.
struct Recent<'a> {
    image: &'a FilePath,
    picture: PictureId,
    size: Vec2,
    is_broken: bool,
}

impl<'a> Recent<'a> {
    fn of(world: &World, art: &mut Art, image: &'a FilePath) -> Self {
        let picture = art.find(image).unwrap_or_else(|| load_all(world, art, image));
        Self {
            image,
            picture,
            size: art.size(picture),
            is_broken: matches!(art.textures(picture), Some(Err(_))),
        }
    }
}

/// Asks for every sprite's picture before it waits for one, so that they are decoded side by side.
#[cold]
fn load_all(world: &World, art: &mut Art, wanted: &FilePath) -> PictureId {
    for (meta, sprite) in &mut world.ecs.query::<(&Meta, &Sprite)>() {
        if meta.is_shown() && sprite.visible {
            art.request(&world.files, &sprite.image);
        }
    }
    art.wait();
    art.request(&world.files, wanted)
}

pub(super) fn missing() -> Color {
    Color::hex(0xff00ff)
}

/// Works out those that may show in an area.
pub(super) fn gather(
    world: &World,
    art: &mut Art,
    places: &mut FramePlaces<'_>,
    [from, to]: [Vec2; 2],
) -> Queue {
    let mut queue = std::mem::take(&mut art.queue);
    queue.clear();
    let (none, mut query, bounds) =
        (FilePath::default(), world.ecs.query::<All<'_>>(), Vec4::from((-from, to)));
    let mut recent = Recent::of(world, art, &none);
    let (mut tint, mut light) = (Vec4::ONE, Color::WHITE);
    for (entity, meta, local, sprite) in &mut query {
        if !(meta.is_shown() && sprite.visible) {
            continue;
        } else if sprite.image != *recent.image {
            recent = Recent::of(world, art, &sprite.image);
        }
        let (place, layout) = (places.of(entity, meta, local), Layout::of(sprite, recent.size));
        let middle = layout.middle.map_or(place.position, |middle| place.apply(middle));
        let size = layout.size * place.scale;
        // However it is turned, no corner is farther from its middle than half of its two sides.
        let edges = Vec4::from((-middle, middle));
        if !(edges.cmple(bounds).all() || edges.cmple(bounds + size.abs().element_sum() / 2.0).all()) {
            continue;
        }
        // Working out the light takes longer than all else.
        if Vec4::from(sprite.tint.0) != tint {
            tint = sprite.tint.0.into();
            light = sprite.tint.into();
        }
        let color =
            if recent.is_broken { blame(art, entity, recent.picture) } else { light.opacity(sprite.opacity) };
        let stamp = Stamp::new(middle, size, place.rotation, color);
        let stamp = sprite
            .region
            .map_or(stamp, |[x, y, width, height]| stamp.region(vec2(x, y), vec2(width, height)));
        let key =
            Key::new(sprite.depth, sprite.sort_by_y.then_some(place.position.y), meta.serial, Kind::Sprite);
        queue.push(key, stamp, Look(recent.picture.0 << 1 | u32::from(sprite.smooth)));
    }
    queue.sort();
    queue
}

#[cold]
fn blame(art: &mut Art, entity: Entity, picture: PictureId) -> Color {
    if let Some(Err(error)) = art.textures(picture).cloned() {
        art.report(entity, error);
    }
    missing()
}

/// The top one whose rectangle holds a point, unless that is wholly faded.
pub(super) fn pick(
    world: &World,
    art: &mut Art,
    places: &mut FramePlaces<'_>,
    point: Vec2,
) -> Option<(Key, Entity)> {
    let (none, mut query) = (FilePath::default(), world.ecs.query::<All<'_>>());
    let mut recent = Recent::of(world, art, &none);
    let shown =
        query.iter().filter(|(_, meta, _, sprite)| meta.is_shown() && sprite.visible && sprite.opacity > 0.0);
    let under = shown.filter_map(|(entity, meta, local, sprite)| {
        if sprite.image != *recent.image {
            recent = Recent::of(world, art, &sprite.image);
        }
        let (place, Layout { middle, size, .. }) =
            (places.of(entity, meta, local), Layout::of(sprite, recent.size));
        let key = || {
            Key::new(sprite.depth, sprite.sort_by_y.then_some(place.position.y), meta.serial, Kind::Sprite)
        };
        let middle = middle.unwrap_or_default();
        super::holds(&place, [middle - size.abs() / 2.0, middle + size.abs() / 2.0], point)
            .then(|| (key(), entity))
    });
    under.max()
}
