//! Descriptions in words.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Description, Key, KeyKind};

impl Description {
    /// Its keys and those of the tables inside them, each with its path: `layers[].blend`, `buffers.NAME.element`.
    pub fn all_keys(&self) -> Vec<(String, &Key)> {
        let mut found = Vec::new();
        gather_keys("", &self.keys, &mut found);
        found
    }
}

fn gather_keys<'a>(prefix: &str, keys: &'a [Key], found: &mut Vec<(String, &'a Key)>) {
    for key in keys {
        let path = format!("{prefix}{}", key.name);
        found.push((path.clone(), key));
        gather_inside(&path, &key.kind, found);
    }
}

fn gather_inside<'a>(path: &str, kind: &'a KeyKind, found: &mut Vec<(String, &'a Key)>) {
    for kind in kind.alternatives() {
        match kind {
            KeyKind::Table(keys) => gather_keys(&format!("{path}."), keys, found),
            KeyKind::List(item, _) => gather_inside(&format!("{path}[]"), item, found),
            KeyKind::Map(value) => gather_inside(&format!("{path}.NAME"), value, found),
            _ => {}
        }
    }
}

impl Key {
    /// Its default as TOML, or in words, or "required"; empty if its absence means nothing.
    pub fn when_absent(&self) -> String {
        match &self.default {
            _ if self.is_required => "required".into(),
            Some(default) => default.to_string(),
            None => self.otherwise.into(),
        }
    }

    /// Its help, and what it needs and excludes.
    pub fn meaning(&self) -> String {
        let needs = self.needs.iter().map(|other| format!("only with `{other}`"));
        let excludes =
            (!self.excludes.is_empty()).then(|| format!("not with `{}`", self.excludes.join("` or `")));
        let help = Some(self.help.to_owned()).filter(|help| !help.is_empty());
        Vec::from_iter(help.into_iter().chain(needs).chain(excludes)).join("; ")
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.summary)?;
        for (path, key) in self.all_keys() {
            let is_input = matches!(key.kind, KeyKind::Feed | KeyKind::Source);
            let kind = if is_input { String::new() } else { key.kind.to_string() };
            let absent = match key.when_absent() {
                absent if key.is_required || absent.is_empty() => absent,
                absent => format!("default {absent}"),
            };
            let facts = join_some(&[&kind, key.unit, &absent], ", ");
            let side = if is_input { "in " } else { "key" };
            let line = format!("  {side}  {path:12} {}", join_some(&[&facts, &key.meaning()], ": "));
            write!(f, "\n{}", line.trim_end())?;
        }
        match self.outputs {
            [] => Ok(()),
            outputs => write!(f, "\n  out  {}", outputs.join(", ")),
        }
    }
}

fn join_some(parts: &[&str], separator: &str) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join(separator)
}

/// Fits after "expected".
impl fmt::Display for KeyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("true or false"),
            Self::Number(_) if *self == Self::NUMBER => f.write_str("a number"),
            Self::Number(range) => write!(f, "a number {}", Span(range)),
            Self::Whole(range) => write!(f, "a whole number from {} to {}", range.start(), range.end()),
            Self::Text => f.write_str("text"),
            Self::Path => f.write_str("a path"),
            Self::Choice(names) => write!(f, "one of `{}`", names.join("`, `")),
            Self::Reference => f.write_str("a node's name"),
            Self::Source => f.write_str("a reference"),
            Self::Feed => f.write_str("a number or a reference"),
            Self::List(item, counts) => {
                let (least, most) = (*counts.start(), *counts.end());
                match most {
                    usize::MAX if least == 0 => f.write_str("a list"),
                    usize::MAX => write!(f, "a list of {least} or more"),
                    _ if least == most => write!(f, "a list of {least}"),
                    _ => write!(f, "a list of {least} to {most}"),
                }?;
                write!(f, " (each {item})")
            }
            Self::Table(keys) => {
                write!(f, "`{{ {} }}`", Vec::from_iter(keys.iter().map(|key| key.name)).join(", "))
            }
            Self::Map(value) => write!(f, "a table of names (each {value})"),
            Self::Either(kinds) => {
                // A list of just one of the others tells a reader nothing.
                let is_other_in_brackets = |kind: &&Self| matches!(kind, Self::List(item, counts) if *counts == (1..=1) && kinds.contains(item));
                let kinds = kinds.iter().filter(|kind| !is_other_in_brackets(kind));
                f.write_str(&Vec::from_iter(kinds.map(Self::to_string)).join(", or "))
            }
        }
    }
}

/// A range of numbers, of which one end may be infinite.
pub(super) struct Span<'a>(pub &'a RangeInclusive<f32>);

impl fmt::Display for Span<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self.0.start(), *self.0.end()) {
            (crate::file::LEAST_POSITIVE, f32::INFINITY) => f.write_str("above 0"),
            (f32::NEG_INFINITY, most) => write!(f, "up to {most}"),
            (least, f32::INFINITY) => write!(f, "from {least} on"),
            (least, most) => write!(f, "from {least} to {most}"),
        }
    }
}
