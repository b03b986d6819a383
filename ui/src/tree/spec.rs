//! What one frame says about an element. It is plain data, so that finding a change is a comparison.

use patchlight_render::glam::{BVec2, Vec2};
use patchlight_render::{Align, Color, Font};

use crate::{Fill, Place, Side, Sides, Size};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Spec {
    pub geometry: Geometry,
    pub behaviour: Behaviour,
    pub look: Look,
    pub text: Option<Lettering>,
    pub has_picture: bool,
    pub has_drawing: bool,
}

/// All that taffy is told, but for the tracks of a grid.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Geometry {
    pub flow: Flow,
    pub size: [Size; 2],
    pub least: [Option<f32>; 2],
    pub most: [Option<Size>; 2],
    pub ideal_width: Option<f32>,
    pub aspect: Option<f32>,
    pub padding: Sides,
    pub margin: Sides,
    pub gap: Vec2,
    pub along: Place,
    /// With none, a row centres its children, and the others stretch them.
    pub across: Option<Place>,
    pub wraps: bool,
    pub span: [u16; 2],
    pub position: Position,
    pub scrolls: BVec2,
    pub clips: bool,
    /// Out of the flow, it scrolls what does not fit.
    pub is_panel: bool,
}

impl Geometry {
    /// It floats, and its width follows from its content.
    pub fn floats_freely(&self) -> bool {
        matches!(self.position, Position::Beside(_) | Position::OnScreen(_))
            && matches!(self.size[0], Size::Auto | Size::Fit)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Flow {
    #[default]
    Column,
    Row,
    Grid,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Position {
    #[default]
    InFlow,
    Anchored(Vec2),
    /// Over all else, beside its parent.
    Beside(Side),
    /// Over all else, at a point of the screen.
    OnScreen(Vec2),
}

/// What placing and input need. A change costs no layout.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Behaviour {
    pub offset: Vec2,
    pub is_interactive: bool,
    pub is_draggable: bool,
    pub is_disabled: bool,
    /// The pointer goes through it and all in it.
    pub is_passive: bool,
    pub is_trap: bool,
    pub is_autofocused: bool,
    /// The focus comes and goes by its parent's box.
    pub stands_for_parent: bool,
    pub takes_directions: BVec2,
    pub takes_text: bool,
    pub takes_back: bool,
    pub is_secret: bool,
    pub hides_bars: bool,
    /// Where the first child lies in a content that is longer than what was declared, and how long that is.
    pub window: Option<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Look {
    pub fill: Fill,
    pub border: (f32, Color),
    pub radii: [f32; 4],
    /// The offset, the blur and the colour.
    pub shadow: Option<(Vec2, f32, Color)>,
    pub opacity: f32,
    /// That of its text, or the tint of its picture.
    pub color: Color,
    pub selection: (usize, usize),
    pub caret: Option<usize>,
    pub has_ring: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            fill: Fill::Plain(Color::TRANSPARENT),
            border: (0.0, Color::TRANSPARENT),
            radii: [0.0; 4],
            shadow: None,
            opacity: 1.0,
            color: Color::WHITE,
            selection: (0, 0),
            caret: None,
            has_ring: true,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lettering {
    pub size: f32,
    pub font: Font,
    pub align: Align,
    pub is_bold: bool,
    pub max_lines: Option<usize>,
    pub wraps: bool,
}
