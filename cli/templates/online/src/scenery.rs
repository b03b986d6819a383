use patchlight::prelude::*;
use patchlight_world::{Body, Meta, Shape, Transform, World};

use crate::game::{LOOKS, MEADOW_RADIUS, Walker};

pub fn draw(canvas: &mut Canvas, map: &World, walkers: impl Iterator<Item = Walker>) {
    canvas.circle(Vec2::ZERO, 4.0 * MEADOW_RADIUS, Color::hex(0x1d3b2a));
    canvas.circle(Vec2::ZERO, MEADOW_RADIUS + 20.0, Color::hex(0x4c8c4a));
    let mut random = fastrand::Rng::with_seed(1);
    for color in [0x5a9c55, 0x427f44, 0x5a9c55, 0xf4f0d0].into_iter().cycle().take(900) {
        let at = Vec2::from_angle(std::f32::consts::TAU * random.f32()) * MEADOW_RADIUS * random.f32().sqrt();
        canvas.circle(at, if color == 0xf4f0d0 { 2.5 } else { 4.0 + 8.0 * random.f32() }, Color::hex(color));
    }
    let mut trees = Vec::new();
    for (meta, place, body) in &mut map.query::<(&Meta, &Transform, &Body)>() {
        match (meta.name().split(' ').next(), body.colliders().values().next().map(|it| &it.shape)) {
            (Some("pond"), Some(Shape::Circle(radius))) => {
                canvas.circle(place.position, radius + 6.0, Color::hex(0xd9c98f));
                canvas.circle(place.position, radius - 6.0, Color::hex(0x3f8fd0));
            }
            (Some("tree"), _) => trees.push(place.position),
            _ => {}
        }
    }

    let mut walkers = Vec::from_iter(walkers);
    walkers.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    for Walker { at, name, look } in walkers {
        let at = Vec2::from(at);
        canvas.rect(at - vec2(16.0, 5.0), [32.0, 10.0], Color::BLACK.opacity(0.4)).rounded(5.0);
        if name.is_empty() {
            canvas.rect(at - vec2(18.0, 26.0), [36.0, 26.0], Color::hex(0xf2efe6)).rounded(13.0);
            canvas.circle(at + vec2(16.0, -20.0), 7.0, Color::hex(0x3a3340));
        } else {
            let coat = LOOKS.get(usize::from(look).wrapping_sub(1)).map_or(0x999999, |look| look.1);
            canvas.rect(at - vec2(11.0, 28.0), [22.0, 28.0], Color::hex(coat)).rounded(8.0);
            canvas.circle(at - vec2(0.0, 35.0), 9.0, Color::hex(0xf3d2b3));
            canvas.text(
                &name,
                at - vec2(100.0, 68.0),
                TextStyle::new(15.0).bold().wrap(200.0).align(Align::Center),
                Color::WHITE,
            );
        }
    }
    for at in trees {
        canvas.rect(at - vec2(9.0, 50.0), [18.0, 56.0], Color::hex(0x5b4030)).rounded(5.0);
        canvas.circle(at - vec2(0.0, 80.0), 46.0, Color::hex(0x2a6238));
        canvas.circle(at - vec2(10.0, 90.0), 28.0, Color::hex(0x357443));
    }
}
