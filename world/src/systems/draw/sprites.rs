//! Sprites.

use std::ops::Range;

use glam::{BVec2, Vec2, Vec4, vec2};
use hecs::Entity;
use patchlight_render::{Canvas, Color, Stamp};

use super::Art;
use super::art::PictureId;
use super::order::{Key, Kind};
use crate::systems::transform::FramePlaces;
use crate::{Error, FilePath, Meta, Sprite, Transform, World};

/// What shows of a sprite, in its entity's space.
struct Layout {
    middle: Vec2,
    /// A negative side is mirrored.
    size: Vec2,
    region: [Vec2; 2],
}

impl Layout {
    #[inline(always)]
    fn of(sprite: &Sprite, picture: Vec2) -> Self {
        let halves = |[x, y, width, height]: [f32; 4]| [vec2(x, y), vec2(width, height)];
        let region = sprite.region.map_or([Vec2::ZERO, picture], halves);
        let [corner, whole] = sprite.trim.map_or([Vec2::ZERO, region[1]], halves);
        let mut layout =
            Self { middle: corner + region[1] / 2.0 - sprite.origin * whole, size: region[1], region };
        if sprite.size.is_some() || sprite.flip_x || sprite.flip_y {
            let stretch = sprite.size.map_or(Vec2::ONE, |size| size / whole);
            let stretch = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), -stretch, stretch);
            layout.middle *= stretch;
            layout.size *= stretch;
        }
        layout
    }
}

type All<'a> = (Entity, &'a Meta, &'a Transform, &'a Sprite);

/// Those in sight in one frame, in three lists that are in step. They are kept for their memory.
#[derive(Default)]
pub(super) struct Sprites {
    pub keys: Vec<Key>,
    stamps: Vec<Stamp>,
    looks: Vec<Look>,
    spare: (Vec<Stamp>, Vec<Look>),
    /// The pictures in sight that cannot be read, each with an entity that has it.
    pub faults: Vec<(Entity, Error)>,
}

/// A picture, and whether it is smooth.
#[derive(Clone, Copy, PartialEq)]
struct Look(PictureId, bool);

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

impl Sprites {
    /// Works out those that may show in an area, from the back.
    pub fn gather(
        &mut self,
        world: &World,
        art: &mut Art,
        places: &mut FramePlaces<'_>,
        [from, to]: [Vec2; 2],
    ) {
        self.keys.clear();
        self.stamps.clear();
        self.looks.clear();
        let (none, mut query, bounds) =
            (FilePath::default(), world.ecs.query::<All<'_>>(), Vec4::from((-from, to)));
        let (mut recent, mut tint, mut light) = (Recent::of(world, art, &none), Vec4::ONE, Color::WHITE);
        for (entity, meta, local, sprite) in &mut query {
            if !(meta.is_shown() && sprite.visible) {
                continue;
            } else if sprite.image != *recent.image {
                recent = Recent::of(world, art, &sprite.image);
            }
            let (place, layout) = (places.of(entity, meta, local), Layout::of(sprite, recent.size));
            let middle =
                if layout.middle == Vec2::ZERO { place.position } else { place.apply(layout.middle) };
            let size = layout.size * place.scale;
            // However it is turned, no corner is farther from its middle than this.
            let reach = size.abs().element_sum() / 2.0;
            if !Vec4::from((-middle, middle)).cmple(bounds + reach).all() {
                continue;
            }
            // Working out the light takes longer than all else.
            if Vec4::from(sprite.tint.0) != tint {
                tint = sprite.tint.0.into();
                light = sprite.tint.into();
            }
            let color = if recent.is_broken {
                self.blame(art, entity, recent.picture)
            } else {
                light.opacity(sprite.opacity)
            };
            let stamp = Stamp::new(middle, size, place.rotation, color);
            let height = sprite.sort_by_y.then_some(place.position.y);
            self.keys.push(Key::new(sprite.depth, height, meta.serial, Kind::Sprite, self.stamps.len()));
            self.stamps.push(if sprite.region.is_some() {
                stamp.region(layout.region[0], layout.region[1])
            } else {
                stamp
            });
            self.looks.push(Look(recent.picture, sprite.smooth));
        }
        self.sort();
    }

    #[cold]
    fn blame(&mut self, art: &Art, entity: Entity, picture: PictureId) -> Color {
        if let Some(Err(error)) = art.textures(picture)
            && self.faults.iter().rev().take(8).all(|(_, known)| known != error)
        {
            self.faults.push((entity, error.clone()));
        }
        missing()
    }

    fn sort(&mut self) {
        if !self.keys.is_sorted() {
            // Keys mostly come in a few long runs, which this sort only merges.
            self.keys.sort();
            let (stamps, looks) = &mut self.spare;
            stamps.clear();
            looks.clear();
            stamps.extend(self.keys.iter().map(|key| self.stamps[key.index()]));
            looks.extend(self.keys.iter().map(|key| self.looks[key.index()]));
            std::mem::swap(stamps, &mut self.stamps);
            std::mem::swap(looks, &mut self.looks);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, art: &Art, range: Range<usize>) {
        let mut start = range.start;
        for run in self.looks[range].chunk_by(Look::eq) {
            let Look(picture, is_smooth) = run[0];
            let texture = art
                .textures(picture)
                .and_then(|it| it.as_ref().ok())
                .map(|both| &both[usize::from(is_smooth)]);
            canvas.stamps(texture, &self.stamps[start..][..run.len()]);
            start += run.len();
        }
    }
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
            Key::new(sprite.depth, sprite.sort_by_y.then_some(place.position.y), meta.serial, Kind::Sprite, 0)
        };
        super::holds(&place, [middle - size.abs() / 2.0, middle + size.abs() / 2.0], point)
            .then(|| (key(), entity))
    });
    under.max()
}
