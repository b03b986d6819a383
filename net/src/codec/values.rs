//! Numbers, strings and vectors.

use flatbuffers::{Push, PushAlignment};

use super::{Builder, Offset, Reader, Result, Value};
use crate::Message;

/// A value of a fixed size that lies in its holder: a number, an enum or a struct.
pub trait Inline: Copy + 'static {
    const SIZE: usize;
    const ALIGNMENT: usize;

    /// There are at least `SIZE` bytes, here and below.
    fn unpack(bytes: &[u8]) -> Result<Self>;

    fn pack(self, bytes: &mut [u8]);
}

pub struct Packed<T>(pub T);

impl<T: Inline> Push for Packed<T> {
    type Output = T;

    #[expect(unsafe_code, reason = "the trait declares it so; its body does nothing unsafe")]
    #[inline]
    unsafe fn push(&self, bytes: &mut [u8], _: usize) {
        self.0.pack(bytes);
    }

    #[inline]
    fn size() -> usize {
        T::SIZE
    }

    #[inline]
    fn alignment() -> PushAlignment {
        PushAlignment::new(T::ALIGNMENT)
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Inline for $number {
            const SIZE: usize = size_of::<Self>();
            const ALIGNMENT: usize = Self::SIZE;

            #[inline]
            fn unpack(bytes: &[u8]) -> Result<Self> {
                Ok(Self::from_le_bytes(std::array::from_fn(|index| bytes[index])))
            }

            #[inline]
            fn pack(self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

numbers!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);
super::inline!(bool u16 u32 u64 i8 i16 i32 i64 f32 f64);

impl Inline for bool {
    const SIZE: usize = 1;
    const ALIGNMENT: usize = 1;

    #[inline]
    fn unpack(bytes: &[u8]) -> Result<Self> {
        Ok(bytes[0] != 0)
    }

    #[inline]
    fn pack(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }
}

/// Payloads are vectors of these, and are copied whole.
impl Value for u8 {
    type Ready = Self;

    #[inline]
    fn read(reader: &mut Reader<'_>, at: usize) -> Result<Self> {
        reader.inline(at)
    }

    #[inline]
    fn prepare(&self, _: &mut Builder) -> Self {
        *self
    }

    #[inline]
    fn read_all(reader: &mut Reader<'_>, at: usize, count: usize) -> Result<Vec<Self>> {
        Ok(reader.bytes(at, count)?.to_vec())
    }

    #[inline]
    fn prepare_all(all: &[Self], builder: &mut Builder) -> Offset {
        Offset::new(builder.create_byte_string(all).value())
    }
}

impl Value for String {
    type Ready = Offset;

    #[inline]
    fn read(reader: &mut Reader<'_>, at: usize) -> Result<Self> {
        let (start, length) = reader.vector(at, 1)?;
        Self::decode(reader.bytes(start, length)?)
    }

    #[inline]
    fn prepare(&self, builder: &mut Builder) -> Offset {
        Offset::new(builder.create_string(self).value())
    }
}

impl<T: Value> Value for Vec<T> {
    type Ready = Offset;

    #[inline]
    fn read(reader: &mut Reader<'_>, at: usize) -> Result<Self> {
        let (start, count) = reader.vector(at, T::Ready::size())?;
        T::read_all(reader, start, count)
    }

    #[inline]
    fn prepare(&self, builder: &mut Builder) -> Offset {
        T::prepare_all(self, builder)
    }
}

/// It lets a table hold itself.
impl<T: Value> Value for Box<T> {
    type Ready = T::Ready;

    #[inline]
    fn read(reader: &mut Reader<'_>, at: usize) -> Result<Self> {
        T::read(reader, at).map(Box::new)
    }

    #[inline]
    fn prepare(&self, builder: &mut Builder) -> T::Ready {
        T::prepare(self, builder)
    }
}
