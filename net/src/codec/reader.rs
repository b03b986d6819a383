//! Finds its way through a buffer that anyone may have made.

use super::{Inline, Result, bad};

const DEPTH_LIMIT: u32 = 64;

/// Offsets can share what they point to. A buffer may stand for this many times its size.
const GROWTH_LIMIT: usize = 8;

pub struct Reader<'a> {
    bytes: &'a [u8],
    budget: usize,
    depth: u32,
}

pub struct Table<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    start: usize,
    /// Where each field is, from the table's start.
    slots: &'a [u8],
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, budget: bytes.len().saturating_mul(GROWTH_LIMIT), depth: 0 }
    }

    #[inline]
    pub fn bytes(&self, at: usize, length: usize) -> Result<&'a [u8]> {
        match self.bytes.get(at..).and_then(|rest| rest.get(..length)) {
            Some(bytes) => Ok(bytes),
            None => bad(format_args!(
                "{length} bytes at {at} lie outside the {} that there are",
                self.bytes.len()
            )),
        }
    }

    #[inline]
    pub fn inline<T: Inline>(&self, at: usize) -> Result<T> {
        T::unpack(self.bytes(at, T::SIZE)?)
    }

    /// Follows an offset to a vector. Returns where its items start, and how many there are.
    #[inline]
    pub fn vector(&mut self, at: usize, item_size: usize) -> Result<(usize, usize)> {
        let start = self.follow(at)?;
        let count = self.inline::<u32>(start)? as usize;
        let length = self.bytes(start + 4, count.saturating_mul(item_size))?.len();
        self.spend(4 + length).map(|()| (start + 4, count))
    }

    /// Follows an offset to a table, and reads its fields.
    #[inline]
    pub fn table<T>(&mut self, at: usize, read: impl FnOnce(&mut Table<'_, 'a>) -> Result<T>) -> Result<T> {
        let start = self.follow(at)?;
        let Ok(layout) = usize::try_from(start as i64 - i64::from(self.inline::<i32>(start)?)) else {
            return bad(format_args!("the table at {start} has its layout outside the buffer"));
        };
        let length = usize::from(self.inline::<u16>(layout)?);
        let Some(slots) = self.bytes(layout, length)?.get(4..).filter(|_| length % 2 == 0) else {
            return bad(format_args!("the table at {start} has a layout of {length} bytes"));
        };
        if self.depth == DEPTH_LIMIT {
            return bad(format_args!("tables are nested more than {DEPTH_LIMIT} deep"));
        }
        self.spend(4)?;
        self.depth += 1;
        let value = read(&mut Table { reader: self, start, slots });
        self.depth -= 1;
        value
    }

    #[inline]
    fn follow(&self, at: usize) -> Result<usize> {
        Ok(at.saturating_add(self.inline::<u32>(at)? as usize))
    }

    #[inline]
    fn spend(&mut self, bytes: usize) -> Result<()> {
        let Some(left) = self.budget.checked_sub(bytes) else {
            return bad(format_args!("it stands for more than {GROWTH_LIMIT} times its size"));
        };
        self.budget = left;
        Ok(())
    }
}

impl Table<'_, '_> {
    /// Where a field is, if it is there.
    #[inline]
    pub fn locate(&mut self, slot: u16) -> Result<Option<usize>> {
        let entry = self.slots.as_chunks().0.get(usize::from(slot));
        match entry.map_or(0, |&bytes| u16::from_le_bytes(bytes)) {
            0 => Ok(None),
            offset => self.reader.spend(1).map(|()| Some(self.start + usize::from(offset))),
        }
    }
}
