//! Derived types with serde's attributes, which change what it writes and how it reads.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::CString;

use fastrand::Rng;
use patchlight_world::glam::{Vec2, vec2};
use patchlight_world::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Walk { speed: f32 },
    Fly { height: f32, wings: Option<Option<u8>> },
    Count(u64),
    Share(f64),
    Word(String),
    Slots(BTreeMap<u8, bool>),
    Mark(Marker),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Internal {
    Idle,
    Chase { prey: Link, since: u64 },
    Flee { from: Vec2, file: FilePath },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    One(i8),
    Two(i8, char),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Flat {
    inner: u64,
    by_number: HashMap<i32, String>,
}

/// Named as glam's is.
mod own {
    #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
    pub struct Vec2(pub f64, pub i64);
}

/// A map that keeps its order.
#[derive(Clone, Debug, Default, PartialEq)]
struct Ordered(Vec<(String, u8)>);

impl Serialize for Ordered {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Ordered {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        struct Entries;
        impl<'de> serde::de::Visitor<'de> for Entries {
            type Value = Ordered;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(
                self,
                mut map: A,
            ) -> std::result::Result<Ordered, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<std::result::Result<_, _>>()
                    .map(Ordered)
            }
        }
        deserializer.deserialize_map(Entries)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Skipping {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pet: Option<u8>,
}

impl Default for Skipping {
    fn default() -> Self {
        Self { items: vec![1, 2], pet: Some(3) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Flattening {
    #[serde(flatten)]
    flat: Flat,
    #[serde(flatten, skip_serializing_if = "Option::is_none")]
    mood: Option<Internal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Zoo {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    starting_items: Vec<String>,
    #[serde(skip_deserializing)]
    only_written: u8,
    gait: Untagged,
    mind: Internal,
    pair: Adjacent,
    skipping: Skipping,
    flattening: Flattening,
    by_cell: HashMap<(i8, i8), Untagged>,
    seen: HashSet<u16>,
    ordered: Ordered,
    bytes: CString,
    own: own::Vec2,
    wide: (i128, u128),
    unit: Option<()>,
    any: Value,
}

impl Default for Zoo {
    fn default() -> Self {
        Self { starting_items: vec!["bread".into()], ..zoo(&mut Rng::with_seed(0), Link::NONE) }
    }
}

fn untagged(random: &mut Rng) -> Untagged {
    match random.usize(..7) {
        0 => Untagged::Walk { speed: random.f32() },
        1 => Untagged::Fly {
            height: random.f32(),
            wings: [None, Some(None), Some(Some(2))][random.usize(..3)],
        },
        2 => Untagged::Count(random.u64(..) >> random.u32(..64)),
        3 => Untagged::Share(random.f64().round()),
        4 => Untagged::Word(["", "@", "@-", "12"][random.usize(..4)].into()),
        5 => Untagged::Slots([(random.u8(..), true)].into()),
        _ => Untagged::Mark(Marker),
    }
}

fn internal(random: &mut Rng, link: Link) -> Internal {
    match random.usize(..3) {
        0 => Internal::Idle,
        1 => Internal::Chase { prey: link, since: random.u64(..) },
        _ => Internal::Flee { from: vec2(random.f32(), -1.0), file: "a/b.png".into() },
    }
}

fn zoo(random: &mut Rng, link: Link) -> Zoo {
    let mut keys = ["a", "b", "c.d", "@e", ""];
    random.shuffle(&mut keys);
    let any =
        [Value::new(vec2(0.1, 2.0)), Value::new(0.1_f32), Value::new([link]), Value::new(Adjacent::One(1))];
    Zoo {
        starting_items: vec!["sword".into(); random.usize(..2)],
        only_written: 0,
        gait: untagged(random),
        mind: internal(random, link),
        pair: if random.bool() { Adjacent::One(random.i8(..)) } else { Adjacent::Two(1, random.char(..)) },
        skipping: Skipping { items: vec![7; random.usize(..2)], pet: random.bool().then_some(1) },
        flattening: Flattening {
            flat: Flat {
                inner: random.u64(..),
                by_number: (0..random.i32(0..3)).map(|it| (it, "x".into())).collect(),
            },
            mood: random.bool().then(|| internal(random, link)),
        },
        by_cell: (0..random.i8(0..4)).map(|index| ((index, -1), untagged(random))).collect(),
        seen: (0..random.u16(..9)).collect(),
        ordered: Ordered(keys[..random.usize(..5)].iter().map(|&key| (key.into(), 1)).collect()),
        bytes: CString::new([random.u8(1..), 255]).expect("there is no zero"),
        own: own::Vec2(random.f64(), random.i64(..)),
        wide: (random.i128(..), random.u128(..)),
        unit: random.bool().then_some(()),
        any: any[random.usize(..4)].clone().expect("serde can write it"),
    }
}

#[test]
fn seeded_values_of_every_form_come_back_equal() -> Result<()> {
    let fresh = || {
        let mut world = World::new(&Files::embedded([("zoo.toml", "kind = 'prefab'\nzoo = true")]));
        world.register::<Zoo>("zoo").map(|()| world)
    };
    for seed in 0..300 {
        let (mut played, mut restored) = (fresh()?, fresh()?);
        let wanted = |link: Entity| zoo(&mut Rng::with_seed(seed), link.into());
        let both = [played.prefab("zoo.toml").spawn()?, played.spawn(())];
        both.iter().try_for_each(|&entity| played.insert(entity, wanted(both[1])))?;
        let save = played.to_toml()?;
        restored.spawn(());
        restored.restore_toml(&save).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{save}"));
        let both = restored.entities();
        for &entity in &both {
            assert_eq!(*restored.get::<Zoo>(entity).unwrap(), wanted(both[1]), "seed {seed}:\n{save}");
        }
        assert_eq!((restored.to_toml()?, restored.take_warnings()), (save, Vec::new()), "seed {seed}");
    }
    Ok(())
}

#[test]
fn an_events_data_comes_back_as_it_was_sent() -> Result<()> {
    let (mut played, mut restored) = (World::new(&Files::new()), World::new(&Files::new()));
    played.emit("moved", (vec2(0.1, 3.0), 0.1_f32, u64::MAX))?;
    restored.restore_toml(&played.to_toml()?)?;
    played.tick(1.0);
    restored.tick(1.0);
    assert_eq!(restored.events(), played.events());
    assert_eq!(restored.events()[0].data.get("0.x"), Value::new(0.1_f32).ok());
    Ok(())
}

#[test]
fn a_list_that_a_prefab_empties_stays_empty_though_serde_skips_it() -> Result<()> {
    let mut world =
        World::new(&Files::embedded([("a.toml", "kind = 'prefab'\nskipping = { items = [], pet = '@' }")]));
    world.register::<Skipping>("skipping")?;
    let entity = world.prefab("a.toml").spawn()?;
    assert_eq!(*world.get::<Skipping>(entity).unwrap(), Skipping { items: Vec::new(), pet: None });
    Ok(())
}
