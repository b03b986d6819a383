//! A path to a field, resolved once.

use std::sync::Arc;

use super::accessor::Setter;
use super::{Component, Registered};
use crate::value::{Key, Kind, pick, write_in_place};
use crate::{Error, Result, Value};

pub(crate) struct Field {
    pub component: Arc<Registered>,
    /// As it was written, with the component's name.
    pub path: Box<str>,
    /// The first keys, as far as they lead through structs that can be written in place.
    outer: Box<[Key]>,
    /// Where the other keys start in the path.
    inner: usize,
    /// If the part under the first keys is a vector, which is written all at once.
    vector_length: Option<usize>,
    /// Which part of that vector it is, if it is one.
    axis: Option<usize>,
    /// The ways to it through the game's accessors, the deepest first.
    pub setters: Vec<Setter>,
}

impl Field {
    pub(super) fn new(component: &Arc<Registered>, path: &str) -> Self {
        /// No struct nests deeper, and a path may have any length.
        const DEEPEST: usize = 32;
        let names = Vec::from_iter(path.split('.').skip(1).take(DEEPEST));
        let outer = (component.keys_in_place)(&names);
        let vector = match component.default.at(&names[..outer.len()]).map(|it| &it.kind) {
            Some(Kind::Vector(vector)) => Some(vector),
            _ => None,
        };
        let inner =
            path.split('.').take(1 + outer.len()).map(|key| key.len() + 1).sum::<usize>().min(path.len());
        Self {
            axis: vector.and_then(|vector| vector.axis(&path[inner..])),
            setters: Vec::new(),
            component: Arc::clone(component),
            path: path.into(),
            outer: outer.into(),
            inner,
            vector_length: vector.map(|vector| vector.len()),
        }
    }

    /// The path within the component.
    pub fn rest(&self) -> &str {
        self.path.split_once('.').map_or("", |(_, rest)| rest)
    }

    /// The keys to the innermost part that can be read and written by itself, and the path within that part.
    #[inline]
    pub fn split(&self) -> (&[Key], &str) {
        (&self.outer, if self.inner == self.path.len() { "" } else { &self.path[self.inner..] })
    }

    /// Whether the field itself is that part.
    #[inline]
    pub fn is_direct(&self) -> bool {
        !self.outer.is_empty() && self.inner == self.path.len()
    }

    /// Whether it is direct, or a part of a vector that is.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.is_direct() || self.axis.is_some() && !self.outer.is_empty()
    }

    /// The field itself, given the part under the [first keys](Self::split).
    #[inline]
    pub fn within(&self, part: Value) -> Result<Value> {
        match (self.axis, &part.kind, self.split().1) {
            (Some(axis), Kind::Vector(vector), _) if axis < vector.len() => {
                Ok(Kind::Number(vector[axis]).into())
            }
            (.., "") => Ok(part),
            (.., inner) => part.require(inner).map_err(|error| self.blame(&error)),
        }
    }

    pub fn blame(&self, error: &Error) -> Error {
        Error::new(format!("`{}`: {error}", self.path))
    }

    /// Writes it, and gives the sizes of what was replaced and of what is there now. If it cannot be reached by itself,
    /// this does nothing.
    #[inline]
    pub(super) fn set<T: Component>(&self, whole: &mut T, value: &Value) -> Option<Result<[usize; 2]>> {
        let is_one_step = match value.kind {
            Kind::Whole(_) | Kind::Single(_) | Kind::Number(_) => self.is_plain(),
            Kind::Vector(vector) => self.vector_length == Some(vector.len()) && self.is_direct(),
            Kind::Flag(_) => self.is_direct(),
            _ => false,
        };
        if is_one_step {
            return Some(self.write(whole, value).map(|()| [0; 2]));
        }
        self.set_with_care(whole, value)
    }

    fn set_with_care<T: Component>(&self, whole: &mut T, value: &Value) -> Option<Result<[usize; 2]>> {
        if self.outer.is_empty() {
            return None;
        }
        let (old, inner) = (pick(whole, &self.outer)?.ok()?, self.split().1);
        let mut changed;
        let new = if inner.is_empty() {
            value
        } else {
            changed = old.clone();
            changed.set(inner, value.clone()).ok()?;
            &changed
        };
        // Taking a write back would lose the skipped fields of structs, so it is tried on another component first.
        let has_structs = |value: &Value| value.any(&|kind| matches!(kind, Kind::Table(_)));
        if has_structs(&old) || has_structs(new) {
            self.write_part(&mut T::default(), new).ok()?;
            // A list that is read in place reuses its items, whose skipped fields belong to the old ones.
            if inner.is_empty() && matches!(new.kind, Kind::List(_)) {
                write_in_place(whole, &self.outer, &Kind::List(Vec::new()).into()).ok();
            }
        }
        match self.write_part(whole, new) {
            Ok(()) => Some(Ok([old.size(), new.size()])),
            // The caller finds out why, or that the path has an alias in it.
            Err(_) => write_in_place(whole, &self.outer, &old).err().map(|mistake| Err(mistake.into())),
        }
    }

    /// For one that is [plain](Self::is_plain).
    #[inline]
    pub(super) fn write<T: Component>(&self, whole: &mut T, value: &Value) -> Result<()> {
        match self.axis {
            Some(axis) => self.write_axis(whole, axis, value),
            None => self.write_part(whole, value),
        }
    }

    fn write_axis<T: Component>(&self, whole: &mut T, axis: usize, value: &Value) -> Result<()> {
        match (pick(whole, &self.outer), value.as_number()) {
            (Some(Ok(Value { kind: Kind::Vector(mut vector), .. })), Some(number)) if axis < vector.len() => {
                vector[axis] = number;
                self.write_part(whole, &Kind::Vector(vector).into())
            }
            _ => Err(self.blame(&Error::new("expected a number"))),
        }
    }

    #[inline]
    fn write_part<T: Component>(&self, whole: &mut T, value: &Value) -> Result<()> {
        Ok(write_in_place(whole, &self.outer, value)
            .map_err(|mistake| mistake.within(&self.component.name))?)
    }
}
