//! One key of a node in the form, as the widget that suits what its type declares.

use std::ops::RangeInclusive;

use crate::files::{Result, Value};
use crate::graph::KeyKind;
use crate::graph::editor::Field;
use crate::ui::Ui;
use crate::ui::widgets::{Slider, TextField};

pub(super) struct Row {
    pub field: Field,
    /// What stands in its text field, which may not be a value yet.
    text: String,
    slider: Option<RangeInclusive<f32>>,
}

/// What was done to a row.
pub(super) enum Input {
    /// No value leaves the key to its default.
    Set(Result<Option<Value>>),
    Slid(Value),
}

impl Row {
    pub fn new(field: Field) -> Self {
        let declared = field.declared.as_ref().and_then(|key| key.slider_range());
        let slider = match (declared, field.value.as_ref().and_then(as_number)) {
            (Some(range), Some(now)) => Some(range.start().min(now)..=range.end().max(now)),
            (Some(range), None) => Some(range),
            // With nothing else to go by, it is laid around the first value.
            (None, Some(0.0)) => Some(0.0..=1.0),
            (None, first) => first.map(|first| (2.0 * first).min(0.0)..=(2.0 * first).max(0.0)),
        };
        Self { text: field.value.as_ref().map(Value::to_string).unwrap_or_default(), field, slider }
    }

    /// Takes note of a value that the graph has accepted.
    pub fn accept(&mut self, value: Option<Value>) {
        self.text = value.as_ref().map(Value::to_string).unwrap_or_default();
        self.field.value = value;
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Input> {
        let Field { key, value, declared, .. } = &self.field;
        let (label, declared) = (if key.is_empty() { "value" } else { key }, declared.as_ref());
        let effective = value.as_ref().or(declared.and_then(|key| key.default.as_ref()));
        let help = declared.map_or(label.into(), |key| match key.unit {
            "" => key.meaning(),
            unit => format!("{} ({unit})", key.meaning()),
        });
        let (kind, absent) =
            (declared.map(|key| &key.kind), declared.map(|key| key.when_absent()).unwrap_or_default());
        match kind {
            Some(KeyKind::Flag) => {
                let mut is_on = effective.is_some_and(|value| value.flag().is_ok_and(|flag| flag));
                let is_changed = ui.checkbox(label, &mut is_on).tooltip(help).changed();
                is_changed.then(|| Input::Set(Ok(Some(is_on.into()))))
            }
            Some(KeyKind::Choice(names)) => {
                let written = value.as_ref().and_then(|value| value.text().ok()).unwrap_or_default();
                let options = Vec::from_iter(["default"].iter().chain(names).copied());
                let mut chosen =
                    names.iter().position(|name| name.eq_ignore_ascii_case(written)).map_or(0, |at| at + 1);
                let is_changed = ui
                    .dropdown(label, &mut chosen, &options)
                    .tooltip(format!("{help}; default {absent}"))
                    .changed();
                is_changed.then(|| Input::Set(Ok((chosen > 0).then(|| options[chosen].into()))))
            }
            _ => {
                let is_submitted = ui
                    .add(TextField::new(label, &mut self.text).placeholder(&absent))
                    .tooltip(help)
                    .submitted();
                let mut input = is_submitted.then(|| Input::Set(read(&self.text, kind)));
                if let Some((range, mut number)) = self.slider.clone().zip(effective.and_then(as_number))
                    && ui.key(label).add(Slider::new("", &mut number, range)).changed()
                {
                    let steps = if matches!(kind, Some(KeyKind::Whole(_))) { 1.0 } else { 1e4 };
                    input = Some(Input::Slid(((steps * number).round() / steps).into()));
                }
                input
            }
        }
    }
}

fn as_number(value: &Value) -> Option<f32> {
    value.number().ok().map(|number| number as f32)
}

/// What was typed, as TOML. Where the key takes text, that needs no quotes.
pub(super) fn read(typed: &str, kind: Option<&KeyKind>) -> Result<Option<Value>> {
    let (typed, bare) = (typed.trim(), Value::from(typed.trim()));
    let may_be_bare =
        kind.is_some_and(|kind| kind.meant_by(&bare).is_some()) && !typed.starts_with(['"', '\'', '[', '{']);
    match Value::parse(typed) {
        _ if typed.is_empty() => Ok(None),
        Err(_) if may_be_bare => Ok(Some(bare)),
        parsed => parsed.map(Some),
    }
}
