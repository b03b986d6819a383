//! What a frame is made of. Each kind says what it reads and writes with no GPU, and makes its own pass on one.

pub(crate) mod canvas;
pub(crate) mod composite;
pub(crate) mod declaration;
pub(crate) mod effect;
mod entry;
pub(crate) mod image;
pub(crate) mod live;
pub(crate) mod mesh;
pub(crate) mod param;
pub(crate) mod shader;
pub(crate) mod subframe;

use std::fmt::Debug;

use patchlight_files::Files;
use patchlight_graph::{NodeType, Step};

pub use self::declaration::Source;
pub(crate) use self::declaration::{Declaration, ONTO, fresh_stamp};
pub(crate) use self::entry::Entry;
pub use self::image::Image;
pub(crate) use self::param::Param;
pub use self::subframe::Subframe;
use crate::pass::{Pass, Prepare, Setup};
use crate::{Frame, Result};

/// Something that a [`Frame`] can hold. To write your own, see [`raw::Custom`](crate::raw::Custom).
pub trait Renderable: Sealed {}

/// Cannot be named outside the crate, which leaves these methods free to change.
pub trait Sealed: Clone + 'static {
    fn into_entry(self) -> Entry;
}

/// A renderable that a frame can be indexed for.
pub trait Blank: Renderable {
    /// What a stale handle leads to.
    fn blank() -> &'static Self;
}

/// What a frame and a renderer need of each kind of renderable.
pub(crate) trait Kind: Declared + Clone + Debug + Send + Sync + 'static {
    type Pass: Pass;

    /// Reads any file that is still unread, and gives the ports. One that has an inner frame is not asked.
    fn node_type(&mut self, files: &Files) -> Result<NodeType>;

    /// Refuses what it cannot do with the formats that reach it, which only the plan knows.
    fn check(&self, step: Step<'_>) -> Result<()> {
        self.code().map_or(Ok(()), |code| code.check_formats(step))
    }

    /// `old` is its pass in the plan before, which has to stay as it is in case the new plan fails.
    fn setup(&self, cx: &mut Setup<'_>, old: Option<&Self::Pass>) -> Result<Self::Pass>;

    /// Called before every frame. Unless this marks a change, or an input has one, the pass may be skipped.
    fn prepare(&self, _pass: &mut Self::Pass, _cx: &mut Prepare<'_>) -> Result<()> {
        Ok(())
    }

    /// Makes the next `node_type` read its files again.
    fn forget_files(&mut self) {}

    /// Called first in every draw, even for what is culled. A frame that is skipped has no time.
    fn begin_frame(&mut self, _time: Option<f32>) {}

    /// Called last in every draw, even in one that failed.
    fn end_frame(&mut self) {}

    /// Its WGSL, which the frame validates once the edges say what types the parameters have.
    fn code(&self) -> Option<&shader::Code> {
        None
    }

    fn code_mut(&mut self) -> Option<&mut shader::Code> {
        None
    }

    /// The frame that stands in for it, if it is made of other renderables.
    fn inner(&self) -> Option<&Frame> {
        None
    }

    fn inner_mut(&mut self) -> Option<&mut Frame> {
        None
    }
}

pub(crate) trait Declared {
    fn declaration(&self) -> &Declaration;
    fn declaration_mut(&mut self) -> &mut Declaration;
}

/// For a [`Kind`] with a field `declaration`. With a blank one of its kind, users can add it to a frame.
macro_rules! renderable {
    ($name:ident) => {
        impl $crate::renderable::Declared for $name {
            fn declaration(&self) -> &$crate::renderable::Declaration {
                &self.declaration
            }

            fn declaration_mut(&mut self) -> &mut $crate::renderable::Declaration {
                &mut self.declaration
            }
        }
    };
    ($name:ident, $blank:expr) => {
        $crate::renderable::renderable!($name);

        impl $crate::renderable::Renderable for $name {}

        impl $crate::renderable::Sealed for $name {
            fn into_entry(self) -> $crate::renderable::Entry {
                $crate::renderable::Entry::new(self)
            }
        }

        impl $crate::renderable::Blank for $name {
            fn blank() -> &'static Self {
                static BLANK: std::sync::LazyLock<$name> = std::sync::LazyLock::new(|| $blank);
                &BLANK
            }
        }
    };
}

pub(crate) use renderable;
