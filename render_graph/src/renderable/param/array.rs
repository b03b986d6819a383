use std::fmt;
use std::sync::Arc;

use super::{ArrayElement, ParamType};
use crate::renderable::fresh_stamp;

/// An array that the program hands to a shader.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub name: String,
    /// Its type in WGSL.
    pub element: String,
    pub contents: Arc<Contents>,
}

/// Elements with no padding, which is added on the way to the GPU.
pub(crate) struct Contents {
    pub stamp: u64,
    pub count: usize,
    /// Of the fields of one element. Empty if nothing was ever set.
    pub types: Vec<ParamType>,
    pub words: Vec<u32>,
}

impl Contents {
    pub fn empty() -> Self {
        Self { stamp: fresh_stamp(), count: 0, types: Vec::new(), words: Vec::new() }
    }

    pub fn new<E: ArrayElement>(elements: impl IntoIterator<Item = E>) -> Self {
        let mut contents = Self::empty();
        E::types(&mut contents.types);
        for element in elements {
            element.pack(&mut contents.words);
            contents.count += 1;
        }
        contents
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.types == other.types && self.words == other.words
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} elements", self.count)
    }
}
