//! Setting one field, by name and by a track.

use std::collections::BTreeMap;

use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Limb {
    length: f32,
    #[serde(skip)]
    scars: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Walker {
    #[serde(alias = "pace")]
    speed: f32,
    aim: Vec2,
    bytes: [u8; 3],
    arm: Limb,
    legs: Vec<Limb>,
    tail: Option<Limb>,
    moods: BTreeMap<String, u8>,
    #[serde(skip)]
    route: Vec<u8>,
}

fn walker(world: &mut World) -> (Entity, Walker) {
    let limb = Limb { length: 1.0, scars: 2 };
    let own = Walker {
        arm: limb.clone(),
        legs: vec![limb.clone(); 2],
        tail: Some(limb),
        route: vec![1, 2],
        ..Walker::default()
    };
    world.register::<Walker>("walker").expect("the name is free");
    (world.spawn((own.clone(),)), own)
}

#[test]
fn setting_a_field_changes_nothing_else_that_serde_writes_or_skips() -> Result<()> {
    let mut world = world(&[]);
    let (entity, mut wanted) = walker(&mut world);
    type Change = fn(&mut Walker);
    let changes: [(&str, Change); 7] = [
        ("speed", |it| it.speed = 5.0),
        ("aim.y", |it| it.aim.y = 5.0),
        ("bytes.1", |it| it.bytes[1] = 5),
        ("arm.length", |it| it.arm.length = 5.0),
        ("legs.1.length", |it| it.legs[1].length = 5.0),
        ("moods.glad", |it| _ = it.moods.insert("glad".into(), 5)),
        ("pace", |_| {}),
    ];
    for (path, change) in changes {
        world.set_field(entity, &format!("walker.{path}"), 5)?;
        change(&mut wanted);
        assert_eq!(*world.get::<Walker>(entity).unwrap(), wanted, "{path}");
    }
    world.set_field(entity, "walker.legs", [Limb { length: 3.0, scars: 9 }])?;
    assert_eq!(
        world.get::<Walker>(entity).unwrap().legs,
        [Limb { length: 3.0, scars: 0 }],
        "a new item is new"
    );
    Ok(())
}

#[test]
fn a_refused_value_changes_nothing_even_halfway_through_a_list() {
    let mut world = world(&[]);
    let (entity, wanted) = walker(&mut world);
    let lengths = [Value::new(Limb::default()).unwrap(), Value::new(1).unwrap()];
    for (path, value, error) in [
        ("walker.bytes", Value::new([1, 2, 300]), "`walker.bytes.2`: expected a whole number from 0 to 255"),
        ("walker.legs", Value::new(lengths), "`walker.legs.1`: expected a table"),
        ("walker.speed", Value::new(true), "`walker.speed`: expected a number"),
        ("walker.arm.lenght", Value::new(1), "`walker.arm`: unknown key `lenght`; did you mean `length`?"),
        ("walker.route", Value::new([1]), "`walker`: unknown key `route`"),
    ] {
        starts(world.set_field(entity, path, value.unwrap()).unwrap_err(), error);
        assert_eq!(*world.get::<Walker>(entity).unwrap(), wanted, "{path}");
    }
}

#[test]
fn tracks_leave_skipped_fields_alone() -> Result<()> {
    let mut world = world(&[]);
    let (entity, mut wanted) = walker(&mut world);
    world.animate(
        entity,
        Track::new("walker.arm.length").key(1.0, 3.0, Ease::Linear)?.key(2.0, 7.0, Ease::Linear)?,
    )?;
    world.animate(entity, Track::new("walker.aim").key(2.0, vec2(8.0, 4.0), Ease::Linear)?)?;
    world.animate(entity, Track::new("walker.speed").key(2.0, 2.0, Ease::Linear)?)?;
    for (time, length) in [(0.5, 2.0), (1.0, 3.0), (1.5, 5.0), (2.0, 7.0)] {
        world.tick(0.5);
        wanted = Walker { speed: time, aim: time * vec2(4.0, 2.0), arm: Limb { length, scars: 2 }, ..wanted };
        assert_eq!(*world.get::<Walker>(entity).unwrap(), wanted);
    }
    assert_eq!(world.events().len(), 3);
    Ok(())
}

#[test]
fn a_track_whose_component_is_taken_away_stops_with_a_fault() -> Result<()> {
    let mut world = world(&[]);
    let ghost = world.spawn((Sprite::default(),));
    world.animate(ghost, Track::new("sprite.opacity").key(2.0, 0.0, Ease::Linear)?)?;
    world.remove::<Sprite>(ghost);
    world.tick(0.5);
    assert!(only_fault(&mut world).contains("the track `sprite_opacity` has stopped"));
    run(&mut world, 2);
    Ok(())
}

#[test]
fn a_type_that_checks_itself_is_still_checked() -> Result<()> {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(try_from = "Health")]
    struct Bounded {
        now: u32,
        most: u32,
        healer: Link,
    }
    impl TryFrom<Health> for Bounded {
        type Error = &'static str;

        fn try_from(Health { now, most, healer }: Health) -> std::result::Result<Self, &'static str> {
            if now <= most { Ok(Self { now, most, healer }) } else { Err("too much") }
        }
    }
    let mut world = world(&[]);
    world.register::<Bounded>("bounded")?;
    let entity = world.spawn((Bounded { most: 2, ..Bounded::default() },));
    world.set_field(entity, "bounded.now", 2)?;
    starts(world.set_field(entity, "bounded.now", 3).unwrap_err(), "`bounded`: too much");
    assert_eq!(world.field::<u32>(entity, "bounded.now")?, 2);
    Ok(())
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Grip {
    #[default]
    Empty,
    Holding(Limb),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Octopus {
    #[serde(flatten)]
    main: Limb,
    age: u8,
    spare: Option<Limb>,
    grip: Grip,
    arms: BTreeMap<String, Limb>,
    #[serde(skip)]
    ink: u8,
}

#[test]
fn accessors_keep_skipped_fields_where_serde_has_no_way_in() -> Result<()> {
    let mut world = World::new(&Files::new());
    world.register::<Octopus>("octopus")?;
    world.register_part("octopus", |it: &mut Octopus| Some(&mut it.main))?;
    world.register_part("octopus.age", |it: &mut Octopus| Some(&mut it.age))?;
    world.register_part("octopus.spare", |it: &mut Octopus| it.spare.as_mut())?;
    world.register_part("octopus.grip.Holding", |it: &mut Octopus| match &mut it.grip {
        Grip::Holding(limb) => Some(limb),
        Grip::Empty => None,
    })?;
    world.register_entries("octopus.arms", |it: &mut Octopus, key| it.arms.get_mut(key))?;
    let with = |length: f32, age| {
        let limb = Limb { length, scars: 2 };
        let (spare, grip) = (Some(limb.clone()), Grip::Holding(limb.clone()));
        Octopus { main: limb.clone(), age, spare, grip, arms: [("left".into(), limb)].into(), ink: 9 }
    };
    let octopus = world.spawn((with(1.0, 1),));
    let lengths = ["", "spare.", "grip.Holding.", "arms.left."].map(|part| format!("octopus.{part}length"));
    world.set_field(octopus, "octopus.age", 4)?;
    for path in &lengths {
        world.set_field(octopus, path, 5)?;
    }
    assert_eq!(world.get::<Octopus>(octopus).as_deref(), Some(&with(5.0, 4)));

    for path in &lengths {
        world.animate(octopus, Track::new(path).key(0.5, 7.0, Ease::Linear)?)?;
    }
    (0..40).for_each(|_| world.tick(1.0 / 60.0));
    assert_eq!(world.get::<Octopus>(octopus).as_deref(), Some(&with(7.0, 4)));

    let refusal = world.set_field(octopus, "octopus.spare.length", "long").unwrap_err();
    assert!(refusal.to_string().contains("octopus.spare.length"), "{refusal}");
    assert_eq!(world.get::<Octopus>(octopus).as_deref(), Some(&with(7.0, 4)));
    assert!(world.register_part("octopus.spare", |it: &mut Walker| it.tail.as_mut()).is_err());
    Ok(())
}

#[test]
fn vectors_of_any_dimension_have_named_parts() -> Result<()> {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Pose {
        at: glam::Vec3,
        turn: glam::Quat,
    }
    let mut world = World::new(&Files::embedded([("p.toml", "kind = 'prefab'\npose.at.z = 3")]));
    world.register::<Pose>("pose")?;
    let entity = world.prefab("p.toml").set("pose.at.y", 2).spawn()?;
    world.set_field(entity, "pose.at.0", 1)?;
    world.animate(entity, Track::new("pose.turn.w").key(0.1, -1.0, Ease::Linear)?)?;
    (0..10).for_each(|_| world.tick(1.0 / 60.0));
    let pose = Pose { at: glam::vec3(1.0, 2.0, 3.0), turn: glam::quat(0.0, 0.0, 0.0, -1.0) };
    assert_eq!(world.get::<Pose>(entity).as_deref(), Some(&pose));
    assert_eq!(world.field::<f32>(entity, "pose.at.z")?, 3.0);
    assert_eq!(world.field::<[f32; 3]>(entity, "pose.at")?, [1.0, 2.0, 3.0]);
    for wrong in [world.set_field(entity, "pose.at", Vec2::ONE), world.set_field(entity, "pose.at.w", 1)] {
        assert!(wrong.unwrap_err().to_string().contains("pose.at"));
    }
    assert_eq!(world.get::<Pose>(entity).as_deref(), Some(&pose));
    Ok(())
}
