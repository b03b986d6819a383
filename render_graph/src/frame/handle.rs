use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::{any, fmt};

use super::Frame;
use crate::renderable::{Blank, Entry};
use crate::{Error, Renderable, Result};

/// Leads to a renderable of one frame: `frame[handle]`. Once that is removed, the handle is stale.
pub struct Handle<R> {
    index: usize,
    stamp: u64,
    renderable: PhantomData<fn() -> R>,
}

impl<R> Handle<R> {
    pub(super) fn new(index: usize, stamp: u64) -> Self {
        Self { index, stamp, renderable: PhantomData }
    }
}

impl<R> Clone for Handle<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Handle<R> {}

impl<R> PartialEq for Handle<R> {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp
    }
}

impl<R> Eq for Handle<R> {}

impl<R> fmt::Debug for Handle<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle<{}>({})", short_name::<R>(), self.stamp)
    }
}

fn short_name<R>() -> &'static str {
    any::type_name::<R>().rsplit("::").next().unwrap_or_default()
}

impl Frame {
    /// The renderable, unless the handle is stale or from another frame.
    pub fn get<R: Renderable>(&self, handle: Handle<R>) -> Option<&R> {
        let member = self.members.get(handle.index)?.as_ref();
        member.filter(|member| member.stamp == handle.stamp)?.entry.get()
    }

    /// The renderable, unless the handle is stale or from another frame.
    pub fn get_mut<R: Renderable>(&mut self, handle: Handle<R>) -> Option<&mut R> {
        let member = self.members.get_mut(handle.index)?.as_mut();
        member.filter(|member| member.stamp == handle.stamp)?.entry.get_mut()
    }

    /// The handle of the renderable with this name, which may come from a file.
    pub fn find<R: Renderable>(&self, name: &str) -> Result<Handle<R>> {
        let (index, member) = self.member(name)?;
        match member.entry.get::<R>() {
            Some(_) => Ok(Handle::new(index, member.stamp)),
            None => Err(Error::invalid(format!("`{name}` is not of the type `{}`", short_name::<R>()))),
        }
    }
}

/// Never panics: a stale handle leads to a blank renderable that belongs to no frame.
impl<R: Blank> Index<Handle<R>> for Frame {
    type Output = R;

    fn index(&self, handle: Handle<R>) -> &R {
        self.get(handle).unwrap_or(R::blank())
    }
}

/// Never panics: what is done through a stale handle is lost, and the next draw returns an error that says so.
impl<R: Blank> IndexMut<Handle<R>> for Frame {
    // A game comes through here for every sprite, so it looks only once.
    #[inline]
    fn index_mut(&mut self, handle: Handle<R>) -> &mut R {
        let member = self.members.get_mut(handle.index).and_then(Option::as_mut);
        match member.filter(|member| member.stamp == handle.stamp).and_then(|member| member.entry.get_mut()) {
            Some(found) => found,
            None => stray(&mut self.stray),
        }
    }
}

#[cold]
fn stray<R: Blank>(place: &mut Option<Entry>) -> &mut R {
    place.insert(R::blank().clone().into_entry()).get_mut().expect("it was just made of this type")
}
