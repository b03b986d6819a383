use std::f32::consts::FRAC_PI_2;

use patchlight_world::glam::vec2;
use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

#[test]
fn children_move_pause_and_end_with_their_parents() -> Result<()> {
    let mut world = world(&[]);
    let arm = world.spawn((Transform::at([10.0, 0.0]).rotated(FRAC_PI_2).scaled([2.0, 2.0]),));
    let [hand, ring] = [5.0, 1.0].map(|x| world.spawn((Transform::at([x, 0.0]),)));
    for (entity, name, parent) in [(arm, "arm", None), (hand, "hand", Some(arm)), (ring, "ring", Some(hand))]
    {
        world.set_name(entity, name)?;
        world.set_parent(entity, parent)?;
    }
    near2(position(&world, ring), [10.0, 12.0], 1e-5);
    assert_eq!(
        (world.find("arm/hand/ring"), world.find("ring"), world.find("arm/ring")),
        (Some(ring), Some(ring), None)
    );
    starts(world.set_parent(arm, ring).unwrap_err(), "entity `arm` cannot be put under itself");

    world.set_state(ring, EntityState::Hidden)?;
    world.set_state(arm, EntityState::Paused)?;
    let states = |world: &World| [arm, hand, ring].map(|entity| world.get::<Meta>(entity).unwrap().state());
    assert_eq!(states(&world), [EntityState::Paused, EntityState::Paused, EntityState::Hidden]);
    world.set_state(arm, EntityState::Active)?;
    assert_eq!(states(&world), [EntityState::Active, EntityState::Active, EntityState::Hidden]);

    assert!(world.despawn(hand) && !world.despawn(ring));
    assert_eq!((world.entities(), world.find("ring")), (vec![arm], None));
    assert!(world.get::<Meta>(arm).unwrap().children().is_empty());
    Ok(())
}

#[derive(Default)]
struct Diary(Vec<String>);

#[derive(Default, Serialize, Deserialize)]
struct Noisy {
    name: String,
    leaves: Option<bool>,
}

impl Noisy {
    fn say(&self, world: &mut World, what: &str) -> Result<()> {
        world.singleton_mut::<Diary>().0.push(format!("{} {what}", self.name));
        Ok(())
    }
}

impl Behavior for Noisy {
    fn attach(&mut self, world: &mut World, _: Entity) -> Result<()> {
        self.say(world, "attach")
    }

    fn enable(&mut self, world: &mut World, _: Entity) -> Result<()> {
        self.say(world, "enable")
    }

    fn tick(&mut self, world: &mut World, me: Entity, _: f32) -> Result<()> {
        self.leaves.map(|with_entity| if with_entity { world.despawn(me) } else { world.remove::<Self>(me) });
        self.say(world, "tick")
    }

    fn event(&mut self, world: &mut World, _: Entity, event: &Event) -> Result<()> {
        self.say(world, &format!("{}{}", event.name, event.data.to::<u8>()?))
    }

    fn disable(&mut self, world: &mut World, _: Entity) -> Result<()> {
        self.say(world, "disable")
    }

    fn detach(&mut self, world: &mut World, me: Entity) -> Result<()> {
        world.field::<f32>(me, "transform.rotation")?;
        self.say(world, "detach")
    }
}

fn heard(world: &mut World) -> String {
    run(world, 1);
    std::mem::take(&mut world.singleton_mut::<Diary>().0).join(", ")
}

#[test]
fn a_behaviour_hears_of_each_step_of_its_life_once_and_in_order() -> Result<()> {
    let mut world = world(&[]);
    world.register_behavior::<Noisy>("noisy")?;
    let [a, b] = ["a", "b"].map(|name| world.spawn((Noisy { name: name.into(), leaves: None },)));
    world.set_state(b, EntityState::Paused)?;
    assert_eq!(heard(&mut world), "a attach, a enable, b attach, a tick");
    world.set_state(b, EntityState::Active)?;
    world.emit("all", 1)?;
    world.send(b, "own", 2)?;
    assert_eq!(heard(&mut world), "b enable, a tick, b tick, a all1, b all1, b own2");
    world.set_state(a, EntityState::Hidden)?;
    world.despawn(b);
    assert_eq!(heard(&mut world), "b disable, b detach, a disable");
    world.remove_component(a, "noisy")?;
    assert_eq!(heard(&mut world), "a detach");
    for with_entity in [false, true] {
        let own = world.spawn((Noisy { name: "c".into(), leaves: Some(with_entity) },));
        assert_eq!(heard(&mut world), "c attach, c enable, c tick, c disable, c detach");
        assert_eq!((world.contains(own), heard(&mut world)), (!with_entity, String::new()));
    }
    Ok(())
}

