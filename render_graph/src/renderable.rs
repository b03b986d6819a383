//! What a frame is made of. Nothing here touches a GPU.

pub(crate) mod canvas;
mod composite;
mod declaration;
mod image;
mod param;
pub(crate) mod shader;
mod subframe;

use std::sync::LazyLock;

use patchlight_files::Files;
use patchlight_graph::NodeType;

pub use self::canvas::{Canvas, Shape, Sprite};
pub use self::composite::Composite;
pub use self::declaration::Source;
pub(crate) use self::declaration::{Declaration, ONTO, fresh_stamp};
pub use self::image::Image;
pub(crate) use self::param::Param;
pub use self::param::ParamValue;
pub use self::shader::Shader;
pub use self::subframe::Subframe;
use crate::{Frame, Result, Texture};

/// Something that a [`Frame`] can hold: a [`Canvas`], [`Shader`], [`Image`], [`Composite`] or [`Subframe`].
pub trait Renderable: Sealed {}

/// Cannot be named outside the crate, which leaves these methods free to change.
pub trait Sealed: Clone + 'static {
    fn into_entry(self) -> Entry;
    fn from_entry(entry: &Entry) -> Option<&Self>;
    fn from_entry_mut(entry: &mut Entry) -> Option<&mut Self>;
    /// What a stale handle leads to.
    fn blank() -> &'static Self;
}

/// Anything that has a name in a frame.
#[derive(Clone, Debug)]
pub enum Entry {
    Canvas(Canvas),
    Shader(Shader),
    Image(Image),
    Composite(Composite),
    Subframe(Subframe),
    Param(Param),
}

macro_rules! declaration_of {
    ($entry:expr) => {
        match $entry {
            Entry::Canvas(Canvas { declaration, .. })
            | Entry::Shader(Shader { declaration, .. })
            | Entry::Image(Image { declaration, .. })
            | Entry::Composite(Composite { declaration, .. })
            | Entry::Subframe(Subframe { declaration, .. })
            | Entry::Param(Param { declaration, .. }) => declaration,
        }
    };
}

impl Entry {
    pub(crate) fn declaration(&self) -> &Declaration {
        declaration_of!(self)
    }

    pub(crate) fn declaration_mut(&mut self) -> &mut Declaration {
        declaration_of!(self)
    }

    pub(crate) fn name(&self) -> &str {
        &self.declaration().name
    }

    /// Reads any file that is still unread, and gives the ports. A subframe has those of its own graph.
    pub(crate) fn node_type(&mut self, files: &Files) -> Result<Option<NodeType>> {
        Ok(Some(match self {
            Self::Canvas(canvas) => canvas.declaration.node_type("canvas", [])?,
            Self::Shader(shader) => shader.node_type(files)?,
            Self::Image(image) => image.node_type(files)?,
            Self::Composite(composite) => composite.node_type()?,
            Self::Param(_) => Param::node_type(),
            Self::Subframe(_) => return Ok(None),
        }))
    }
}

macro_rules! renderable {
    ($name:ident, $blank:expr) => {
        impl Renderable for $name {}

        impl Sealed for $name {
            fn into_entry(self) -> Entry {
                Entry::$name(self)
            }

            fn from_entry(entry: &Entry) -> Option<&Self> {
                if let Entry::$name(this) = entry { Some(this) } else { None }
            }

            fn from_entry_mut(entry: &mut Entry) -> Option<&mut Self> {
                if let Entry::$name(this) = entry { Some(this) } else { None }
            }

            fn blank() -> &'static Self {
                static BLANK: LazyLock<$name> = LazyLock::new(|| $blank);
                &BLANK
            }
        }
    };
}

renderable!(Canvas, Canvas::new("removed"));
renderable!(Shader, Shader::from_source("removed", ""));
renderable!(Image, Image::from_texture("removed", Texture::blank()));
renderable!(Composite, Composite::new("removed"));
renderable!(Subframe, Subframe::new("removed", Frame::new()));
