//! Finds the bold and italic relatives of a font.

use cosmic_text::fontdb::{self, FaceInfo, Style, Weight};
use cosmic_text::{Attrs, AttrsOwned, Family};

use super::Font;
use super::fonts::Library;

pub(super) const WEIGHT_AXIS: swash::Tag = swash::tag_from_bytes(b"wght");

/// What a style asks of a font.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Face {
    pub font: Font,
    pub is_bold: bool,
    pub is_italic: bool,
}

/// The nearest that there is to a [`Face`].
#[derive(Clone)]
pub(super) struct Choice {
    pub selector: AttrsOwned,
    /// How far the baseline lies under the middle of a line, in ems.
    pub drop: f32,
}

impl Library {
    pub fn choose(&mut self, face: Face) -> &Choice {
        if !self.choices.contains_key(&face) {
            let choice = self.nearest(face);
            self.choices.insert(face, choice);
        }
        &self.choices[&face]
    }

    fn nearest(&mut self, wanted: Face) -> Choice {
        let own = self.added.iter().find(|added| added.0 == wanted.font).or(self.added.first());
        let faces = self.system.db();
        let Some(own) = own.and_then(|own| faces.face(own.1)) else {
            return Choice { selector: AttrsOwned::new(&Attrs::new()), drop: 0.0 };
        };
        let weight = if wanted.is_bold { own.weight.max(Weight::BOLD) } else { own.weight };
        let is_slanted = wanted.is_italic || own.style != Style::Normal;
        let is_relative = |face: &&FaceInfo| {
            face.families.last() == own.families.last()
                && face.stretch == own.stretch
                && (is_slanted || face.style == Style::Normal)
                && (face.weight == own.weight || wanted.is_bold && face.weight >= Weight::SEMIBOLD)
        };
        let distance = |face: &&FaceInfo| {
            (is_slanted && face.style == Style::Normal, face.weight.0.abs_diff(weight.0), face.id != own.id)
        };
        let best = faces.faces().filter(is_relative).min_by_key(distance).unwrap_or(own);
        let (id, own, mut selector) = (best.id, (own.id, own.weight), selector(best));
        // The shaper slants an upright face by itself, but passes over one that cannot have the weight.
        if is_slanted && selector.style == Style::Normal {
            selector.style = Style::Italic;
        }
        if self.has_weight_axis(id, weight) {
            selector.weight = weight;
        }
        let drop = self.system.get_font(own.0, own.1).map_or(0.0, |font| {
            let metrics = font.metrics();
            (metrics.ascent + metrics.descent) / 2.0 / f32::from(metrics.units_per_em.max(1))
        });
        Choice { selector, drop }
    }

    /// Whether a face comes out bold when it is given this weight.
    pub fn is_bold(&mut self, id: fontdb::ID, weight: Weight) -> bool {
        self.system.db().face(id).is_some_and(|face| face.weight >= Weight::SEMIBOLD)
            || weight >= Weight::SEMIBOLD && self.has_weight_axis(id, weight)
    }

    fn has_weight_axis(&mut self, id: fontdb::ID, weight: Weight) -> bool {
        let font = self.system.get_font(id, weight);
        font.is_some_and(|font| font.as_swash().variations().find_by_tag(WEIGHT_AXIS).is_some())
    }
}

pub(super) fn selector(face: &FaceInfo) -> AttrsOwned {
    let family = face.families.first().map_or(Family::SansSerif, |name| Family::Name(&name.0));
    AttrsOwned::new(&Attrs::new().family(family).weight(face.weight).style(face.style).stretch(face.stretch))
}
