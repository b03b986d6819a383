use super::{Description, Key};

/// All that the files of one domain can say. [`Registry::catalog`](crate::Registry::catalog) gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Catalog {
    /// What the key `kind` says.
    pub kind: &'static str,
    /// The node types, in the order in which they were added, and then `subgraph`.
    pub types: Vec<Description>,
    /// The keys that give a number at an input a unit, as in `{ db = -6 }`.
    pub units: Vec<Key>,
}

impl Catalog {
    /// The node type with this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&Description> {
        self.types.iter().find(|description| description.name.eq_ignore_ascii_case(name))
    }
}
