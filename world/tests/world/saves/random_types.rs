//! Seeded types from all of serde's data model. Each reads itself as derived code would: by asking for what it expects.

use std::cell::RefCell;
use std::fmt;

use fastrand::Rng;
use patchlight_world::{Files, World};
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::ser::{SerializeStruct, SerializeTuple, Serializer};
use serde::{Deserialize, Serialize};

static NAMES: [&str; 5] = ["a", "x", "b.c", "@some", "Zoë 1"];

#[derive(Clone, Debug)]
enum Type {
    Unit,
    Flag,
    Byte,
    Wide,
    Single,
    Double,
    Letter,
    Text,
    Option(Box<Type>),
    Newtype(Box<Type>),
    List(Box<Type>),
    Map(Box<[Type; 2]>),
    Tuple(Vec<Type>),
    Struct(Vec<Type>),
    /// A variant with `Unit` is a unit variant.
    Enum(Vec<Type>),
}

/// Decimals are kept as their bits, so that -0.0 is not 0.0.
#[derive(Clone, Debug, PartialEq)]
enum Data {
    Unit,
    Flag(bool),
    Byte(i8),
    Wide(u128),
    Single(u32),
    Double(u64),
    Letter(char),
    Text(String),
    Option(Option<Box<Data>>),
    Newtype(Box<Data>),
    List(Vec<Data>),
    Map(Vec<(Data, Data)>),
    Tuple(Vec<Data>),
    Struct(Vec<Data>),
    Enum(usize, Option<Box<Data>>),
}

impl Type {
    fn random(random: &mut Rng, depth: usize) -> Self {
        let (choice, count) =
            (random.usize(if depth == 0 { 0..8 } else { 6..16 }), random.usize(1..=NAMES.len()));
        let mut inner = || Self::random(&mut random.fork(), depth.saturating_sub(random.usize(1..3)));
        match choice {
            ..8 => [
                Self::Unit,
                Self::Flag,
                Self::Byte,
                Self::Wide,
                Self::Single,
                Self::Double,
                Self::Letter,
                Self::Text,
            ][choice]
                .clone(),
            8 => Self::Option(inner().into()),
            9 => Self::Newtype(inner().into()),
            10 => Self::List(inner().into()),
            11 => Self::Map([inner(), inner()].into()),
            12 => Self::Tuple((0..count).map(|_| inner()).collect()),
            13 => Self::Enum((0..count).map(|_| inner()).collect()),
            _ => Self::Struct((0..count).map(|_| inner()).collect()),
        }
    }

    fn data(&self, random: &mut Rng) -> Data {
        let count = random.usize(..3);
        match self {
            Self::Unit => Data::Unit,
            Self::Flag => Data::Flag(random.bool()),
            Self::Byte => Data::Byte(random.i8(..)),
            Self::Wide => Data::Wide(random.u128(..) >> random.u32(..128)),
            Self::Single => {
                let any = Some(f32::from_bits(random.u32(..))).filter(|it| !it.is_nan()).unwrap_or(f32::NAN);
                Data::Single(
                    [any, any, -0.0, f32::INFINITY, f32::NAN, 7.038_531e-26][random.usize(..6)].to_bits(),
                )
            }
            Self::Double => {
                let any = Some(f64::from_bits(random.u64(..))).filter(|it| !it.is_nan()).unwrap_or(f64::NAN);
                Data::Double([any, any, 0.0, -0.0, 1.0][random.usize(..5)].to_bits())
            }
            Self::Letter => Data::Letter([random.char(..), '@', '\0'][count]),
            Self::Text => Data::Text(String::from_iter(
                (0..count).map(|_| ["@", "-", ".", "1", "\r\n", "\"", "\u{7f}", "some"][random.usize(..8)]),
            )),
            Self::Option(inner) => Data::Option((count > 0).then(|| inner.data(random).into())),
            Self::Newtype(inner) => Data::Newtype(inner.data(random).into()),
            Self::List(inner) => Data::List((0..count).map(|_| inner.data(random)).collect()),
            Self::Map(both) => {
                let mut pairs =
                    Vec::from_iter((0..count).map(|_| (both[0].data(random), both[1].data(random))));
                pairs.dedup_by(|one, other| one.0 == other.0);
                Data::Map(pairs)
            }
            Self::Tuple(all) => Data::Tuple(all.iter().map(|it| it.data(random)).collect()),
            Self::Struct(all) => Data::Struct(all.iter().map(|it| it.data(random)).collect()),
            Self::Enum(all) => {
                let index = random.usize(..all.len());
                Data::Enum(index, Some(all[index].data(random)).filter(|it| *it != Data::Unit).map(Box::new))
            }
        }
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unit => to.serialize_unit(),
            Self::Flag(it) => it.serialize(to),
            Self::Byte(it) => it.serialize(to),
            Self::Wide(it) => it.serialize(to),
            Self::Single(it) => f32::from_bits(*it).serialize(to),
            Self::Double(it) => f64::from_bits(*it).serialize(to),
            Self::Letter(it) => it.serialize(to),
            Self::Text(it) => it.serialize(to),
            Self::Option(it) => it.serialize(to),
            Self::Newtype(it) => to.serialize_newtype_struct("Newtype", it),
            Self::List(it) => it.serialize(to),
            Self::Map(pairs) => to.collect_map(pairs.iter().map(|(key, value)| (key, value))),
            Self::Tuple(all) => {
                let mut tuple = to.serialize_tuple(all.len())?;
                all.iter().try_for_each(|it| tuple.serialize_element(it))?;
                tuple.end()
            }
            Self::Struct(all) => {
                let mut fields = to.serialize_struct("Struct", all.len())?;
                NAMES.iter().zip(all).try_for_each(|(name, it)| fields.serialize_field(name, it))?;
                fields.end()
            }
            Self::Enum(index, None) => to.serialize_unit_variant("Enum", *index as u32, NAMES[*index]),
            Self::Enum(index, Some(it)) => {
                to.serialize_newtype_variant("Enum", *index as u32, NAMES[*index], it)
            }
        }
    }
}

