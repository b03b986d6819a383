//! The flat list that a UI comes to, and its way onto a canvas.

use std::sync::Arc;

use patchlight_render::glam::Vec2;
use patchlight_render::{Canvas, Color, TextBlock, Texture};

use crate::Rect;

/// What a box is filled with. A colour converts into a plain one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields of a gradient are told with its constructor")]
pub enum Fill {
    /// One colour.
    Plain(Color),
    /// A [straight gradient](Self::linear).
    #[non_exhaustive]
    Linear { from: Color, to: Color, direction: Vec2 },
    /// A [round one](Self::radial).
    #[non_exhaustive]
    Radial { from: Color, to: Color },
}

impl Fill {
    /// From one colour to another, along a direction such as `Vec2::Y` for downwards.
    pub fn linear(from: Color, to: Color, direction: impl Into<Vec2>) -> Self {
        Self::Linear { from, to, direction: direction.into() }
    }

    /// From one colour in the middle to another at the edge.
    pub fn radial(from: Color, to: Color) -> Self {
        Self::Radial { from, to }
    }

    pub(crate) fn opacity(self, opacity: f32) -> Self {
        match self {
            Self::Plain(color) => Self::Plain(color.opacity(opacity)),
            Self::Linear { from, to, direction } => {
                Self::linear(from.opacity(opacity), to.opacity(opacity), direction)
            }
            Self::Radial { from, to } => Self::radial(from.opacity(opacity), to.opacity(opacity)),
        }
    }
}

impl From<Color> for Fill {
    fn from(color: Color) -> Self {
        Self::Plain(color)
    }
}

/// One step of drawing a UI, in its logical pixels. Each goes over those before. Radii start at the top left corner.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields of a command are told with it")]
pub enum DrawCommand {
    /// What follows is cut to this rectangle, until the next clip.
    #[non_exhaustive]
    Clip { rect: Rect },
    /// A filled box.
    #[non_exhaustive]
    Box { rect: Rect, radii: [f32; 4], fill: Fill },
    /// A band inside the edge of a box.
    #[non_exhaustive]
    Border { rect: Rect, radii: [f32; 4], width: f32, color: Color },
    /// A box with a soft edge.
    #[non_exhaustive]
    Shadow { rect: Rect, radii: [f32; 4], blur: f32, color: Color },
    /// Shaped text, from its top left corner. The colour is for what has none of its own.
    #[non_exhaustive]
    Text { block: Arc<TextBlock>, corner: Vec2, color: Color, opacity: f32 },
    /// A texture, stretched but for the borders of a nine-slice.
    #[non_exhaustive]
    Image { texture: Texture, rect: Rect, radii: [f32; 4], borders: [f32; 4], tint: Color },
    /// An area of a named target, in shares of its size.
    #[non_exhaustive]
    Target { name: Arc<str>, rect: Rect, radii: [f32; 4], area: Rect, tint: Color },
    /// A line through points, with round ends.
    #[non_exhaustive]
    Line { points: Vec<Vec2>, width: f32, color: Color },
    /// A filled polygon.
    #[non_exhaustive]
    Polygon { corners: Vec<Vec2>, color: Color },
}

impl DrawCommand {
    pub(crate) fn draw_all(commands: &[Self], canvas: &mut Canvas) {
        for run in commands.chunk_by(|_, next| !matches!(next, Self::Clip { .. })) {
            let draw = |canvas: &mut Canvas| run.iter().for_each(|command| command.draw(canvas));
            match run[0] {
                Self::Clip { rect } => canvas.clipped(rect.min, rect.size(), draw),
                _ => draw(canvas),
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        match *self {
            Self::Clip { .. } => {}
            Self::Box { rect, radii, fill } => match fill {
                Fill::Plain(color) => _ = canvas.rect(rect.min, rect.size(), color).corners(radii),
                Fill::Linear { from, to, direction } => {
                    _ = canvas.rect(rect.min, rect.size(), from).corners(radii).gradient(to, direction)
                }
                Fill::Radial { from, to } => {
                    _ = canvas.rect(rect.min, rect.size(), from).corners(radii).radial(to)
                }
            },
            Self::Border { rect, radii, width, color } => {
                canvas.rect(rect.min, rect.size(), color).corners(radii).outline(width);
            }
            Self::Shadow { rect, radii, blur, color } => {
                canvas.rect(rect.min, rect.size(), color).corners(radii).blurred(blur);
            }
            Self::Text { ref block, corner, color, opacity } => {
                canvas.text_block(block, corner, color).opacity(opacity);
            }
            Self::Image { ref texture, rect, radii, borders, tint } => {
                let sprite =
                    canvas.sprite(texture, rect.center()).size(rect.size()).tint(tint).corners(radii);
                if borders != [0.0; 4] {
                    sprite.nine_slice(borders);
                }
            }
            Self::Target { ref name, rect, radii, area, tint } => {
                let sprite = canvas.sprite_of(&**name, rect.center(), rect.size());
                sprite.area(area.min, area.size()).tint(tint).corners(radii);
            }
            Self::Line { ref points, width, color } => {
                _ = canvas.polyline(points.iter().copied(), width, color)
            }
            Self::Polygon { ref corners, color } => _ = canvas.polygon(corners.iter().copied(), color),
        }
    }
}
