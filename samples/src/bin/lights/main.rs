//! Sixty-four lamps drift through a courtyard. They light its normal-mapped stones, and its pillars cast their shadows.

mod art;

use std::f32::consts::TAU;

use patchlight::prelude::*;
use patchlight::render::{Bloom, TargetFormat, ToneMap};

use self::art::Relief;

const LAMPS: u32 = 64;
const TILE: f32 = 128.0;
const PILLAR: f32 = 26.0;

/// The directions in which each lamp looks for a pillar.
const RAYS: u32 = 512;

struct Courtyard {
    cobbles: Relief,
    pillar: Relief,
}

impl Layer for Courtyard {
    fn enter(&mut self, cx: &mut Context) -> Result<()> {
        let shader = |name: &str, wgsl: &str| {
            Shader::from_source(name, &[wgsl, include_str!("lamp.wgsl")].concat())
                .reads("pillars")
                .array("lamps", "Lamp")
        };
        cx.frame.add(Canvas::new("world").target("normal", TargetFormat::Rgba8Unorm));
        cx.frame.add(Canvas::new("pillars").format(TargetFormat::R8Unorm));
        cx.frame.add(
            shader("reach", include_str!("reach.wgsl")).size(RAYS, LAMPS).format(TargetFormat::R16Float),
        );
        let lit = shader("lit", include_str!("lit.wgsl")).reads("world").reads("world.normal").reads("reach");
        cx.frame.add(lit.param("pillar", PILLAR));
        cx.frame.add(Canvas::new("flames").onto("lit"));
        cx.frame.add(Bloom::new("glow").reads("lit").strength(0.35));
        cx.frame.add(ToneMap::new("out").reads("glow"));
        cx.frame.output("out");
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context) -> Result<()> {
        let (size, time, frame) = (cx.window.size(), cx.time.seconds(), &mut *cx.frame);
        let (world, pillars, flames) = (
            frame.find::<Canvas>("world")?,
            frame.find::<Canvas>("pillars")?,
            frame.find::<Canvas>("flames")?,
        );

        // These two canvases get the same in every frame, so they are drawn only once.
        let tiles = (size / TILE).ceil().as_uvec2();
        for (column, row) in (0..tiles.y).flat_map(|row| (0..tiles.x).map(move |column| (column, row))) {
            let middle = TILE * (vec2(column as f32, row as f32) + 0.5);
            frame[world].sprite(&self.cobbles.color, middle).normals(&self.cobbles.normals);
            if (column + row) % 2 == 0 {
                let turn = (7 * column + 3 * row) as f32;
                frame[world]
                    .sprite(&self.pillar.color, middle)
                    .normals(&self.pillar.normals)
                    .size(Vec2::splat(2.0 * PILLAR))
                    .rotation(turn);
                frame[pillars].circle(middle, PILLAR - 1.0, Color::WHITE);
            }
        }

        let lamps: Vec<_> = (0..LAMPS).map(|index| lamp(index, size, time)).collect();
        for &(at, _, color) in &lamps {
            frame[flames].circle(at, 3.0, color.mix(Color::WHITE, 0.15).brightness(6.0));
        }
        for name in ["reach", "lit"] {
            let shader = frame.find::<Shader>(name)?;
            frame[shader].set_array("lamps", lamps.iter().copied())?;
        }
        Ok(())
    }
}

/// The place, radius and colour of a lamp. The first is large and warm, and circles the middle.
fn lamp(index: u32, size: Vec2, time: f32) -> (Vec2, f32, Color) {
    if index == 0 {
        return (
            size / 2.0 + 150.0 * Vec2::from_angle(0.3 * time + 3.0),
            760.0,
            Color::hex(0xffb468).brightness(0.8),
        );
    }
    let spread = |step: f32| (0.5 + index as f32 * step).fract();
    let (home, turn) = (vec2(spread(0.754_878), spread(0.569_84)), TAU * spread(0.618_034));
    let at = home * size + 70.0 * vec2((turn + 0.5 * time).cos(), (2.0 * turn + 0.37 * time).sin());
    (at, 130.0, Color::hsv(160.0 + 160.0 * home.x + 30.0 * spread(0.31), 0.75, 1.0).brightness(0.3))
}

fn app() -> Result<App> {
    let courtyard = Courtyard { cobbles: art::cobbles(TILE as u32)?, pillar: art::pillar(64)? };
    Ok(App::new("Lights", ()).layer("courtyard", courtyard))
}

fn main() -> Result<()> {
    app()?.run()
}

#[cfg(all(test, feature = "inspector"))]
#[path = "../../../tests/monkey/mod.rs"]
mod monkey;
