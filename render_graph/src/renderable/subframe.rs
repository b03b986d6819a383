use super::declaration::{Declaration, repeat_settings, sharing_settings};
use super::renderable;
use crate::{Frame, Source};

/// The [`Kind`](super::Kind) of a renderable whose field `frame` stands in for it.
macro_rules! made_of_frame {
    ($name:ident) => {
        impl $crate::renderable::Kind for $name {
            type Pass = ();

            fn node_type(
                &mut self,
                _: &patchlight_files::Files,
            ) -> $crate::Result<patchlight_graph::NodeType> {
                Err(self.declaration.error("it has the ports of its frame"))
            }

            fn setup(&self, _: &mut $crate::pass::Setup<'_>, _: Option<&()>) -> $crate::Result<()> {
                Ok(())
            }

            fn inner(&self) -> Option<&$crate::Frame> {
                Some(&self.frame)
            }

            fn inner_mut(&mut self) -> Option<&mut $crate::Frame> {
                Some(&mut self.frame)
            }
        }
    };
}

pub(crate) use made_of_frame;

/// A whole frame as one renderable of another. It keeps its own names, which plans show as `name/inner`.
///
/// Readers get its first output as `"name"`, and any of them as `"name.output"`.
///
/// ```
/// # use patchlight_render::*;
/// let mut echo = Frame::new();
/// echo.input("source");
/// echo.add(Composite::new("both").layer(Source::previous("source")).layer("source"));
/// echo.output("both");
///
/// let mut frame = Frame::new();
/// frame.add(Canvas::new("world"));
/// frame.add(Subframe::new("echo", echo).input("source", "world"));
/// frame.output("echo");
/// assert_eq!(frame.plan()?.step(1).node().name(), Some("echo/both"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Subframe {
    pub(crate) declaration: Declaration,
    pub(crate) frame: Box<Frame>,
}

renderable!(Subframe, Subframe::new("removed", Frame::new()));
made_of_frame!(Subframe);

impl Subframe {
    /// Wraps a frame that was built in code or [loaded](Frame::load).
    pub fn new(name: &str, frame: Frame) -> Self {
        Self { declaration: Declaration::new(name), frame: Box::new(frame) }
    }

    /// Feeds one of the frame's [inputs](Frame::input) from a target or a parameter outside it.
    #[must_use]
    pub fn input(mut self, input: &str, source: impl Into<Source>) -> Self {
        self.declaration.revise().reads.push((input.into(), source.into()));
        self
    }

    sharing_settings!();
    repeat_settings!();

    /// The frame inside.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The frame inside, to draw on or to edit. The handles that it gave out still work on it.
    pub fn frame_mut(&mut self) -> &mut Frame {
        &mut self.frame
    }
}
