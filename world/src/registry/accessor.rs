//! Typed ways into a component, for the parts that serde can only make anew.

use std::sync::Arc;

use hecs::Entity;

use super::{Component, Field, Registered};
use crate::value::{Form, write_in_place};
use crate::{Result, Value};

/// Writes one field, and gives the sizes of what was replaced and of what is there now. It does nothing if the way is
/// closed, as by a `None`, or if the value does not fit.
pub(crate) type Setter = Box<dyn Fn(&mut hecs::World, Entity, &Value) -> Option<[usize; 2]> + Send + Sync>;

pub(crate) struct Accessor {
    /// From the component to the part. A `*` stands for any key.
    keys: Vec<String>,
    /// Given the key that the `*` has matched, and the path within the part.
    #[expect(clippy::type_complexity)]
    setter: Box<dyn Fn(String, &str) -> Setter + Send + Sync>,
}

impl Accessor {
    pub fn new<T: Component, Part: Component>(
        keys: Vec<String>,
        reach: impl for<'a> Fn(&'a mut T, &str) -> Option<&'a mut Part> + Copy + Send + Sync + 'static,
    ) -> Result<Self> {
        let registered = Arc::new(Registered::of::<Part>("part")?);
        let setter = move |key: String, rest: &str| -> Setter {
            let field = Field::new(&registered, ["part", rest].join(".").trim_end_matches('.'));
            Box::new(move |ecs, entity, value| {
                set(reach(ecs.query_one_mut::<&mut T>(entity).ok()?, &key)?, &field, value)
            })
        };
        Ok(Self { keys, setter: Box::new(setter) })
    }

    pub fn depth(&self) -> usize {
        self.keys.len()
    }

    /// For a path within the component, if that leads to the part or into it.
    pub fn setter(&self, path: &str) -> Option<Setter> {
        let (mut steps, mut any_key) = (path.splitn(self.keys.len() + 1, '.'), "");
        for key in &self.keys {
            match steps.next()? {
                step if key == "*" => any_key = step,
                step if key == step => {}
                _ => return None,
            }
        }
        Some((self.setter)(any_key.into(), steps.next().unwrap_or_default()))
    }
}

fn set<Part: Component>(part: &mut Part, field: &Field, value: &Value) -> Option<[usize; 2]> {
    if let Some(outcome) = field.set(part, value) {
        return outcome.ok();
    }
    // A flattened part shares its keys with its holder, so the path may be none of its own.
    let old = Value::encode(part, Form::Own).ok().filter(|old| old.get(field.rest()).is_some())?;
    let new = field.component.with_field(&old, field, value).ok()?;
    write_in_place(part, &[], &new).ok().map(|()| [old.size(), new.size()])
}
