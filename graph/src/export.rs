//! A plan as text, JSON, DOT or SVG.

mod diagram;
mod dot;
mod drawing;
mod json;
mod layout;
mod outline;
mod svg;
mod text;

use self::diagram::Diagram;
pub use self::drawing::{Cable, Card, Drawing, Socket};
use crate::Plan;

/// The forms in which a plan can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A listing for people.
    Text,
    /// Everything in the plan, for programs.
    Json,
    /// Source for Graphviz.
    Dot,
    /// A finished picture.
    Svg,
}

impl Plan {
    /// Describes the plan, and the nodes that it culled.
    pub fn export(&self, format: Format) -> String {
        let diagram = Diagram::new(self);
        let mut out = String::new();
        // Writing to a string cannot fail.
        let _ = match format {
            Format::Text => text::write(&mut out, &diagram),
            Format::Json => json::write(&mut out, &diagram),
            Format::Dot => dot::write(&mut out, &diagram),
            Format::Svg => svg::write(&mut out, &diagram),
        };
        out
    }
}
