//! What has changed in a value, field by field.

use super::{Entries, Kind, Rare, Value};

impl Value {
    /// Lists the parts in which it differs from `base`, each by its path and whole. Only tables are gone into, and no enum.
    ///
    /// `path` is its own path, and is left as it was. The parts that `is_wanted` names are listed even if they are the same.
    pub(crate) fn differences(
        self,
        base: &Self,
        path: &mut String,
        is_wanted: &impl Fn(&str) -> bool,
        found: &mut Vec<(String, Self)>,
    ) {
        /// Keeps a path shorter than the longest that can be set.
        const DEEPEST: usize = 16;
        let is_plain = |entries: &Entries| {
            entries.iter().all(|(key, part)| !(key.is_empty() || key.contains('.') || part.is_tag()))
        };
        match (self.kind, &base.kind) {
            (Kind::Table(mut own), Kind::Table(old))
                if is_plain(&own) && is_plain(old) && path.matches('.').count() < DEEPEST =>
            {
                for lost in Vec::from_iter(old.keys().filter(|key| !own.contains_key(*key))) {
                    own.insert(lost.clone(), Kind::Absent.into());
                }
                let length = path.len();
                for (key, part) in own {
                    path.push('.');
                    path.push_str(&key);
                    match old.get(&key) {
                        Some(old) => part.differences(old, path, is_wanted, found),
                        None => found.push((path.clone(), part)),
                    }
                    path.truncate(length);
                }
            }
            (kind, _) => {
                let own = Self { kind, origin: self.origin };
                if !own.is_same(base) || is_wanted(path) {
                    found.push((path.clone(), own));
                }
            }
        }
    }

    /// As `==`, but numbers have to have the same bits: NaN is itself, and neither 0.0 nor -0.0 is 0.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let has_same_parts = || {
            self.parts().count() == other.parts().count()
                && self.parts().zip(other.parts()).all(|(one, other)| one.is_same(other))
        };
        match (&self.kind, &other.kind) {
            (Kind::Single(one), Kind::Single(other)) => one.to_bits() == other.to_bits(),
            (Kind::Number(one), Kind::Number(other)) => one.to_bits() == other.to_bits(),
            (Kind::Vector(one), Kind::Vector(other)) => {
                one.iter().map(|it| it.to_bits()).eq(other.iter().map(|it| it.to_bits()))
            }
            (Kind::List(_), Kind::List(_)) => has_same_parts(),
            (Kind::Table(one), Kind::Table(other)) | (Kind::Choice(one), Kind::Choice(other)) => {
                one.keys().eq(other.keys()) && has_same_parts()
            }
            (Kind::Rare(one), Kind::Rare(other))
                if matches!([&**one, other], [Rare::Pairs(_), Rare::Pairs(_)]) =>
            {
                has_same_parts()
            }
            (one, other) => one == other,
        }
    }
}
