//! Handles stand for names, so they stay good when a patch is edited, rebuilt or loaded again.

/// A name, hashed so that it can be copied and sent to the audio thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Key(u64);

impl Key {
    /// No node can have this name.
    pub const TEMPO: Self = Self::of(".tempo");

    pub const fn of(name: &str) -> Self {
        Self(0xcbf2_9ce4_8422_2325).then(name)
    }

    /// The key of this name with `more` after it. The hash is FNV-1a.
    pub const fn then(self, more: &str) -> Self {
        let (mut hash, mut at) = (self.0, 0);
        while at < more.len() {
            hash = (hash ^ more.as_bytes()[at] as u64).wrapping_mul(0x100_0000_01b3);
            at += 1;
        }
        Self(hash)
    }
}

/// A handle, or the name that it stands for.
pub trait ToHandle<H>: Copy + sealed::Sealed {
    #[doc(hidden)]
    fn handle(self) -> H;

    #[doc(hidden)]
    fn name(&self) -> Option<&str> {
        None
    }
}

/// A handle that is kept for later, with its text for an error message.
#[derive(Clone, Debug)]
pub(crate) struct Name<H>(H, Option<String>);

impl<H> Name<H> {
    pub fn of(target: impl ToHandle<H>) -> Self {
        Self(target.handle(), target.name().map(String::from))
    }
}

impl<H: Copy> ToHandle<H> for &Name<H> {
    fn handle(self) -> H {
        self.0
    }

    fn name(&self) -> Option<&str> {
        self.1.as_deref()
    }
}

mod sealed {
    pub trait Sealed {}

    impl<S: AsRef<str> + ?Sized> Sealed for &S {}

    impl<H> Sealed for &super::Name<H> {}
}

macro_rules! handle {
    ($(#[$doc:meta])* $handle:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $handle(pub(crate) Key);

        impl $handle {
            /// The handle for the node with this name. Inside a subgraph or a voice, that is `outer/inner`.
            pub const fn named(name: &str) -> Self {
                Self(Key::of(name))
            }
        }

        impl sealed::Sealed for $handle {}

        impl ToHandle<Self> for $handle {
            fn handle(self) -> Self {
                self
            }
        }

        impl<S: AsRef<str> + ?Sized> ToHandle<$handle> for &S {
            fn handle(self) -> $handle {
                $handle::named(self.as_ref())
            }

            fn name(&self) -> Option<&str> {
                Some((**self).as_ref())
            }
        }
    };
}

handle! {
    /// A live parameter: a number that the game can change while the patch plays.
    Param
}

handle! {
    /// An instrument: voices that notes can play.
    Poly
}

handle! {
    /// A place in a patch where signals are sent and sounds are played.
    Bus
}
