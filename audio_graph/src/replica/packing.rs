//! Values to bytes and back. What several values share, such as a sound's samples, is sent once.

use std::any::Any;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Packing gives `None` for what cannot leave this copy of the program.
pub(crate) trait Portable: Sized {
    fn pack(&self, out: &mut Packer) -> Option<()>;
    fn unpack(input: &mut Unpacker) -> Option<Self>;
}

/// The sending side. It cannot be named outside the crate.
#[derive(Default)]
pub struct Packer {
    pub(super) bytes: Vec<u8>,
    /// By address, each with a way to tell that it is freed. That holds a `Weak`, which keeps the address from being used again.
    sent: HashMap<usize, Box<dyn Fn() -> bool + Send>>,
    /// The type of the last node that could not be packed.
    pub(crate) obstacle: &'static str,
}

/// The receiving side. It cannot be named outside the crate.
#[derive(Default)]
pub struct Unpacker {
    bytes: Vec<u8>,
    read: usize,
    pub(super) known: HashMap<usize, Box<dyn Any>>,
}

impl Packer {
    pub(crate) fn put(&mut self, value: &(impl Serialize + ?Sized)) -> Option<()> {
        self.bytes = postcard::to_extend(value, std::mem::take(&mut self.bytes)).ok()?;
        Some(())
    }

    /// Much quicker than `put`, for samples and files.
    pub(crate) fn put_slice(&mut self, items: &[impl bytemuck::Pod]) -> Option<()> {
        self.put(&size_of_val(items))?;
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
        Some(())
    }

    /// `pack` is called only the first time.
    pub(crate) fn put_shared<T: ?Sized + Send + Sync + 'static>(
        &mut self,
        shared: &Arc<T>,
        pack: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let address = Arc::as_ptr(shared).addr();
        self.put(&address)?;
        if !self.sent.contains_key(&address) {
            pack(self)?;
            let weak = Arc::downgrade(shared);
            self.sent.insert(address, Box::new(move || weak.strong_count() == 0));
        }
        Some(())
    }

    /// Names the function that reads what follows. Only the node types that a game uses are in its program that way.
    pub(crate) fn put_reader<T>(&mut self, reader: fn(&mut Unpacker) -> Option<T>) -> Option<()> {
        self.put(&(reader as *const ()).expose_provenance())
    }

    /// The addresses of the shared things that have been freed since the last call.
    pub(super) fn take_freed(&mut self) -> Vec<usize> {
        self.sent.extract_if(|_, is_freed| is_freed()).map(|(address, _)| address).collect()
    }
}

impl Unpacker {
    pub(super) fn start(&mut self, batch: Vec<u8>) {
        self.bytes = batch;
        self.read = 0;
    }

    pub(super) fn is_done(&self) -> bool {
        self.read == self.bytes.len()
    }

    pub(crate) fn take<T: DeserializeOwned>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(&self.bytes[self.read..]).ok()?;
        self.read = self.bytes.len() - rest.len();
        Some(value)
    }

    pub(crate) fn take_slice<T: bytemuck::Pod>(&mut self) -> Option<Vec<T>> {
        let size: usize = self.take()?;
        let items = bytemuck::pod_collect_to_vec(self.bytes[self.read..].get(..size)?);
        self.read += size;
        Some(items)
    }

    pub(crate) fn take_shared<T: ?Sized + 'static>(
        &mut self,
        unpack: impl FnOnce(&mut Self) -> Option<Arc<T>>,
    ) -> Option<Arc<T>> {
        let address = self.take()?;
        if let Some(known) = self.known.get(&address) {
            return known.downcast_ref().cloned();
        }
        let new = unpack(self)?;
        self.known.insert(address, Box::new(Arc::clone(&new)));
        Some(new)
    }

    /// Reads with the function that [`Packer::put_reader`] has named for a `T`.
    #[expect(unsafe_code, reason = "see the safety comment")]
    pub(crate) fn take_by_reader<T>(&mut self) -> Option<T> {
        let reader: *const () = std::ptr::with_exposed_provenance(self.take()?);
        // SAFETY: `Follower::receive` is promised a batch that a leader in the same program has made. Each `unpack` reads
        // what its `pack` has written, so this is the address of a function of this very type. In WebAssembly that is its
        // place in the module's table, which is the same in every instance.
        let reader = unsafe { std::mem::transmute::<*const (), fn(&mut Self) -> Option<T>>(reader) };
        reader(self)
    }
}

/// Makes a struct portable by its fields. Those that are left out, which hold what it has while it runs, come after `..`.
macro_rules! portable {
    ($type:ident) => {
        $crate::replica::portable!($type {});
    };
    ($type:ident { $($field:tt),* } $(..$rest:expr)?) => {
        #[allow(unused_variables, clippy::init_numbered_fields, reason = "it serves for any struct")]
        impl $crate::replica::Portable for $type {
            fn pack(&self, out: &mut $crate::replica::Packer) -> Option<()> {
                $($crate::replica::Portable::pack(&self.$field, out)?;)*
                Some(())
            }

            fn unpack(input: &mut $crate::replica::Unpacker) -> Option<Self> {
                Some(Self { $($field: $crate::replica::Portable::unpack(input)?,)* $(..$rest)? })
            }
        }
    };
}

/// Makes types portable that hold nothing shared, and have serde's traits.
macro_rules! by_serde {
    ($($type:ty),* $(,)?) => {$(
        impl $crate::replica::Portable for $type {
            fn pack(&self, out: &mut $crate::replica::Packer) -> Option<()> {
                out.put(self)
            }

            fn unpack(input: &mut $crate::replica::Unpacker) -> Option<Self> {
                input.take()
            }
        }
    )*};
}

pub(crate) use {by_serde, portable};

by_serde!(bool, u32, u64, i64, usize, f32, f64, String, Arc<str>);

impl<T: Portable> Portable for Vec<T> {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        out.put(&self.len())?;
        self.iter().try_for_each(|item| item.pack(out))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        (0..input.take::<usize>()?).map(|_| T::unpack(input)).collect()
    }
}

impl<T: Portable> Portable for Option<T> {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        out.put(&self.is_some())?;
        self.iter().try_for_each(|item| item.pack(out))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        if input.take()? { T::unpack(input).map(Some) } else { Some(None) }
    }
}

impl<T: Portable> Portable for Box<T> {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        T::pack(self, out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        T::unpack(input).map(Self::new)
    }
}

impl<T: Portable + Send + Sync + 'static> Portable for Arc<T> {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        out.put_shared(self, |out| T::pack(self, out))
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        input.take_shared(|input| T::unpack(input).map(Self::new))
    }
}

impl<A: Portable, B: Portable> Portable for (A, B) {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.0.pack(out)?;
        self.1.pack(out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some((A::unpack(input)?, B::unpack(input)?))
    }
}

impl<T: Portable> Portable for std::ops::Range<T> {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        self.start.pack(out)?;
        self.end.pack(out)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(T::unpack(input)?..T::unpack(input)?)
    }
}
