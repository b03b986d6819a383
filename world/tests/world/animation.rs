use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;

use crate::rig::*;

/// For each tick, the x of the sprite's region, and the events.
fn film(world: &mut World, entity: Entity, delta: f32, ticks: usize) -> String {
    let frame = |_| {
        world.tick(delta);
        let events = String::from_iter(world.events().iter().map(|event| format!("({})", event.name)));
        format!("{}{events}", world.field::<f32>(entity, "sprite.region.0").unwrap_or(-1.0))
    };
    Vec::from_iter((0..ticks).map(frame)).join(" ")
}

#[test]
fn clips_on_a_grid_loop_turn_and_end_and_send_their_events_at_any_tick_length() -> Result<()> {
    let mut world = world(&[]);
    let animation = Animation::from_grid([10.0, 8.0], 4)
        .with("run", Clip::new([1, 2, 3], 10.0).event("step", 1))
        .with("sway", Clip::new([0, 1, 2], 10.0).repeat(Repeat::PingPong))
        .with("die", Clip::new([5, 6], 10.0).repeat(Repeat::Once));
    let hero = world.spawn((animation.playing("run"),));
    assert_eq!(film(&mut world, hero, 0.05, 8), "10 20(step) 20 30 30 10 10 20(step)");
    assert_eq!(film(&mut world, hero, 0.7, 1), "30(step)(step)");
    world.set_field(hero, "animation.clip", "sway")?;
    assert_eq!(film(&mut world, hero, 0.1, 5), "10 20 10 0 10");
    world.set_field(hero, "animation.clip", "die")?;
    assert_eq!(film(&mut world, hero, 0.1, 3), "20 20(end:die) 20");
    assert_eq!(world.get::<Sprite>(hero).unwrap().region, Some([20.0, 8.0, 10.0, 8.0]));
    world.set_field(hero, "animation.clip", "rum")?;
    assert!(only_fault(&mut world).ends_with("no clip is named `rum`; did you mean `run`?"));
    Ok(())
}

