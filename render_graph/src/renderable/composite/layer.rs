use glam::Vec2;

use crate::{Blend, Source};

/// One layer of a [`Composite`](crate::Composite). A target's name or a [`Source`] converts into a plain one.
#[derive(Clone, Debug)]
pub struct CompositeLayer {
    pub(super) source: Source,
    pub(super) look: Look,
    pub(super) opacity_from: Option<String>,
}

/// How a picture is read where it is stretched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Neighbouring pixels are blended.
    #[default]
    Linear,
    /// Pixels stay square and hard.
    Nearest,
}

impl Filter {
    pub(crate) const NAMED: &[(&str, Self)] = &[("linear", Self::Linear), ("nearest", Self::Nearest)];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub blend: Blend,
    /// With none, a pixelated texture stays so, and all else is linear.
    pub filter: Option<Filter>,
    pub opacity: f32,
    /// Whether its opacity comes along an edge.
    pub follows: bool,
    pub corner: Vec2,
    pub size: Vec2,
    /// Whether those two are in logical pixels, and not in shares of the target.
    pub is_logical: bool,
}

impl Look {
    pub const PLAIN: Self = Self {
        blend: Blend::Normal,
        filter: None,
        opacity: 1.0,
        follows: false,
        corner: Vec2::ZERO,
        size: Vec2::ONE,
        is_logical: false,
    };

    pub fn place(&mut self, corner: Vec2, size: Vec2, is_logical: bool) {
        *self = Self { corner, size, is_logical, ..*self };
    }

    /// One name can bring several pictures, and then there is no telling which layer of an input each belongs to.
    pub(super) fn can_share_with(&self, next: &Self) -> bool {
        self == next && !self.follows
    }
}

impl CompositeLayer {
    /// A layer that covers the whole target.
    pub fn new(source: impl Into<Source>) -> Self {
        Self { source: source.into(), look: Look::PLAIN, opacity_from: None }
    }

    /// How it blends with the layers under it.
    #[must_use]
    pub fn blend(mut self, blend: Blend) -> Self {
        self.look.blend = blend;
        self
    }

    /// From 0, at which it changes nothing in any blend mode, to 1.
    #[must_use]
    pub fn opacity(mut self, opacity: f32) -> Self {
        self.look.opacity = opacity;
        self
    }

    /// Makes its opacity follow a [parameter](crate::Frame::param) of the frame.
    #[must_use]
    pub fn opacity_from(mut self, param: &str) -> Self {
        (self.look.follows, self.opacity_from) = (true, Some(param.into()));
        self
    }

    /// Places it in logical pixels, or in pixels if the composite has a fixed size. A negative size mirrors it.
    #[must_use]
    pub fn rect(mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        self.look.place(corner.into(), size.into(), true);
        self
    }

    /// Places it in shares of the target, from 0 to 1, which follow a resize.
    #[must_use]
    pub fn area(mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        self.look.place(corner.into(), size.into(), false);
        self
    }

    /// How it is read. The default is linear, except for the image of a [pixelated](crate::Texture::pixelated) texture.
    #[must_use]
    pub fn filter(mut self, filter: Filter) -> Self {
        self.look.filter = Some(filter);
        self
    }
}

impl<S: Into<Source>> From<S> for CompositeLayer {
    fn from(source: S) -> Self {
        Self::new(source)
    }
}
