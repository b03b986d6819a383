//! Sprites that all move and are all in sight, up to the canvas. Submitting that is the same work on both sides, and is not timed.

use std::cell::RefCell;

use patchlight_benchmarks::race_fresh;
use patchlight_render::{Canvas, DrawStatus, Frame, Handle, Renderer, Texture, raw};
use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::{Files, Sprite, Transform, View, World};

use crate::{Result, TICK, ratio};

const SPRITES: usize = 50_000;
pub const SCREEN: Vec2 = vec2(1280.0, 720.0);
const ROUNDS: usize = 100;

struct Velocity(Vec2);

fn files() -> Files {
    Files::embedded([("hero.png", &include_bytes!("../../../../samples/assets/platformer/art/hero.png")[..])])
}

/// Each has a place and a velocity that keep it on the screen for all rounds.
fn movers() -> Vec<(Vec2, Vec2)> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut pair = || vec2(random.f32(), random.f32()) - 0.5;
    Vec::from_iter((0..SPRITES).map(|_| (pair() * SCREEN / 2.0, pair() * 4.0)))
}

pub struct Screen {
    frame: Frame,
    canvas: Handle<Canvas>,
    pub renderer: Renderer,
}

impl Screen {
    pub fn new() -> Result<Self> {
        let mut frame = Frame::new();
        let canvas = frame.add(Canvas::new("world"));
        frame.output("world");
        let (device, queue) = wgpu::Device::noop(&Default::default());
        Ok(Self {
            frame,
            canvas,
            renderer: raw::renderer(&device, &queue, SCREEN.x as u32, SCREEN.y as u32)?,
        })
    }

    pub fn canvas(&mut self, view: &View) -> &mut Canvas {
        self.frame[self.canvas].set_camera(view.camera());
        &mut self.frame[self.canvas]
    }

    /// On wgpu's `noop` backend. This empties the canvas.
    pub fn submit(&mut self) {
        assert_eq!(self.renderer.draw(&mut self.frame, 0.0), Ok(DrawStatus::Drawn));
    }
}

/// Each side fills a canvas of its own.
fn race_to_canvas(mut one: impl FnMut(&mut Canvas), mut other: impl FnMut(&mut Canvas)) -> Result<f64> {
    let (screens, view) = (RefCell::new([Screen::new()?, Screen::new()?]), View::new(Vec2::ZERO, SCREEN));
    let empty = || {
        let mut screens = screens.borrow_mut();
        screens.iter_mut().for_each(Screen::submit);
        screens
    };
    let times =
        race_fresh(ROUNDS, empty, [&mut |it| one(it[0].canvas(&view)), &mut |it| other(it[1].canvas(&view))]);
    Ok(ratio(times, SPRITES))
}

struct Crowd {
    world: World,
}

impl Crowd {
    fn new(chain: usize) -> Result<Self> {
        let (mut world, mut last) = (World::new(&files()), None);
        for (index, (at, velocity)) in movers().into_iter().enumerate() {
            let above = last.filter(|_| index % chain > 0);
            let local = above.map_or(at, |(_, origin)| at - origin);
            let entity = world.spawn((Sprite::new("hero.png"), Transform::at(local), Velocity(velocity)));
            world.set_parent(entity, above.map(|(parent, _)| parent))?;
            last = Some((entity, at));
        }
        Ok(Self { world })
    }

    /// A tick, and a frame between two ticks.
    fn frame(&mut self, canvas: &mut Canvas) {
        for (transform, velocity) in self.world.query_mut::<(&mut Transform, &Velocity)>() {
            transform.position += velocity.0 * TICK;
        }
        self.world.tick(TICK);
        self.world.draw(canvas, &View::new(Vec2::ZERO, SCREEN), 0.5);
    }
}

pub fn over_floor() -> Result<f64> {
    let (mut crowd, mut movers) = (Crowd::new(1)?, movers());
    let texture = Texture::load(&files(), "hero.png")?.pixelated();
    let floor = |canvas: &mut Canvas| {
        for (at, velocity) in &mut movers {
            *at += *velocity * TICK;
            canvas.sprite(&texture, *at);
        }
    };
    let figure = race_to_canvas(|canvas| crowd.frame(canvas), floor);
    assert_eq!(crowd.world.take_faults(), []);
    figure
}

pub fn chains() -> Result<f64> {
    let (mut chained, mut flat) = (Crowd::new(100)?, Crowd::new(1)?);
    race_to_canvas(|canvas| chained.frame(canvas), |canvas| flat.frame(canvas))
}
