//! The sample's scripts, which keep all that they wait for in timers.

use patchlight_world::glam::Vec2;
use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Score {
    coins: u32,
    falls: u32,
    finish: Option<f32>,
}

fn level() -> World {
    let mut world = World::new(&Files::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/assets")));
    world.register::<Score>("score").expect("the name is free");
    world
}

/// One tick of a run that collects coins, beats a slime and reaches the flag.
fn play(world: &mut World) {
    let is_within = |spans: &[[u64; 2]]| spans.iter().any(|&[from, to]| (from..to).contains(&world.ticks()));
    let walks = is_within(&[[21, 432], [466, 486], [583, 787]]);
    let jumps = is_within(&[[138, 158], [320, 340], [352, 372], [594, 614], [713, 733]]);
    world.action_mut("walk", None).vector = if walks { Vec2::X } else { Vec2::ZERO };
    world.action_mut("jump", None).set_held(jumps);
    world.action_mut("again", None);
    run(world, 1);
}

#[test]
fn a_save_of_the_platformer_cuts_no_wait_and_leaves_no_ghost() -> Result<()> {
    let (mut world, mut loaded, mut saves, mut counts) = (level(), level(), Vec::new(), Vec::new());
    world.load_scene("platformer/level.toml")?;
    while world.ticks() < 850 {
        counts.push(world.len());
        if world.ticks() % 10 == 0 {
            saves.push((world.ticks() as usize, world.to_toml()?));
        }
        play(&mut world);
    }
    assert!(world.singleton_mut::<Score>().finish.is_some() && world.find_all("slime").count() < 2);
    // These are saved while a coin fades or a foe is flat.
    saves.retain(|(tick, _)| counts.get(tick + 10).is_some_and(|&later| later < counts[*tick]));
    assert!(saves.len() > 4, "{}", saves.len());
    for (tick, text) in saves {
        loaded.restore_toml(&text)?;
        (0..10).for_each(|_| play(&mut loaded));
        assert_eq!(loaded.len(), counts[tick + 10], "saved in tick {tick}");
    }
    assert_eq!([world.take_warnings(), loaded.take_warnings()], [[], []]);
    Ok(())
}