#[test]
fn aseprites_sheets_give_frames_times_tags_and_trims_as_a_hash_or_an_array() -> Result<()> {
    let frame = |x: u32, time: u32| {
        format!(
            r#"{{ "frame": {{ "x": {x}, "y": 0, "w": 6, "h": 7 }}, "rotated": false, "trimmed": true, "duration": {time},
            "spriteSourceSize": {{ "x": 1, "y": 2, "w": 6, "h": 7 }}, "sourceSize": {{ "w": 9, "h": 9 }} }}"#
        )
    };
    let [a, b, c] = [frame(0, 100), frame(6, 200), frame(12, 100)];
    for frames in
        [format!("[{a}, {b}, {c}]"), format!(r#"{{ "h 9.ase": {a}, "h 10.ase": {b}, "h 11.ase": {c} }}"#)]
    {
        let tags = r#"[{ "name": "back", "from": 0, "to": 2, "direction": "reverse" }, { "name": "nod", "from": 0, "to": 1, "direction": "pingpong", "repeat": "2" }]"#;
        let sheet =
            format!(r#"{{ "frames": {frames}, "meta": {{ "image": "h.png", "frameTags": {tags} }} }}"#);
        let mut world = world(&[("art/h.json", &sheet)]);
        let hero = world.spawn((Animation::from_sheet("art/h.json")
            .with("back", Clip::default().event("thud", 2))
            .playing("back"),));
        assert_eq!(film(&mut world, hero, 0.1, 4), "6 6 0(thud) 12");
        world.set_field(hero, "animation.clip", "nod")?;
        assert_eq!(film(&mut world, hero, 0.1, 4), "6 6 0 0(end:nod)");
        let sprite = world.get::<Sprite>(hero).unwrap();
        assert_eq!((sprite.image.as_str(), sprite.trim), ("art/h.png", Some([1.0, 2.0, 9.0, 9.0])));
    }
    Ok(())
}

#[test]
fn tracks_ease_any_registered_field_and_stop_when_their_target_is_gone() -> Result<()> {
    let lamp = r##"kind = "prefab"
        transform.position = [100, 0]
        sprite.tint = "#000000"
        entities.fuel.health.now = 10
        tracks.sway = { field = "transform.position", relative = true, repeat = "ping_pong", keys = [{ time = 1, value = [40, 0], ease = "quad_in" }] }
        tracks.glow = { field = "sprite.tint", keys = [{ time = 0.5, value = "#ff0000" }] }
        tracks.burn = { field = "health.now", target = "@fuel", keys = [{ time = 10, value = 0 }] }
        tracks.blink = { field = "sprite.visible", repeat = "loop", keys = [{ time = 0.5, value = false }, { time = 1, value = true }] }"##;
    let mut world = world(&[("lamp.toml", lamp)]);
    let (lamp, fuel) = (world.prefab("lamp.toml").spawn()?, world.find("fuel").unwrap());
    let look = |world: &World| {
        (
            position(world, lamp).x,
            world.field(lamp, "sprite.tint.0").unwrap(),
            world.field(lamp, "sprite.visible").unwrap(),
        )
    };
    world.tick(0.25);
    assert_eq!(look(&world), (102.5, 0.5, true));
    world.tick(0.25);
    assert_eq!((look(&world), &*world.events()[0].name), ((110.0, 1.0, false), "end:glow"));
    world.tick(0.75);
    assert_eq!((look(&world), world.field(fuel, "health.now")?), ((122.5, 1.0, true), 9));
    world.despawn(fuel);
    run(&mut world, 2);
    assert!(!world.field::<bool>(lamp, "tracks.burn.playing")?);
    starts(
        world.animate(lamp, Track::new("sprite.dept").key(1.0, 1, Ease::Linear)?).unwrap_err(),
        "`sprite.dept`: there is no `dept`",
    );
    Ok(())
}

#[test]
fn easings_have_their_known_values() {
    use Ease::*;
    for (ease, quarter) in [
        (SineInOut, 0.146_447),
        (QuadOut, 0.4375),
        (CubicInOut, 0.0625),
        (BackIn, -0.064_137),
        (ElasticOut, 0.911_612),
        (BounceOut, 0.472_656),
        (BounceIn, 0.027_344),
    ] {
        near(ease.apply(0.25), quarter, 1e-4);
        assert_eq!([ease.apply(0.0), ease.apply(1.0)], [0.0, 1.0]);
    }
}

#[test]
fn a_machine_keeps_several_states_by_its_groups_events_times_and_blocks() -> Result<()> {
    let hero = r#"kind = "prefab"
        animation.clips = { walk.frames = [0], fly.frames = [1] }
        [machine]
        start = ["walking"]
        on.hit = "hurt"
        states.walking = { group = "legs", clip = "walk", on.jump = "flying" }
        states.flying = { group = "legs", clip = "fly" }
        states.hurt = { after = 0.5, next = "shielded", blocked_by = ["shielded"] }
        states.shielded = { after = 1 }"#;
    let mut world = world(&[("hero.toml", hero)]);
    let hero = world.prefab("hero.toml").spawn()?;
    let after = |world: &mut World, event: &str, ticks| {
        world.send(hero, event, ()).unwrap();
        run(world, ticks);
        Vec::from_iter(world.get::<Machine>(hero).unwrap().active()).join(" ")
    };
    assert_eq!(after(&mut world, "hit", 1), "hurt walking");
    assert_eq!(after(&mut world, "jump", 29), "flying hurt");
    assert_eq!(
        (after(&mut world, "hit", 1), world.field(hero, "sprite.region.0")?),
        ("flying shielded".into(), 16.0)
    );
    assert_eq!(
        Vec::from_iter(world.events().iter().map(|event| &*event.name)),
        ["hit", "exit:hurt", "enter:shielded"]
    );
    assert_eq!([world.enter(hero, "hurt")?, world.enter(hero, "walking")?], [false, true]);
    assert_eq!(after(&mut world, "", 60), "walking");
    Ok(())
}

#[test]
fn a_camera_follows_alike_at_any_rate_and_keeps_to_its_dead_zone_and_bounds() -> Result<()> {
    for rate in [30, 60, 240] {
        let mut world = world(&[]);
        let target = world.spawn((Transform::at([500.0, 500.0]),));
        let mut camera = Camera::following(target);
        (camera.half_life, camera.dead_zone, camera.bounds) =
            (0.5, vec2(40.0, 40.0), Some([Vec2::ZERO, vec2(2000.0, 540.0)]));
        let camera = world.spawn((camera,));
        let after = |world: &mut World, ticks| {
            (0..ticks).for_each(|_| world.tick(1.0 / rate as f32));
            world.view([200.0, 100.0], 1.0).unwrap().position
        };
        assert_eq!([0, 1].map(|ticks| after(&mut world, ticks)), [vec2(500.0, 490.0); 2]);
        world.teleport(target, [920.0, 485.0])?;
        near2(after(&mut world, rate), [800.0, 490.0], 0.01);
        assert_eq!(position(&world, camera).y, 500.0);
        world.set_field(camera, "camera.shake", 8)?;
        let shaken = (0..rate / 10).map(|_| (after(&mut world, 1).y - 490.0).abs()).fold(0.0, f32::max);
        assert!((1.0..8.0).contains(&shaken) && after(&mut world, rate).y == 490.0, "{shaken}");
    }
    Ok(())
}
