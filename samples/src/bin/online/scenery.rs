use patchlight::prelude::*;

use crate::game::{MEADOW_RADIUS, POND, Walker};

const COATS: [u32; 5] = [0xff6b57, 0x5cc8ff, 0xffc45e, 0xc792ff, 0xff8fc7];

pub fn draw(canvas: &mut Canvas, walkers: impl Iterator<Item = Walker>) {
    canvas.circle(Vec2::ZERO, 4.0 * MEADOW_RADIUS, Color::hex(0x1d3b2a));
    canvas.circle(Vec2::ZERO, MEADOW_RADIUS + 20.0, Color::hex(0x4c8c4a));
    let mut random = fastrand::Rng::with_seed(1);
    for color in [0x5a9c55, 0x427f44, 0x5a9c55, 0xf4f0d0].into_iter().cycle().take(900) {
        let at = Vec2::from_angle(std::f32::consts::TAU * random.f32()) * MEADOW_RADIUS * random.f32().sqrt();
        canvas.circle(at, if color == 0xf4f0d0 { 2.5 } else { 4.0 + 8.0 * random.f32() }, Color::hex(color));
    }
    canvas.circle(POND.0, POND.1 - 4.0, Color::hex(0xd9c98f));
    canvas.circle(POND.0, POND.1 - 16.0, Color::hex(0x3f8fd0));

    let mut walkers = Vec::from_iter(walkers);
    walkers.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    for Walker { at, name } in walkers {
        let at = Vec2::from(at);
        canvas.rect(at - vec2(16.0, 5.0), [32.0, 10.0], Color::BLACK.opacity(0.4)).rounded(5.0);
        if name.is_empty() {
            canvas.rect(at - vec2(18.0, 26.0), [36.0, 26.0], Color::hex(0xf2efe6)).rounded(13.0);
            canvas.circle(at + vec2(16.0, -20.0), 7.0, Color::hex(0x3a3340));
        } else {
            let coat = COATS[name.bytes().map(usize::from).sum::<usize>() % COATS.len()];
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
}
