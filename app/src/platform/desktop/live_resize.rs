//! Frames while the player drags or resizes the window.
//!
//! Windows and macOS then run a loop of their own inside SDL's call for events, until the button is let go. SDL tells its
//! event watchers when that loop has time for a frame.
#![allow(unsafe_code, reason = "the crate's own watcher cannot borrow, and panics on text that is not UTF-8")]

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use sdl3_sys::events::{SDL_AddEventWatch, SDL_EVENT_WINDOW_EXPOSED, SDL_Event, SDL_RemoveEventWatch};
use sdl3_sys::init::SDL_IsMainThread;

pub(super) struct Callback<'a> {
    frame: &'a dyn Fn(),
    /// A panic cannot unwind through the system's code, so it waits here.
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

/// Runs `work`, during which SDL may call `frame`. This has to be SDL's main thread.
pub(super) fn with_callback(frame: &dyn Fn(), work: impl FnOnce(&Callback<'_>)) {
    let callback = Callback { frame, panic: Cell::new(None) };
    // SAFETY: `callback` is not moved, and dropping it removes the watch.
    unsafe { SDL_AddEventWatch(Some(on_event), callback.address()) };
    work(&callback);
}

impl Callback<'_> {
    /// Goes on with the panic that a frame has had, if any.
    pub fn resume_panic(&self) {
        if let Some(panic) = self.panic.take() {
            panic::resume_unwind(panic);
        }
    }

    fn address(&self) -> *mut c_void {
        std::ptr::from_ref(self).cast_mut().cast()
    }
}

impl Drop for Callback<'_> {
    fn drop(&mut self) {
        // SAFETY: it only compares the two with those of its watches.
        unsafe { SDL_RemoveEventWatch(Some(on_event), self.address()) };
    }
}

/// SDL calls this for every event, on the thread that sends it.
unsafe extern "C" fn on_event(callback: *mut c_void, event: *mut SDL_Event) -> bool {
    // SAFETY: SDL gives a valid event, whose type says which field of the union is in use.
    let is_offer = unsafe {
        (*event).r#type == SDL_EVENT_WINDOW_EXPOSED.0 && (*event).window.data1 == 1 && SDL_IsMainThread()
    };
    if is_offer {
        // SAFETY: the watch lasts no longer than the callback, which was made on this thread.
        let callback = unsafe { &*callback.cast::<Callback<'_>>() };
        let earlier = callback.panic.take();
        callback.panic.set(earlier.or_else(|| panic::catch_unwind(AssertUnwindSafe(callback.frame)).err()));
    }
    true
}
