//! Sprites and texts.

use glam::{BVec2, Vec2, vec2};
use hecs::Entity;
use patchlight_render::{Align, Canvas, Color, TextStyle, Texture};

use super::Art;
use crate::{Result, Sprite, Text, Transform, World};

/// What shows of a sprite, in its entity's space.
pub(super) struct Layout {
    middle: Vec2,
    /// A negative side is mirrored.
    size: Vec2,
    region: [Vec2; 2],
}

impl Layout {
    pub fn area(&self) -> [Vec2; 2] {
        [self.middle - self.size.abs() / 2.0, self.middle + self.size.abs() / 2.0]
    }
}

impl Art {
    pub(super) fn layout(&self, sprite: &Sprite) -> Layout {
        let halves = |[x, y, width, height]: [f32; 4]| [vec2(x, y), vec2(width, height)];
        let all = || {
            [
                Vec2::ZERO,
                self.textures.peek(&sprite.image).map_or(Vec2::splat(16.0), |[texture, _]| texture.size()),
            ]
        };
        let region = sprite.region.map_or_else(all, halves);
        let [corner, whole] = sprite.trim.map_or([Vec2::ZERO, region[1]], halves);
        let stretch = sprite.size.map_or(Vec2::ONE, |size| size / whole);
        let stretch = Vec2::select(BVec2::new(sprite.flip_x, sprite.flip_y), -stretch, stretch);
        Layout {
            middle: (corner + region[1] / 2.0 - sprite.origin * whole) * stretch,
            size: region[1] * stretch,
            region,
        }
    }
}

/// Draws a region of a texture, whose pixels count from its middle, at `place`.
pub(super) fn stamp<'a>(
    canvas: &'a mut Canvas,
    texture: &Texture,
    [corner, size]: [Vec2; 2],
    place: &Transform,
) -> patchlight_render::Sprite<'a> {
    let sprite = canvas.sprite(texture, place.position).region(corner, size).size(size * place.scale.abs());
    sprite.rotation(place.rotation).flip_x(place.scale.x < 0.0).flip_y(place.scale.y < 0.0)
}

pub(super) fn missing() -> Color {
    Color::hex(0xff00ff)
}

impl World {
    pub(super) fn draw_sprite(
        &mut self,
        canvas: &mut Canvas,
        entity: Entity,
        place: &Transform,
    ) -> Result<()> {
        let Ok(sprite) = self.ecs.query_one_mut::<&Sprite>(entity) else { return Ok(()) };
        let (layout, color) = (self.art.layout(sprite), Color::from(sprite.tint).opacity(sprite.opacity));
        let place = place.then(&Transform::at(layout.middle).scaled(layout.size / layout.region[1]));
        let textures =
            (!sprite.image.is_empty()).then(|| self.art.textures.get(&self.files, &sprite.image)).transpose();
        if let Ok(Some(textures)) = textures {
            stamp(canvas, &textures[usize::from(sprite.smooth)], layout.region, &place).tint(color);
        } else {
            let size = layout.region[1] * place.scale.abs();
            canvas
                .rect(place.position - size / 2.0, size, if textures.is_ok() { color } else { missing() })
                .rotation(place.rotation);
        }
        textures.map(drop)
    }

    /// With a font that cannot be read, it has the built-in one.
    fn style(&mut self, text: &Text, scale: f32) -> (TextStyle, Result<()>) {
        let align = [Align::Left, Align::Center, Align::Right]
            [(2.0 * text.origin.x).round().clamp(0.0, 2.0) as usize];
        let style = TextStyle::new(text.size * scale).align(align);
        let style = text.wrap.map_or(style, |width| style.wrap(width * scale));
        match (!text.font.is_empty()).then(|| self.art.font(&self.files, &text.font)) {
            Some(Ok(font)) => (style.font(font), Ok(())),
            other => (style, other.transpose().map(drop)),
        }
    }

    pub(super) fn draw_text(&mut self, canvas: &mut Canvas, entity: Entity, place: &Transform) -> Result<()> {
        let Some(text) = self.get::<Text>(entity).map(|text| Text::clone(&text)) else { return Ok(()) };
        self.art.adopt(canvas.fonts());
        let ((style, outcome), color) =
            (self.style(&text, place.scale.y.abs()), Color::from(text.tint).opacity(text.opacity));
        canvas.text(&text.text, place.position, style, color).origin(text.origin).rotation(place.rotation);
        outcome
    }

    pub(super) fn text_area(&mut self, entity: Entity) -> Option<[Vec2; 2]> {
        let text = Text::clone(&*self.get::<Text>(entity)?);
        let style = self.style(&text, 1.0).0;
        let size = self.art.fonts().measure(&text.text, style);
        Some([-text.origin * size, (1.0 - text.origin) * size])
    }
}
