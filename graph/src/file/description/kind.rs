use std::ops::RangeInclusive;

use patchlight_files::{Value, nearest};

use super::Key;
use crate::file::LEAST_POSITIVE;

/// What a [`Key`] may hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KeyKind {
    /// `true` or `false`.
    Flag,
    /// A number in a range, whose ends may be infinite.
    Number(RangeInclusive<f32>),
    /// A whole number in a range.
    Whole(RangeInclusive<i64>),
    /// Text that names no node.
    Text,
    /// The path of a file.
    Path,
    /// One of these names, in any letter case.
    Choice(Vec<&'static str>),
    /// `"node"` or `"node.port"`.
    Reference,
    /// A reference, or `{ previous = reference }`.
    Source,
    /// All that can feed an input: a source, a number, a number with a unit, or a list of those.
    Feed,
    /// Items of one kind, and how many there may be. If one is enough, it needs no brackets.
    List(Box<KeyKind>, RangeInclusive<usize>),
    /// A table with these keys.
    Table(Vec<Key>),
    /// A table whose keys the user names.
    Map(Box<KeyKind>),
    /// The first of these that the value is written like.
    Either(Vec<KeyKind>),
}

impl KeyKind {
    /// Any number.
    pub const NUMBER: Self = Self::Number(f32::NEG_INFINITY..=f32::INFINITY);

    /// Any number above zero.
    pub const POSITIVE: Self = Self::Number(LEAST_POSITIVE..=f32::INFINITY);

    /// The names of the options that [`Value::choice`] is given.
    pub fn choice<T>(options: &[(&'static str, T)]) -> Self {
        Self::Choice(options.iter().map(|option| option.0).collect())
    }

    /// A [list](Self::List). `usize::MAX` sets no limit.
    pub fn list(item: Self, counts: RangeInclusive<usize>) -> Self {
        Self::List(item.into(), counts)
    }

    /// A [table whose keys the user names](Self::Map).
    pub fn map(value: Self) -> Self {
        Self::Map(value.into())
    }

    /// [Either](Self::Either) of two kinds.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self::Either([self.alternatives(), other.alternatives()].concat())
    }

    /// The kinds of an [`Either`](Self::Either), or else this one alone.
    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(kinds) => kinds,
            kind => std::slice::from_ref(kind),
        }
    }

    /// Whether text of this very kind names a node.
    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Reference | Self::Source | Self::Feed)
    }

    /// The alternative that a value is meant as, by its looks. It may still be a wrong one.
    pub fn meant_by(&self, value: &Value) -> Option<&Self> {
        self.alternatives().iter().find(|kind| match kind {
            Self::Flag => value.flag().is_ok(),
            Self::Number(_) | Self::Whole(_) => value.is_number(),
            Self::Source if value.is_table() => {
                let keys = value.table().into_iter().flat_map(|table| table.entries());
                keys.into_iter().any(|entry| nearest(&entry.key, ["previous"]).is_some())
            }
            // As any input does, it takes a list too, which is looked at when it is wired.
            Self::Source if value.is_list() => !value.items().iter().any(Value::is_number),
            Self::Text | Self::Path | Self::Choice(_) | Self::Reference | Self::Source => value.is_text(),
            Self::Feed => true,
            Self::List(_, counts) if *counts.end() == 1 && value.items().len() != 1 => false,
            Self::List(item, counts) => {
                let first_fits = value.items().first().is_none_or(|first| item.meant_by(first).is_some());
                (value.is_list() || counts.contains(&1)) && first_fits
            }
            Self::Table(_) | Self::Map(_) => value.is_table(),
            Self::Either(_) => kind.meant_by(value).is_some(),
        })
    }

    /// A key of a table that it holds, directly or in a list or a map.
    pub fn inner_key(&self, name: &str) -> Option<&Key> {
        match self {
            Self::Table(keys) => keys.iter().find(|key| key.name == name),
            Self::List(inner, _) | Self::Map(inner) => inner.inner_key(name),
            Self::Either(kinds) => kinds.iter().find_map(|kind| kind.inner_key(name)),
            _ => None,
        }
    }
}