impl<'de> DeserializeSeed<'de> for &Type {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Data, D::Error> {
        match self {
            Type::Unit => <()>::deserialize(from).map(|()| Data::Unit),
            Type::Flag => Deserialize::deserialize(from).map(Data::Flag),
            Type::Byte => Deserialize::deserialize(from).map(Data::Byte),
            Type::Wide => Deserialize::deserialize(from).map(Data::Wide),
            Type::Single => f32::deserialize(from).map(|it| Data::Single(it.to_bits())),
            Type::Double => f64::deserialize(from).map(|it| Data::Double(it.to_bits())),
            Type::Letter => Deserialize::deserialize(from).map(Data::Letter),
            Type::Text => Deserialize::deserialize(from).map(Data::Text),
            Type::Option(_) => from.deserialize_option(self),
            Type::Newtype(_) => from.deserialize_newtype_struct("Newtype", self),
            Type::List(_) => from.deserialize_seq(self),
            Type::Map(_) => from.deserialize_map(self),
            Type::Tuple(all) => from.deserialize_tuple(all.len(), self),
            Type::Struct(all) => from.deserialize_struct("Struct", &NAMES[..all.len()], self),
            Type::Enum(all) => from.deserialize_enum("Enum", &NAMES[..all.len()], self),
        }
    }
}

fn index_of<E: de::Error>(name: &str) -> Result<usize, E> {
    NAMES.iter().position(|it| *it == name).ok_or_else(|| E::custom(format!("no name is `{name}`")))
}

impl<'de> Visitor<'de> for &Type {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }

    fn visit_none<E>(self) -> Result<Data, E> {
        Ok(Data::Option(None))
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Data, D::Error> {
        let Type::Option(inner) = self else { unreachable!() };
        inner.deserialize(from).map(|it| Data::Option(Some(it.into())))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<Data, D::Error> {
        let Type::Newtype(inner) = self else { unreachable!() };
        inner.deserialize(from).map(|it| Data::Newtype(it.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        match self {
            Type::List(inner) => std::iter::from_fn(|| items.next_element_seed(&**inner).transpose())
                .collect::<Result<_, _>>()
                .map(Data::List),
            Type::Tuple(all) => all
                .iter()
                .filter_map(|it| items.next_element_seed(it).transpose())
                .collect::<Result<_, _>>()
                .map(Data::Tuple),
            _ => Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        match self {
            Type::Map(both) => std::iter::from_fn(|| map.next_entry_seed(&both[0], &both[1]).transpose())
                .collect::<Result<_, _>>()
                .map(Data::Map),
            Type::Struct(all) => {
                let mut fields = vec![None; all.len()];
                while let Some(name) = map.next_key::<String>()? {
                    let index = index_of(&name)?;
                    fields[index] = Some(map.next_value_seed(&all[index])?);
                }
                let fields =
                    fields.into_iter().zip(NAMES).map(|(it, name)| it.ok_or(de::Error::missing_field(name)));
                fields.collect::<Result<_, _>>().map(Data::Struct)
            }
            _ => unreachable!(),
        }
    }

    fn visit_enum<A: EnumAccess<'de>>(self, choice: A) -> Result<Data, A::Error> {
        let (Type::Enum(all), (name, content)) = (self, choice.variant::<String>()?) else { unreachable!() };
        let index = index_of(&name)?;
        match &all[index] {
            Type::Unit => content.unit_variant().map(|()| Data::Enum(index, None)),
            inner => content.newtype_variant_seed(inner).map(|it| Data::Enum(index, Some(it.into()))),
        }
    }
}

thread_local! {
    static TYPE: RefCell<Type> = const { RefCell::new(Type::Unit) };
}

#[derive(Serialize)]
#[serde(transparent)]
struct Random(Data);

impl Default for Random {
    fn default() -> Self {
        Self(TYPE.with_borrow(|it| it.data(&mut Rng::with_seed(0))))
    }
}

impl<'de> Deserialize<'de> for Random {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        TYPE.with_borrow(|it| it.deserialize(from)).map(Self)
    }
}

#[test]
fn seeded_values_of_seeded_types_come_back_equal() -> patchlight_world::Result<()> {
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        TYPE.set(Type::random(&mut random, seed as usize % 6));
        let fresh = || {
            let mut world = World::new(&Files::embedded([("a.toml", "kind = 'prefab'\nrandom = true")]));
            world
                .register::<Random>("random")
                .map(|()| world)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"))
        };
        let (mut played, mut restored, data) =
            (fresh(), fresh(), TYPE.with_borrow(|it| it.data(&mut random)));
        for entity in [played.prefab("a.toml").spawn()?, played.spawn(())] {
            played.insert(entity, Random(data.clone()))?;
        }
        let save = played.to_toml()?;
        restored.restore_toml(&save).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{save}"));
        let found = Vec::from_iter(restored.query_mut::<&Random>().into_iter().map(|it| it.0.clone()));
        assert_eq!((found, restored.take_warnings()), (vec![data; 2], Vec::new()), "seed {seed}:\n{save}");
    }
    Ok(())
}
