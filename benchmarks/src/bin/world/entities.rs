//! Making, ending, saving and restoring instances of a prefab that has a sprite and a component of the game's.

use std::fs;

use patchlight_benchmarks::race_fresh;
use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::{Entity, Files, Sprite, Transform, World, hecs};
use serde::{Deserialize, Serialize};

use crate::{Result, ratio};

const COUNT: usize = 10_000;
const ROUNDS: usize = 30;

const BAT: &str = "kind = 'prefab'
    sprite = { image = 'art/bat.png', depth = 1 }
    health = { now = 2, most = 2 }";

#[derive(Default, Serialize, Deserialize)]
struct Health {
    now: u32,
    most: u32,
}

fn empty() -> World {
    let mut world = World::new(&Files::embedded([("bat.toml", BAT)]));
    world.register::<Health>("health").expect("the name is free");
    world
}

fn place(index: usize) -> Vec2 {
    vec2(index as f32 * 0.37, (index % 100) as f32 * 7.3)
}

fn fill(world: &mut World, count: usize) {
    for index in 0..count {
        world.prefab("bat.toml").at(place(index)).spawn().expect("the prefab is good");
    }
}

fn fill_bare(bare: &mut hecs::World) {
    let mut sprite = Sprite::new("art/bat.png");
    sprite.depth = 1.0;
    for index in 0..COUNT {
        bare.spawn((Transform::at(place(index)), sprite.clone(), Health { now: 2, most: 2 }));
    }
}

/// Both sides start each round with new worlds, and drop them outside the timing.
fn against_bare_hecs(mut work: impl FnMut(&mut World)) -> f64 {
    let fresh = || (empty(), hecs::World::new());
    let times =
        race_fresh(ROUNDS, fresh, [&mut |both| work(&mut both.0), &mut |both| fill_bare(&mut both.1)]);
    ratio(times, COUNT)
}

pub fn spawn() -> Result<f64> {
    Ok(against_bare_hecs(|world| fill(world, COUNT)))
}

fn save_of_moved(count: usize) -> Result<String> {
    let mut world = empty();
    fill(&mut world, count);
    for transform in world.query_mut::<&mut Transform>() {
        transform.position += vec2(1.234, 5.678);
    }
    Ok(world.to_toml()?)
}

pub fn restore() -> Result<f64> {
    let save = save_of_moved(COUNT)?;
    Ok(against_bare_hecs(|world| {
        world.restore_toml(&save).expect("the save is good");
        assert_eq!(world.len(), COUNT);
    }))
}

pub fn save_bytes() -> Result<f64> {
    Ok(save_of_moved(COUNT)?.len() as f64 / COUNT as f64)
}

/// The peak of the whole process, whose earlier peak Linux is told to forget. Run it alone, as freed memory counts too.
pub fn restore_peak() -> Result<f64> {
    let (save, mut world) = (save_of_moved(50_000)?, empty());
    fs::write("/proc/self/clear_refs", "5")?;
    world.restore_toml(&save)?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("there is no peak")?;
    Ok(peak.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
}

/// One by one, the oldest first.
pub fn despawn_growth() -> Result<f64> {
    let siblings = |count| {
        let mut world = empty();
        let parent = world.spawn(());
        let spawn = |_| world.prefab("bat.toml").under(parent).spawn().expect("the prefab is good");
        let children = Vec::from_iter((0..count).map(spawn));
        (world, children)
    };
    let end = |(world, children): &mut (World, Vec<Entity>)| {
        assert!(children.iter().all(|&child| world.despawn(child)));
    };
    let fresh = || (siblings(10 * COUNT), siblings(COUNT));
    Ok(ratio(race_fresh(9, fresh, [&mut |both| end(&mut both.0), &mut |both| end(&mut both.1)]), COUNT))
}
