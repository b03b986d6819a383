use std::ops::RangeInclusive;

use patchlight_files::Value;

use super::KeyKind;

/// One key of a node type, or of a table inside it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// What stands before the `=`.
    pub name: &'static str,
    /// What may stand after it.
    pub kind: KeyKind,
    /// What it means, as a phrase.
    pub help: &'static str,
    /// Such as `Hz`; empty for a plain number.
    pub unit: &'static str,
    /// Whether every node must have it.
    pub is_required: bool,
    /// Its value when it is absent.
    pub default: Option<Value>,
    /// What its absence means, in words, if no one value says that.
    pub otherwise: &'static str,
    /// Where its numbers mostly lie. Nothing holds them to that.
    pub usual: Option<RangeInclusive<f32>>,
    /// A key without which it has no meaning.
    pub needs: Option<&'static str>,
    /// The keys that cannot stand beside it.
    pub excludes: Vec<&'static str>,
}

impl Key {
    /// A key that may be left out.
    pub fn new(name: &'static str, kind: KeyKind, help: &'static str) -> Self {
        Self {
            name,
            kind,
            help,
            unit: "",
            is_required: false,
            default: None,
            otherwise: "",
            usual: None,
            needs: None,
            excludes: Vec::new(),
        }
    }

    /// Refuses a node that lacks it.
    #[must_use]
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Sets what [`NodeKeys::value`](crate::NodeKeys::value) gives when it is absent.
    #[must_use]
    pub fn default(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    /// Puts a default into words, if it depends on something: "the frame's size".
    #[must_use]
    pub fn otherwise(self, otherwise: &'static str) -> Self {
        Self { otherwise, ..self }
    }

    /// Names the unit of its numbers.
    #[must_use]
    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Says how far a slider for it should reach, if its kind allows more than is useful.
    #[must_use]
    pub fn usual(self, range: RangeInclusive<f32>) -> Self {
        Self { usual: Some(range), ..self }
    }

    /// Refuses it unless `other` stands beside it.
    #[must_use]
    pub fn needs(self, other: &'static str) -> Self {
        Self { needs: Some(other), ..self }
    }

    /// Refuses it if `other` stands beside it.
    #[must_use]
    pub fn excludes(mut self, other: &'static str) -> Self {
        self.excludes.push(other);
        self
    }

    /// The range for a slider: the usual one, or else that of its kind if this has two ends.
    pub fn slider_range(&self) -> Option<RangeInclusive<f32>> {
        let allowed = |kind: &KeyKind| match kind {
            KeyKind::Number(range) => Some(range.clone()),
            KeyKind::Whole(range) => Some(*range.start() as f32..=*range.end() as f32),
            _ => None,
        };
        let allowed = self.kind.alternatives().iter().find_map(allowed);
        self.usual.clone().or(allowed.filter(|range| range.end() - range.start() < 1e6))
    }
}
