//! An upper bound on the size of a constant or a type.

/// How many expressions spell out the whole, then its largest element or member, and so on inwards.
#[derive(Clone, PartialEq)]
pub(super) struct Extent {
    whole: u64,
    parts: Vec<u64>,
    /// Of a type: its members and theirs, with an array counted as one element.
    pub members: u64,
}

impl Extent {
    pub const SCALAR: Self = Self { whole: 1, parts: Vec::new(), members: 1 };
    pub const UNKNOWN: Self = Self { whole: u64::MAX, parts: Vec::new(), members: 1 };

    /// That of a name which the text does not declare. Vectors and matrices count as the largest of their kind.
    pub fn of_built_in(name: &str) -> Self {
        let whole = match name.as_bytes() {
            [b'v', b'e', b'c', b'2'..=b'4', ..] => 4,
            [b'm', b'a', b't', b'2'..=b'4', ..] => 16,
            _ => 1,
        };
        Self { whole, parts: Vec::new(), members: 1 }
    }

    /// An array or a struct, whose parts have a size of `total`.
    pub fn around(total: u64, largest: Self) -> Self {
        Self {
            whole: total.saturating_add(1),
            parts: [&[largest.whole][..], &largest.parts].concat(),
            ..largest
        }
    }

    pub fn size(&self) -> u64 {
        self.whole
    }

    pub fn levels(&self) -> usize {
        1 + self.parts.len()
    }

    /// Makes it a bound on `other` as well.
    pub fn widen(&mut self, other: &Self) {
        self.whole = self.whole.max(other.whole);
        self.members = self.members.max(other.members);
        self.parts.resize(self.parts.len().max(other.parts.len()), 1);
        for (own, other) in self.parts.iter_mut().zip(&other.parts) {
            *own = (*own).max(*other);
        }
    }

    /// Makes it a bound on any one element or member.
    pub fn narrow(&mut self) {
        if !self.parts.is_empty() {
            self.whole = self.parts.remove(0);
        }
    }
}
