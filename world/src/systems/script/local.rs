//! State that Lua's functions share, with no lock.

use std::cell::{Cell, RefCell, RefMut};
use std::ptr::NonNull;

use crate::World;

/// A `RefCell` that Lua's functions can hold. They have to be `Send`, as a world is, and a lock would cost a callback
/// more than the rest of it.
#[derive(Default)]
pub(super) struct Local<T>(RefCell<T>);

// SAFETY: Every handle to one is inside one world, which hands none out and is not `Sync`. So they all move to another
// thread together, and two threads never hold one.
#[expect(unsafe_code, reason = "mlua asks for `Sync`, which would need a lock")]
unsafe impl<T: Send> Sync for Local<T> {}

impl<T> Local<T> {
    #[inline]
    pub fn borrow(&self) -> RefMut<'_, T> {
        self.0.borrow_mut()
    }
}

/// The world, for as long as it is lent to the Lua code that runs.
#[derive(Default)]
pub(super) struct Loan(Cell<Option<NonNull<World>>>);

// SAFETY: As for `Local`. It holds a pointer only inside `lend`, while the world is borrowed and cannot move.
#[expect(unsafe_code, reason = "mlua asks for `Send`")]
unsafe impl Send for Loan {}
// SAFETY: The same.
#[expect(unsafe_code, reason = "mlua asks for `Sync`")]
unsafe impl Sync for Loan {}

/// Puts back what a loan held, also after a panic.
struct Earlier<'a>(&'a Loan, Option<NonNull<World>>);

impl Drop for Earlier<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

impl Loan {
    #[inline]
    pub fn lend<T>(&self, world: &mut World, code: impl FnOnce() -> T) -> T {
        let _earlier = Earlier(self, self.0.replace(Some(world.into())));
        code()
    }

    /// It is nothing if no world is lent, or if it is in use and has not been lent again.
    #[inline]
    #[expect(unsafe_code, reason = "a Lua function cannot hold a borrow")]
    pub fn with<T>(&self, work: impl FnOnce(&mut World) -> T) -> Option<T> {
        let earlier = Earlier(self, self.0.take());
        // SAFETY: `lend` holds the world's borrow for as long as the pointer is here, and makes no use of it. The pointer
        // is taken out while `work` has it, so there is no second reference.
        Some(work(unsafe { earlier.1?.as_mut() }))
    }
}
