//! Texts.

use glam::Vec2;
use hecs::Entity;
use patchlight_render::{Align, Canvas, Color, TextStyle};

use super::Art;
use super::order::{Key, Kind, Other};
use crate::systems::transform::FramePlaces;
use crate::{Meta, Result, Sprite, Text, Transform, World};

pub(super) struct SeenText {
    pub entity: Entity,
    pub place: Transform,
}

pub(super) fn gather(
    world: &World,
    places: &mut FramePlaces<'_>,
    [from, to]: [Vec2; 2],
    others: &mut Vec<(Key, Other)>,
) {
    for (entity, meta, local, text, sprite) in
        &mut world.ecs.query::<(Entity, &Meta, &Transform, &Text, Option<&Sprite>)>()
    {
        if meta.is_shown() && text.visible {
            let place = places.of(entity, meta, local);
            // No byte of a text is wider or higher than a few times its size.
            let extent = (4.0 * text.size.abs() * text.text.len() as f32 + text.wrap.unwrap_or(0.0).abs())
                * place.scale.abs().max_element();
            let reach = 2.0 * extent * (1.0 + text.origin.abs().max_element());
            if (place.position + reach).cmplt(from).any() || (place.position - reach).cmpgt(to).any() {
                continue;
            }
            let height = sprite.filter(|sprite| sprite.sort_by_y).map(|_| place.position.y);
            others.push((
                Key::new(text.depth, height, meta.serial, Kind::Text, 0),
                Other::Text(SeenText { entity, place }),
            ));
        }
    }
}

/// With a font that cannot be read, it has the built-in one.
fn style(world: &World, art: &mut Art, text: &Text, scale: f32) -> (TextStyle, Result<()>) {
    let align =
        [Align::Left, Align::Center, Align::Right][(2.0 * text.origin.x).round().clamp(0.0, 2.0) as usize];
    let style = TextStyle::new(text.size * scale).align(align);
    let style = text.wrap.map_or(style, |width| style.wrap(width * scale));
    match (!text.font.is_empty()).then(|| art.font(&world.files, &text.font)) {
        Some(Ok(font)) => (style.font(font), Ok(())),
        other => (style, other.transpose().map(drop)),
    }
}

pub(super) fn draw(
    world: &World,
    art: &mut Art,
    canvas: &mut Canvas,
    SeenText { entity, place }: &SeenText,
) -> Result<()> {
    let Some(text) = world.get::<Text>(*entity) else { return Ok(()) };
    art.adopt(canvas.fonts());
    let (style, outcome) = style(world, art, &text, place.scale.y.abs());
    let color = Color::from(text.tint).opacity(text.opacity);
    canvas.text(&text.text, place.position, style, color).origin(text.origin).rotation(place.rotation);
    outcome
}

/// Its corners in its entity's space.
pub(super) fn area(world: &World, art: &mut Art, seen: &SeenText) -> Option<[Vec2; 2]> {
    let text = world.get::<Text>(seen.entity)?;
    let style = style(world, art, &text, 1.0).0;
    let size = art.fonts().measure(&text.text, style);
    Some([-text.origin * size, (1.0 - text.origin) * size])
}
