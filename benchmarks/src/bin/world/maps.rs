//! A tick and a frame of a map that scrolls, up to the submit on wgpu's `noop` backend.

use patchlight_benchmarks::race;
use patchlight_world::glam::Vec2;
use patchlight_world::{Files, View, World};

use crate::drawing::{SCREEN, Screen};
use crate::{Result, TICK};

const ROUNDS: usize = 400;

struct Scroller {
    world: World,
    screen: Screen,
    side: f32,
}

impl Scroller {
    /// Two layers of 16-pixel tiles, one full and one half so, with some that are solid or animated.
    fn new(side: usize) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut layer = |most: u32| {
            let cells = Vec::from_iter(
                (0..side * side)
                    .map(|_| Some(random.u32(1..=most)).filter(|&gid| gid <= 24).unwrap_or(0).to_string()),
            );
            format!(
                r#"<layer width="{side}" height="{side}"><data encoding="csv">{}</data></layer>"#,
                cells.join(",")
            )
        };
        let map = format!(
            r#"<map version="1.8" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="24" columns="8">
            <image source="tiles.png" width="128" height="48"/>
            <tile id="0"><objectgroup><object id="1" width="16" height="16"/></objectgroup></tile>
            <tile id="1"><animation><frame tileid="1" duration="90"/><frame tileid="2" duration="90"/></animation></tile>
            </tileset>{}{}</map>"#,
            layer(24),
            layer(48)
        );
        let tiles = include_bytes!("../../../../samples/assets/platformer/art/tiles.png");
        let mut world =
            World::new(&Files::embedded([("map.tmx", map.into_bytes()), ("tiles.png", tiles.to_vec())]));
        world.load_scene("map.tmx")?;
        Ok(Self { world, screen: Screen::new()?, side: 16.0 * side as f32 })
    }

    /// The view goes once round as much as the map allows, and never leaves it.
    fn scroll(&mut self) {
        self.world.tick(TICK);
        let turn = Vec2::from_angle(std::f32::consts::TAU * self.world.ticks() as f32 / ROUNDS as f32);
        let view = View::new(self.side / 2.0 + turn * (self.side - SCREEN) / 2.0, SCREEN);
        self.world.draw(self.screen.canvas(&view), &view, 1.0);
        self.screen.submit();
    }
}

pub fn growth() -> Result<f64> {
    let (mut large, mut small) = (Scroller::new(1000)?, Scroller::new(100)?);
    let [large_time, small_time] = race(ROUNDS, [&mut || large.scroll(), &mut || small.scroll()]);
    for mut scroller in [large, small] {
        assert!(
            scroller.screen.renderer.stats().passes > ROUNDS as u64
                && scroller.world.take_faults().is_empty()
        );
    }
    eprintln!("{:.3} ms against {:.3}", 1e3 * large_time, 1e3 * small_time);
    Ok(large_time / small_time)
}
