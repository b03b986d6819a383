//! Sprites.

use glam::{BVec2, Vec2, vec2};
use hecs::{Entity, QueryBorrow};
use patchlight_render::{Canvas, Color, Texture};

use super::Art;
use super::art::PictureId;
use super::order::{Kind, Order};
use crate::systems::transform::FramePlaces;
use crate::{FilePath, Meta, Result, Sprite, Tint, Transform, World};

/// One that is in sight.
pub(super) struct SeenSprite<'a> {
    pub entity: Entity,
    pub place: Transform,
    sprite: &'a Sprite,
    picture: PictureId,
}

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

impl SeenSprite<'_> {
    /// Its corners in its entity's space, unless it is wholly faded.
    pub fn area(&self, art: &Art) -> Option<[Vec2; 2]> {
        let Layout { middle, size, .. } = Layout::of(self.sprite, art.size(self.picture));
        (self.sprite.opacity > 0.0).then(|| [middle - size.abs() / 2.0, middle + size.abs() / 2.0])
    }
}

pub(super) type Query<'a> = QueryBorrow<'a, (Entity, &'static Meta, &'static Transform, &'static Sprite)>;

pub(super) fn gather<'a>(
    world: &World,
    query: &'a mut Query<'_>,
    art: &mut Art,
    places: &mut FramePlaces<'_>,
    [from, to]: [Vec2; 2],
    order: &mut Order,
) -> Vec<SeenSprite<'a>> {
    let (all, none) = (query.iter(), FilePath::default());
    let (mut seen, mut last) = (Vec::with_capacity(all.len()), (&none, PictureId::NONE));
    for (entity, meta, local, sprite) in all {
        if !(meta.is_shown() && sprite.visible) {
            continue;
        } else if sprite.image != *last.0 {
            last = (
                &sprite.image,
                art.find(&sprite.image).unwrap_or_else(|| load_all(world, art, &sprite.image)),
            );
        }
        let place = places.of(entity, meta, local);
        let at = place.position;
        let is_inside = |reach: f32| (at + reach).cmpge(from).all() && (at - reach).cmple(to).all();
        // However it is turned, no corner is farther than the sum of its two distances.
        let reach = || {
            let Layout { middle, size, .. } = Layout::of(sprite, art.size(last.1));
            ((middle.abs() + size.abs() / 2.0) * place.scale.abs()).element_sum()
        };
        if is_inside(0.0) || is_inside(reach()) {
            order.add(sprite.depth, sprite.sort_by_y.then_some(at.y), meta.serial, Kind::Sprite, seen.len());
            seen.push(SeenSprite { entity, place, sprite, picture: last.1 });
        }
    }
    seen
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

/// Draws a region of a texture, of a size whose negative sides mirror it.
#[inline(always)]
pub(super) fn stamp<'a>(
    canvas: &'a mut Canvas,
    texture: &Texture,
    region: Option<[Vec2; 2]>,
    (middle, size, rotation): (Vec2, Vec2, f32),
) -> patchlight_render::Sprite<'a> {
    let mut sprite = canvas.sprite(texture, middle);
    if let Some([corner, size]) = region {
        sprite = sprite.region(corner, size);
    }
    if size.x < 0.0 || size.y < 0.0 {
        sprite = sprite.flip_x(size.x < 0.0).flip_y(size.y < 0.0);
    }
    sprite.size(size.abs()).rotation(rotation)
}

pub(super) fn missing() -> Color {
    Color::hex(0xff00ff)
}

/// Remembers the last tint as light, since working that out takes longer than all else.
pub(super) struct Painter(Tint, Color);

impl Default for Painter {
    fn default() -> Self {
        Self(Tint::WHITE, Color::WHITE)
    }
}

impl Painter {
    #[inline(always)]
    pub fn draw(&mut self, canvas: &mut Canvas, art: &Art, seen: &SeenSprite<'_>) -> Result<()> {
        let (SeenSprite { sprite, place, picture, .. }, textures) = (seen, art.textures(seen.picture));
        if sprite.tint != self.0 {
            *self = Self(sprite.tint, sprite.tint.into());
        }
        let (layout, color) = (Layout::of(sprite, art.size(*picture)), self.1.opacity(sprite.opacity));
        let middle = if layout.middle == Vec2::ZERO { place.position } else { place.apply(layout.middle) };
        let size = layout.size * place.scale;
        if let Some(Ok(textures)) = textures {
            let (texture, region) =
                (&textures[usize::from(sprite.smooth)], sprite.region.map(|_| layout.region));
            stamp(canvas, texture, region, (middle, size, place.rotation)).tint(color);
            return Ok(());
        }
        let color = if textures.is_none() { color } else { missing() };
        canvas.rect(middle - size.abs() / 2.0, size.abs(), color).rotation(place.rotation);
        textures.cloned().transpose().map(drop)
    }
}