#[test]
fn any_field_is_reached_by_name_and_a_wrong_value_changes_nothing() -> Result<()> {
    let mut world = world(&[]);
    let entity = world.spawn(());
    world.set_field(entity, "health.most", 7.0)?;
    world.set_field(entity, "transform.position.y", 3)?;
    world.set_field(entity, "body.colliders.feet.shape.circle", 4)?;
    world.set_field(entity, "sprite.tint", "#ff000080")?;
    assert_eq!(world.components(entity), ["body", "health", "sprite", "transform"]);
    assert_eq!(world.get::<Body>(entity).unwrap().colliders()["feet"].shape, Shape::Circle(4.0));
    near(world.field(entity, "sprite.tint.3")?, 0.5, 0.01);
    for (path, value, error) in [
        (
            "health.most",
            Value::new(-1)?,
            "`health.most`: expected a whole number from 0 to 4294967295, found -1",
        ),
        ("health.mots", Value::new(1)?, "`health`: unknown key `mots`; did you mean `most`?"),
        ("helth.most", Value::new(1)?, "no component is registered as `helth`; did you mean `health`?"),
        ("body.kind", Value::new("statik")?, "`body.kind`: unknown option `statik`; did you mean `static`?"),
        ("transform.position.z", Value::new(1)?, "`transform.position`: a vector has just the keys"),
    ] {
        starts(world.set_field(entity, path, value).unwrap_err(), error);
    }
    assert_eq!((world.field::<u32>(entity, "health.most")?, position(&world, entity)), (7, vec2(0.0, 3.0)));
    world.set_field(Singletons, "physics.gravity.y", 5)?;
    assert_eq!(world.singleton::<Physics>().unwrap().gravity, vec2(0.0, 5.0));
    assert!(world.register::<u8>("health").is_err() && world.register::<u8>("prefab").is_err());
    Ok(())
}

#[test]
fn a_table_names_the_place_of_a_mistake_and_keeps_its_last_good_rows() -> Result<()> {
    let folder = Folder::new(&[(
        "foes.toml",
        "kind = 'table'\n[rows.rat]\nmost = 2\nnow = 1\n[rows.big]\nlike = 'rat'\nmost = 9",
    )]);
    let mut world = world_in(&folder.files());
    let rows = |world: &mut World| {
        Vec::from_iter(world.table::<Health>("foes.toml").unwrap().iter().map(|(_, it)| (it.now, it.most)))
    };
    assert_eq!(rows(&mut world), [(1, 2), (1, 9)]);
    for (from, to, fault) in [
        ("most = 2", "most = 'x'", "foes.toml:3:8: `rat.most`: expected a whole number"),
        ("most = 'x'", "like = 'big'", "foes.toml:6:8: a row cannot be like itself: rat -> big -> rat"),
    ] {
        folder.edit("foes.toml", from, to);
        assert!(world.reload().unwrap());
        assert_eq!(rows(&mut world), [(1, 2), (1, 9)]);
        starts(only_fault(&mut world), fault);
    }
    folder.edit("foes.toml", "like = 'big'", "most = 3");
    assert!(world.reload().unwrap() && !world.reload().unwrap());
    assert_eq!(rows(&mut world), [(1, 3), (1, 9)]);
    Ok(())
}

#[test]
fn a_world_can_go_to_another_thread() {
    let mut world = world(&[]);
    let moved = std::thread::spawn(move || {
        run(&mut world, 2);
        world.ticks()
    });
    assert_eq!(moved.join().unwrap(), 2);
}
