//! Objects that outlive a plan, such as pipelines, by what they were made from.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;

use super::Gpu;
use crate::Result;

/// What nothing holds is dropped after this many plans. Until then, a pass that is switched on again finds it.
const PLANS_KEPT: u64 = 32;

#[derive(Default)]
pub(super) struct Cache {
    shelves: RefCell<HashMap<TypeId, Box<dyn AnyShelf>>>,
    plan: Cell<u64>,
}

/// Each object with the plan in which it was last wanted.
type Shelf<K, V> = HashMap<K, (Rc<V>, u64)>;

trait AnyShelf: Any {
    fn age(&mut self, plan: u64);
}

impl<K: 'static, V: 'static> AnyShelf for Shelf<K, V> {
    fn age(&mut self, plan: u64) {
        self.retain(|_, (object, wanted)| {
            // A pass that goes on into the next plan does not ask again.
            if Rc::strong_count(object) > 1 {
                *wanted = plan;
            }
            plan - *wanted < PLANS_KEPT
        });
    }
}

impl Cache {
    fn shelf<K: 'static, V: 'static, T>(&self, work: impl FnOnce(&mut Shelf<K, V>) -> T) -> T {
        let mut shelves = self.shelves.borrow_mut();
        let shelf =
            shelves.entry(TypeId::of::<Shelf<K, V>>()).or_insert_with(|| Box::new(Shelf::<K, V>::default()));
        work((&mut **shelf as &mut dyn Any).downcast_mut().expect("shelves are filed under their own type"))
    }
}

impl Gpu {
    /// The one object of its type for `key`. It lasts while the `Rc` is held, and for some plans more.
    ///
    /// One that the GPU refuses is an error about `doing`, and is not kept.
    pub fn cached<K: Hash + Eq + 'static, V: 'static>(
        &self,
        key: K,
        doing: impl Display,
        make: impl FnOnce(&K) -> Result<V>,
    ) -> Result<Rc<V>> {
        let plan = self.cache.plan.get();
        let known = self.cache.shelf(|shelf: &mut Shelf<K, V>| {
            let (object, wanted) = shelf.get_mut(&key)?;
            *wanted = plan;
            Some(object.clone())
        });
        if let Some(object) = known {
            return Ok(object);
        }
        let object = Rc::new(self.guard(doing, || make(&key))?);
        self.cache.shelf(|shelf| shelf.insert(key, (object.clone(), plan)));
        Ok(object)
    }

    pub fn count_plan(&self) {
        self.count(|stats| stats.plans += 1);
        self.cache.plan.update(|plan| plan + 1);
        self.cache.shelves.borrow_mut().values_mut().for_each(|shelf| shelf.age(self.cache.plan.get()));
    }
}
