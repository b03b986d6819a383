//! All that the kit needs of one type of component, without the type.

use std::any::TypeId;
use std::mem::ManuallyDrop;

use hecs::{Entity, EntityBuilder};

use super::{Component, Field};
use crate::value::{Decoding, Form, Key, Kind, Mistake, keys_in_place, pick, write_in_place};
use crate::{Error, Result, Value, World};

/// Checks a component beyond its type, given all of it and the part that one file has written.
pub(crate) type Check = fn(&mut World, &Value, &Value) -> Result<()>;

type Ecs = hecs::World;
type Fit<T = ()> = Result<T, Mistake>;
type Keys = [Key];
type Refusals = Vec<(Entity, Error)>;

pub(crate) struct Registered {
    pub name: String,
    pub type_id: TypeId,
    pub default: Value,
    /// The default, as a save has it.
    pub exact_default: Value,
    /// The paths of the fields whose defaults differ each time, such as a random seed. A save always holds them.
    pub unsteady: Vec<String>,
    /// Only the kit's own components have this. A copy of one is as good as another that is read from the same value.
    #[expect(clippy::type_complexity)]
    pub copy: Option<fn(&Value) -> Fit<Box<dyn Original>>>,
    pub check: Option<Check>,

    /// Reads a value, and writes it as the type itself would.
    pub(super) convert: fn(&Decoding, &Value, Form) -> Fit<Value>,
    pub(super) keys_in_place: fn(&[&str]) -> Vec<Key>,
    pub has: fn(&Ecs, Entity) -> bool,
    pub pick: fn(&Ecs, Entity, &Keys) -> Option<Fit<Value>>,
    pub read_exact: fn(&Ecs, Entity) -> Option<Fit<Value>>,
    pub build: fn(&mut EntityBuilder, &Value) -> Fit,
    pub write: fn(&mut Ecs, Entity, &Value) -> Fit,
    /// In place, if it is there.
    pub overwrite: fn(&mut Ecs, Entity, &Value) -> Option<Fit>,
    /// [`Field::set`], if it is there.
    #[expect(clippy::type_complexity)]
    pub set: fn(&mut Ecs, Entity, &Field, &Value) -> Option<Result<[usize; 2]>>,
    /// Writes to a [plain](Field::is_plain) field of each entity. The values are known to fit.
    #[expect(clippy::type_complexity)]
    pub set_each: fn(&mut Ecs, &Field, &[(Entity, f64)], &[(Entity, Value)]) -> Refusals,
    /// What a plain field would be, if it were set to a value.
    pub try_out: fn(&Field, &Value) -> Option<Value>,
    /// Whether a direct field can take a value.
    pub takes: fn(&Field, &Value) -> bool,
    pub remove: fn(&mut Ecs, Entity) -> bool,
}

/// The quickest way to make the same component again and again.
pub(crate) enum Prototype {
    Copied(Box<dyn Original>),
    /// A type that cannot be copied is read from this each time.
    Read(Value),
}

pub(crate) trait Original: Send + Sync {
    fn copy_to(&self, builder: &mut EntityBuilder);
    fn equals(&self, ecs: &Ecs, entity: Entity) -> bool;
}

impl<T: Component + Clone + PartialEq> Original for T {
    fn copy_to(&self, builder: &mut EntityBuilder) {
        builder.add(self.clone());
    }

    fn equals(&self, ecs: &Ecs, entity: Entity) -> bool {
        ecs.get::<&T>(entity).is_ok_and(|live| *live == *self)
    }
}

impl Registered {
    pub fn of<T: Component>(name: &str) -> Result<Self> {
        let default = |form| Value::encode(&T::default(), form).map_err(|mistake| mistake.within(name));
        let (exact_default, mut unsteady) = (default(Form::Exact)?, Vec::new());
        default(Form::Exact)?.differences(&exact_default, &mut name.into(), &|_| false, &mut unsteady);
        let mut new = Self {
            name: name.into(),
            type_id: TypeId::of::<T>(),
            default: default(Form::Marked)?,
            exact_default,
            unsteady: unsteady.into_iter().map(|(path, _)| path).collect(),
            copy: None,
            check: None,
            convert: |decoding, value, form| Value::encode(&decoding.decode::<T>(value)?, form),
            keys_in_place: keys_in_place::<T>,
            has: |ecs, entity| ecs.satisfies::<&T>(entity),
            pick: |ecs, entity, keys| pick(&*ecs.get::<&T>(entity).ok()?, keys),
            read_exact: |ecs, entity| Some(Value::encode(&*ecs.get::<&T>(entity).ok()?, Form::Exact)),
            build: |builder, value| value.decode::<T>().map(|component| _ = builder.add(component)),
            write: |ecs, entity, value| ecs.insert_one(entity, value.decode::<T>()?).map_err(Mistake::new),
            overwrite: |ecs, entity, value| {
                Some(write_in_place(ecs.query_one_mut::<&mut T>(entity).ok()?, &[], value))
            },
            set: |ecs, entity, field, value| field.set(ecs.query_one_mut::<&mut T>(entity).ok()?, value),
            set_each: set_each::<T>,
            try_out: |field, value| {
                let mut trial = T::default();
                field.write(&mut trial, value).ok()?;
                pick(&trial, field.split().0)?.ok()?.get(field.split().1)
            },
            takes: |field, value| field.write(&mut T::default(), value).is_ok(),
            remove: |ecs, entity| ecs.remove_one::<T>(entity).is_ok(),
        };
        new.default = new.settled_default()?;
        Ok(new)
    }

    pub fn prototype(&self, value: &Value) -> Option<Prototype> {
        if let Some(copy) = self.copy {
            return copy(value).ok().map(Prototype::Copied);
        }
        // Not every type can read its fields with no names.
        let compact = (self.convert)(&Decoding::default(), value, Form::Compact).ok()?;
        let [one, other] = [value, &compact].map(|value| self.exact(value).ok());
        one.zip(other).filter(|(one, other)| one.is_same(other)).map(|_| Prototype::Read(compact))
    }

    /// Its defaults are a part of the file formats, so a save can leave them out.
    pub fn is_built_in(&self) -> bool {
        self.copy.is_some()
    }

    /// If so, `true` and `false` are its values, and neither add nor remove it.
    pub fn is_flag(&self) -> bool {
        matches!(self.default.kind, Kind::Flag(_))
    }
}

fn set_each<T: Component>(
    ecs: &mut Ecs,
    field: &Field,
    numbers: &[(Entity, f64)],
    values: &[(Entity, Value)],
) -> Refusals {
    let (mut all, mut refusals) = (ecs.view_mut::<&mut T>(), Vec::new());
    let lacks = || Error::new(format!("there is no `{}` any more", field.component.name));
    for &(entity, number) in numbers {
        // A number owns nothing, and dropping a value of any kind is a call.
        let value = ManuallyDrop::new(Kind::Number(number).into());
        if let Err(error) = all.get_mut(entity).ok_or_else(lacks).and_then(|it| field.write(it, &value)) {
            refusals.push((entity, error));
        }
    }
    for (entity, value) in values {
        if let Err(error) = all.get_mut(*entity).ok_or_else(lacks).and_then(|it| field.write(it, value)) {
            refusals.push((*entity, error));
        }
    }
    refusals
}
