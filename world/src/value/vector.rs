//! glam's vectors and quaternions, as values that need no allocation and whose parts have names.

use std::ops::{Deref, DerefMut};

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Kind, Value};

/// Two, three or four numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Vector {
    Two([f64; 2]),
    Three([f64; 3]),
    Four([f64; 4]),
}

impl Vector {
    const AXES: [&str; 4] = ["x", "y", "z", "w"];

    /// The zero of the type that serde knows by this name and this number of fields, if that is a vector.
    #[inline]
    pub fn zero(name: &str, length: usize) -> Option<Self> {
        match (name, length) {
            ("Vec2", 2) => Some(Self::Two([0.0; 2])),
            ("Vec3" | "Vec3A", 3) => Some(Self::Three([0.0; 3])),
            ("Vec4" | "Quat", 4) => Some(Self::Four([0.0; 4])),
            _ => None,
        }
    }

    /// The names of its parts.
    pub fn axes(&self) -> &'static [&'static str] {
        &Self::AXES[..self.len()]
    }

    /// Which part a key means, by its name or its number.
    pub fn axis(&self, key: &str) -> Option<usize> {
        let by_name = self.axes().iter().position(|axis| *axis == key);
        by_name.or_else(|| key.parse().ok().filter(|index| *index < self.len()))
    }

    /// Its parts, as those of a list.
    pub fn items(&self) -> Vec<Value> {
        self.iter().map(|part| Kind::Number(*part).into()).collect()
    }
}

impl Deref for Vector {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        match self {
            Self::Two(parts) => parts,
            Self::Three(parts) => parts,
            Self::Four(parts) => parts,
        }
    }
}

impl DerefMut for Vector {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        match self {
            Self::Two(parts) => parts,
            Self::Three(parts) => parts,
            Self::Four(parts) => parts,
        }
    }
}

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::deserialize(deserializer)?[..] {
            [x, y] => Ok(Self::Two([x, y])),
            [x, y, z] => Ok(Self::Three([x, y, z])),
            [x, y, z, w] => Ok(Self::Four([x, y, z, w])),
            _ => Err(D::Error::custom("a vector has two, three or four numbers")),
        }
    }
}
