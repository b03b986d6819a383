use std::any::{Any, type_name};
use std::fmt;

use crate::{Error, Result};

/// The game's own services, such as a save system or a pathfinder: one value of each type, for all layers.
///
/// ```
/// # use patchlight::prelude::*;
/// struct Achievements(Vec<&'static str>);
/// # fn play(cx: &mut Context) -> Result<()> {
/// cx.services.add(Achievements(Vec::new()));
/// cx.services.get_mut::<Achievements>()?.0.push("first blood");
/// # Ok(())
/// # }
/// ```
#[derive(Default)]
pub struct Services {
    /// Oldest first, each with the name of its type.
    entries: Vec<(&'static str, Box<dyn Any>)>,
}

impl Services {
    /// Adds a service, and gives back the one of its type that it replaces.
    pub fn add<T: Any>(&mut self, service: T) -> Option<T> {
        let old = self.remove();
        self.entries.push((type_name::<T>(), Box::new(service)));
        old
    }

    /// Takes a service out.
    pub fn remove<T: Any>(&mut self) -> Option<T> {
        let (_, service) = self.entries.remove(self.position::<T>().ok()?);
        service.downcast().ok().map(|service| *service)
    }

    /// Whether there is one of this type.
    pub fn contains<T: Any>(&self) -> bool {
        self.entries.iter().any(|entry| entry.1.is::<T>())
    }

    /// The service of this type. The error names it.
    pub fn get<T: Any>(&self) -> Result<&T> {
        self.entries.iter().find_map(|entry| entry.1.downcast_ref()).ok_or_else(missing::<T>)
    }

    /// The same, to change it.
    pub fn get_mut<T: Any>(&mut self) -> Result<&mut T> {
        self.entries.iter_mut().find_map(|entry| entry.1.downcast_mut()).ok_or_else(missing::<T>)
    }

    /// Two services of different types, to change both.
    pub fn get_both<A: Any, B: Any>(&mut self) -> Result<(&mut A, &mut B)> {
        let positions = [self.position::<A>()?, self.position::<B>()?];
        let both = self.entries.get_disjoint_mut(positions).ok();
        both.and_then(|[a, b]| a.1.downcast_mut().zip(b.1.downcast_mut()))
            .ok_or_else(|| Error::Invalid(format!("the service `{}` was asked for twice", type_name::<A>())))
    }

    fn position<T: Any>(&self) -> Result<usize> {
        self.entries.iter().position(|entry| entry.1.is::<T>()).ok_or_else(missing::<T>)
    }
}

fn missing<T>() -> Error {
    Error::Invalid(format!("there is no service `{}`; add it with `cx.services.add`", type_name::<T>()))
}

/// The newest goes first, since it may rely on the older ones.
impl Drop for Services {
    fn drop(&mut self) {
        self.entries.drain(..).rev().for_each(drop);
    }
}

impl fmt::Debug for Services {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| entry.0)).finish()
    }
}
