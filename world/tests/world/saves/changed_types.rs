//! A save, and a later version of one type or of its prefab.

use std::collections::BTreeMap;

use patchlight_world::*;
use serde::{Deserialize, Serialize};

use crate::rig::*;

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)] $item)* };
}

fn game<T: Component>(files: &Files) -> Result<World> {
    let mut world = World::new(files);
    world.register::<T>("it").map(|()| world)
}

fn prefab(text: &str) -> Files {
    Files::embedded([("p.toml", format!("kind = 'prefab'\n{text}"))])
}

/// What `played` has become, and the number of warnings.
fn updated<Old: Component, New: Component + Clone>(
    [old, new]: [&str; 2],
    played: Old,
) -> Result<(New, usize)> {
    let (mut old, mut new) = (game::<Old>(&prefab(old))?, game::<New>(&prefab(new))?);
    let entity = old.prefab("p.toml").spawn()?;
    old.insert(entity, played)?;
    new.restore_toml(&old.to_toml()?)?;
    let restored = New::clone(&new.get::<New>(new.entities()[0]).expect("it has the component"));
    Ok((restored, new.take_warnings().len()))
}

types! {
    #[serde(tag = "sort", content = "amount")]
    enum Loot { #[default] Empty, Gold(u32), Skill(u32), Key(String) }
    #[serde(tag = "sort", content = "amount")]
    enum LessLoot { #[default] Empty, Gold(u32) }
    #[serde(tag = "sort")]
    enum Gait { #[default] Idle, Walk { speed: u32, steps: u32 }, Run { speed: u32, steps: u32 } }
    struct Holder<T> { held: T }
    enum Gem { #[default] Ruby, Opal }
    enum LessGem { #[default] Ruby }
}

#[test]
fn a_tagged_enum_keeps_its_variant_together_with_its_content() -> Result<()> {
    let gold = "it.held = { sort = 'Gold', amount = 1 }";
    for new in ["it.held = { sort = 'Skill', amount = 7 }", "it.held = { sort = 'Key', amount = 'red' }"] {
        let played = Holder { held: Loot::Gold(50) };
        assert_eq!(updated([gold, new], played.clone())?, (played, 0));
    }
    let running = Gait::Run { speed: 1, steps: 0 };
    assert_eq!(
        updated(["it = { sort = 'Walk', speed = 1, steps = 0 }", "it = true"], running.clone())?,
        (running, 0)
    );
    for held in [Loot::Skill(5000), Loot::Key("red".into())] {
        assert_eq!(updated([gold; 2], Holder { held })?, (Holder { held: LessLoot::Gold(1) }, 1));
    }
    Ok(())
}

#[test]
fn a_live_edit_goes_into_a_tagged_enum_only_while_its_variant_stays() -> Result<()> {
    let folder = Folder::new(&[("p.toml", "kind = 'prefab'\nit = { sort = 'Walk', speed = 1, steps = 0 }")]);
    let mut world = game::<Gait>(&folder.files())?;
    let entity = world.prefab("p.toml").spawn()?;
    world.insert(entity, Gait::Walk { speed: 1, steps: 9 })?;
    for (from, to) in [("speed = 1", "speed = 2"), ("Walk", "Run")] {
        folder.edit("p.toml", from, to);
        world.reload()?;
        assert_eq!(*world.get::<Gait>(entity).unwrap(), Gait::Walk { speed: 2, steps: 9 });
    }
    Ok(())
}

#[test]
fn a_lost_variant_leaves_a_tuple_its_length_and_a_map_its_other_entries() -> Result<()> {
    type Old = (Gem, String, [Gem; 2], BTreeMap<String, Gem>);
    let gems = (0..3000).map(|index| (index.to_string(), if index == 7 { Gem::Ruby } else { Gem::Opal }));
    let held: Old = (Gem::Opal, "Opal".into(), [Gem::Ruby, Gem::Opal], gems.collect());
    let wanted = (
        LessGem::Ruby,
        "Opal".to_owned(),
        [LessGem::Ruby, LessGem::Ruby],
        BTreeMap::from([("7".to_owned(), LessGem::Ruby)]),
    );
    for prefabs in [["", ""], ["it = true"; 2]] {
        assert_eq!(updated(prefabs, Holder { held: held.clone() })?, (Holder { held: wanted.clone() }, 1));
    }
    Ok(())
}

types! {
    struct Marker;
    struct Hp { hp: u32 }
    struct Renamed { #[serde(alias = "hp")] life: u32 }
    #[serde(from = "AnyLife")]
    struct Share { life: f32 }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum AnyLife {
    Old { hp: u32 },
    New { life: f32 },
}

impl From<AnyLife> for Share {
    fn from(any: AnyLife) -> Self {
        match any {
            AnyLife::Old { hp } => Self { life: hp as f32 / 100.0 },
            AnyLife::New { life } => Self { life },
        }
    }
}

#[test]
fn a_marker_gains_fields_and_a_struct_converts_from_its_old_form() -> Result<()> {
    assert_eq!(updated(["", ""], Marker)?, (Hp { hp: 0 }, 0));
    for prefabs in [["", ""], ["it.hp = 100", "it.life = 1"]] {
        assert_eq!(updated(prefabs, Hp { hp: 50 })?, (Share { life: 0.5 }, 0));
    }
    Ok(())
}

#[test]
fn a_field_that_was_set_at_the_spawn_stays_so_under_its_new_name() -> Result<()> {
    let mut old = game::<Hp>(&prefab("it.hp = 5"))?;
    old.prefab("p.toml").set("it.hp", 5).spawn()?;
    let mut save = old.to_toml()?;
    for text in ["it.life = 5", "it.life = 9"] {
        let mut new = game::<Renamed>(&prefab(text))?;
        new.restore_toml(&save)?;
        assert_eq!(new.field::<u32>(new.entities()[0], "it.life")?, 5);
        save = new.to_toml()?;
    }
    Ok(())
}

#[test]
fn a_saved_system_follows_an_update_as_a_component_does() -> Result<()> {
    types! {
        struct Old { rain: Option<Option<u8>>, wind: u8, eye: Link }
        struct New { rain: Option<Option<u8>>, snow: u8, eye: Link }
        struct Wrong { rain: bool }
    }
    impl System for Old {
        const NAME: &str = "weather";
    }
    impl System for New {
        const NAME: &str = "weather";
    }
    impl System for Wrong {
        const NAME: &str = "weather";
    }
    let [mut old, mut new, mut wrong] = [(); 3].map(|()| world(&[]));
    old.add_saved_system::<Old>()
        .and(new.add_saved_system::<New>())
        .and(wrong.add_saved_system::<Wrong>())?;
    *old.system_mut()? = Old { rain: Some(None), wind: 5, eye: old.spawn(()).into() };
    new.system_mut::<New>()?.snow = 77;
    new.restore_toml(&old.to_toml()?)?;
    assert_eq!(*new.system::<New>()?, New { rain: Some(None), snow: 0, eye: new.entities()[0].into() });
    starts(new.take_warnings()[0].message(), "`weather` has no field `wind` any more");
    assert!(wrong.restore_toml(&old.to_toml()?).is_err() && wrong.is_empty());
    Ok(())
}

#[test]
fn a_change_that_todays_type_rejects_is_refused_at_its_line() {
    types! {
        #[serde(try_from = "Hp")]
        struct Few { hp: u32 }
    }
    impl TryFrom<Hp> for Few {
        type Error = &'static str;

        fn try_from(Hp { hp }: Hp) -> std::result::Result<Self, Self::Error> {
            if hp < 10 { Ok(Self { hp }) } else { Err("too many") }
        }
    }
    let error = updated::<Hp, Few>(["it.hp = 1"; 2], Hp { hp: 50 }).unwrap_err();
    assert_eq!(error.to_string(), "save:11:13: `it`: too many");
}
