//! A whole tick in which tracks fade sprites in and out.

use patchlight_benchmarks::race;
use patchlight_world::{Ease, Files, Repeat, Sprite, Track, World, hecs};

use crate::{Result, TICK, ratio};

const TRACKS: usize = 10_000;

struct Fade {
    time: f32,
    length: f32,
    ends: [f32; 2],
    ease: Ease,
}

pub fn over_floor() -> Result<f64> {
    let (mut world, mut bare) = (World::new(&Files::new()), hecs::World::new());
    for index in 0..TRACKS {
        let (length, ease) = (1.0 + index as f32 / TRACKS as f32, Ease::QuadInOut);
        let entity = world.spawn((Sprite::default(),));
        world
            .animate(entity, Track::new("sprite.opacity").key(length, 0.0, ease)?.repeat(Repeat::PingPong))?;
        bare.spawn((Sprite::default(), Fade { time: 0.0, length, ends: [1.0, 0.0], ease }));
    }
    let mut floor = || {
        for (sprite, fade) in bare.query_mut::<(&mut Sprite, &mut Fade)>() {
            fade.time += TICK;
            if fade.time >= 2.0 * fade.length {
                fade.time -= 2.0 * fade.length;
            }
            let share = fade.ease.apply(1.0 - (1.0 - fade.time / fade.length).abs());
            sprite.opacity = fade.ends[0] + (fade.ends[1] - fade.ends[0]) * share;
        }
    };
    let times = race(300, [&mut || world.tick(TICK), &mut floor]);
    for (own, wanted) in world.query_mut::<&Sprite>().into_iter().zip(bare.query_mut::<&Sprite>()) {
        assert!((own.opacity - wanted.opacity).abs() < 1e-3);
    }
    Ok(ratio(times, TRACKS))
}
