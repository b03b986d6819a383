//! What generated messages are made of. Nothing here is for use by hand, and none of it is a promise.
//!
//! The `flatbuffers` crate writes. Its readers need `unsafe` and code from flatc, so a buffer is instead checked as it
//! is copied into owned values, which are all that a game sees.

mod macros;
mod reader;
mod values;

pub use std::boxed::Box;
use std::cell::Cell;
pub use std::default::Default;
pub use std::option::Option;
pub use std::string::String;
pub use std::vec::Vec;

use flatbuffers::{FlatBufferBuilder, Push, WIPOffset};

pub use self::reader::{Reader, Table};
pub use self::values::{Inline, Packed};
use crate::BadMessage;
pub use crate::{
    __enumeration as enumeration, __field as field, __inline as inline, __member as member,
    __structure as structure, __table as table, __union as union,
};

/// A builder that has held more is not kept.
const SPARE_BYTES: usize = 16 << 10;

pub type Result<T> = std::result::Result<T, BadMessage>;
pub type Builder = FlatBufferBuilder<'static>;
pub type Offset = WIPOffset<()>;

/// What a field or a vector holds: a number or a struct in place, or an offset to the rest.
pub trait Value: Sized {
    /// What is left to write once all that it points to is written.
    type Ready: Push<Output: 'static> + 'static;

    fn read(reader: &mut Reader<'_>, at: usize) -> Result<Self>;

    fn prepare(&self, builder: &mut Builder) -> Self::Ready;

    fn read_all(reader: &mut Reader<'_>, at: usize, count: usize) -> Result<Vec<Self>> {
        (0..count).map(|index| Self::read(reader, at + index * Self::Ready::size())).collect()
    }

    fn prepare_all(all: &[Self], builder: &mut Builder) -> Offset {
        let ready = Vec::from_iter(all.iter().map(|value| value.prepare(builder)));
        Offset::new(builder.create_vector(&ready).value())
    }
}

/// What a table holds: a value in one slot, or a union in two.
pub trait Field: Sized {
    type Ready;

    fn get(table: &mut Table<'_, '_>, slot: u16) -> Result<Option<Self>>;

    fn ready(&self, builder: &mut Builder) -> Self::Ready;

    fn put(ready: Self::Ready, builder: &mut Builder, slot: u16);
}

impl<T: Value> Field for T {
    type Ready = T::Ready;

    #[inline]
    fn get(table: &mut Table<'_, '_>, slot: u16) -> Result<Option<Self>> {
        table.locate(slot)?.map(|at| T::read(table.reader, at)).transpose()
    }

    #[inline]
    fn ready(&self, builder: &mut Builder) -> T::Ready {
        self.prepare(builder)
    }

    /// Defaults are written too: a state then keeps its layout from tick to tick, which its deltas rely on.
    #[inline]
    fn put(ready: T::Ready, builder: &mut Builder, slot: u16) {
        builder.push_slot_always(4 + 2 * slot, ready);
    }
}

/// Writes what a field points to, and returns the step that puts it in its table.
#[inline]
pub fn stage<T: Field>(
    value: Option<&T>,
    builder: &mut Builder,
    slot: u16,
) -> impl FnOnce(&mut Builder) + use<T> {
    let ready = value.map(|value| value.ready(builder));
    move |builder| ready.into_iter().for_each(|ready| T::put(ready, builder, slot))
}

#[inline]
pub fn write_table(builder: &mut Builder, fields: impl FnOnce(&mut Builder)) -> Offset {
    let start = builder.start_table();
    fields(builder);
    Offset::new(builder.end_table(start).value())
}

pub fn encode(root: impl FnOnce(&mut Builder) -> Offset) -> Vec<u8> {
    encode_for(root, <[u8]>::to_vec)
}

/// Lends the bytes.
pub(crate) fn encode_for<T>(root: impl FnOnce(&mut Builder) -> Offset, take: impl FnOnce(&[u8]) -> T) -> T {
    // A new builder would allocate three times, which is most of what a small message costs.
    thread_local!(static SPARE: Cell<Option<Box<Builder>>> = const { Cell::new(None) });
    let mut builder = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let root = root(&mut builder);
    builder.finish_minimal(root);
    let taken = take(builder.finished_data());
    if builder.finished_data().len() <= SPARE_BYTES {
        builder.reset();
        SPARE.try_with(|spare| spare.set(Some(builder))).ok();
    }
    taken
}

pub fn default<T: Default>() -> T {
    T::default()
}

#[cold]
#[inline(never)]
pub fn bad<T>(problem: impl std::fmt::Display) -> Result<T> {
    Err(BadMessage::new(problem.to_string()))
}
