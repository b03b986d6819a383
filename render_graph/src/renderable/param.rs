use glam::{Vec2, Vec3, Vec4};
use patchlight_files::Files;
use patchlight_graph::{NodeType, Output};

use super::{Declaration, Kind, renderable};
use crate::pass::Setup;
use crate::target::NUMBERS;
use crate::{Color, Error, Result};

/// One to four numbers, which a shader sees as an `f32` or a `vecNf`.
///
/// It converts from an `f32`, an array, a glam vector, or a [`Color`] (linear and premultiplied).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParamValue {
    numbers: [f32; 4],
    width: usize,
}

impl ParamValue {
    fn new(given: &[f32]) -> Self {
        let mut numbers = [0.0; 4];
        numbers[..given.len()].copy_from_slice(given);
        Self { numbers, width: given.len() }
    }

    pub(crate) fn from_list(list: &[f64]) -> Result<Self, String> {
        match list.len() {
            1..=4 => Ok(Self::new(&list.iter().map(|&number| number as f32).collect::<Vec<_>>())),
            count => Err(format!("a parameter is a number or a list of 2 to 4, and this has {count}")),
        }
    }

    pub(crate) fn numbers(&self) -> &[f32] {
        &self.numbers[..self.width]
    }

    /// The width is part of a shader's text, so it cannot change.
    pub(crate) fn assign(&mut self, name: &str, value: Self) -> Result<()> {
        if value.width != self.width {
            let (is, given) = (wgsl_type(self.width), wgsl_type(value.width));
            return Err(Error::invalid(format!("the parameter `{name}` takes `{is}`, not `{given}`")));
        }
        *self = value;
        Ok(())
    }
}

pub(crate) fn wgsl_type(width: usize) -> &'static str {
    ["f32", "vec2f", "vec3f", "vec4f"][width - 1]
}

macro_rules! convert {
    ($($type:ty => $numbers:expr),*) => {$(
        impl From<$type> for ParamValue {
            fn from(value: $type) -> Self {
                Self::new(&$numbers(value))
            }
        }
    )*};
}

convert!(f32 => |number| [number], Color => Color::to_array);
convert!([f32; 2] => |all| all, [f32; 3] => |all| all, [f32; 4] => |all| all);
convert!(Vec2 => <[f32; 2]>::from, Vec3 => <[f32; 3]>::from, Vec4 => <[f32; 4]>::from);

/// Numbers with a name in a frame, which any of its shaders can read.
#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub(crate) declaration: Declaration,
    pub(crate) value: ParamValue,
}

impl Param {
    pub(crate) fn new(name: &str, value: ParamValue) -> Self {
        Self { declaration: Declaration::new(name), value }
    }

    pub(crate) fn ports() -> NodeType {
        NodeType::new("param", [], [Output::new("out", NUMBERS).external()])
    }
}

renderable!(Param);

impl Kind for Param {
    type Pass = ();

    fn node_type(&mut self, _: &Files) -> Result<NodeType> {
        Ok(Self::ports())
    }

    fn setup(&self, _: &mut Setup<'_>, _: Option<&()>) -> Result<()> {
        Ok(())
    }
}
