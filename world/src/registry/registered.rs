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
/// The place in a batch, and the mistake there.
type Refusals = Vec<(usize, Error)>;

pub(crate) struct Registered {
    pub name: String,
    pub type_id: TypeId,
    pub default: Value,
    /// The default, as a save has it.
    pub exact_default: Value,
    /// The paths of the fields whose defaults differ each time, such as a random seed. A save always holds them.
    pub unsteady: Vec<String>,
    /// Only the kit's own components have this. A copy of one is as good as another that is read from the same value,
    /// and their defaults are a part of the file formats.
    pub copy: Option<fn(&Value) -> Fit<Prototype>>,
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
    /// Writes a number to a [direct](Field::is_direct) field of each entity.
    pub set_numbers: fn(&mut Ecs, &Field, &[(Entity, f64)]) -> Refusals,
    /// Whether a direct field can take a value.
    pub takes: fn(&Field, &Value) -> bool,
    pub remove: fn(&mut Ecs, Entity) -> bool,
}

/// A component that has been read once, and is copied from then on.
pub(crate) struct Prototype(Box<dyn Fn(&mut EntityBuilder) + Send + Sync>);

impl Prototype {
    pub(super) fn of<T: Component + Clone>(value: &Value) -> Fit<Self> {
        let component: T = value.decode()?;
        Ok(Self(Box::new(move |builder| _ = builder.add(component.clone()))))
    }

    pub fn copy_to(&self, builder: &mut EntityBuilder) {
        (self.0)(builder);
    }
}

impl Registered {
    pub(super) fn of<T: Component>(name: &str) -> Result<Self> {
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
            set_numbers: set_numbers::<T>,
            takes: |field, value| field.write(&mut T::default(), value).is_ok(),
            remove: |ecs, entity| ecs.remove_one::<T>(entity).is_ok(),
        };
        new.default = new.settled_default()?;
        Ok(new)
    }

    /// If so, `true` and `false` are its values, and neither add nor remove it.
    pub fn is_flag(&self) -> bool {
        matches!(self.default.kind, Kind::Flag(_))
    }
}

fn set_numbers<T: Component>(ecs: &mut Ecs, field: &Field, numbers: &[(Entity, f64)]) -> Refusals {
    let (mut all, mut refusals) = (ecs.view_mut::<&mut T>(), Vec::new());
    for (index, &(entity, number)) in numbers.iter().enumerate() {
        let outcome = match all.get_mut(entity) {
            // A number owns nothing, and dropping a value of any kind is a call.
            Some(component) => field.write(component, &ManuallyDrop::new(Kind::Number(number).into())),
            None => Err(Error::new(format!("there is no `{}` any more", field.component.name))),
        };
        if let Err(error) = outcome {
            refusals.push((index, error));
        }
    }
    refusals
}
