use std::fmt;

use glam::{IVec2, IVec3, IVec4, Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

use super::element::{ArrayElement, Packed};
use crate::{Color, Error, Result};

/// What a shader finds as `params.NAME`.
///
/// | from | in WGSL |
/// | --- | --- |
/// | `f32`, `i32`, `u32` | the same |
/// | `bool` | `u32`, 0 or 1 |
/// | an array of 2 to 4 `f32`, or a glam vector | `vecNf`, `vecNi` or `vecNu` |
/// | [`Color`] | `vec4f`, linear and premultiplied |
/// | `Mat3`, `Mat4` | `mat3x3f`, `mat4x4f` |
/// | [`ParamValue::camera`] | a struct |
#[derive(Clone, Copy, PartialEq)]
pub struct ParamValue {
    ty: ParamType,
    words: [u32; 32],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Float,
    Signed,
    Unsigned,
}

/// It prints as its name in WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamType {
    /// One to four numbers.
    Vector(Number, u8),
    /// Three or four columns, each padded to four numbers.
    Matrix(u8),
    Camera,
}

impl ParamType {
    pub(crate) const F32: Self = Self::Vector(Number::Float, 1);
    pub(crate) const U32: Self = Self::Vector(Number::Unsigned, 1);
    pub(crate) const CAMERA_MATRICES: [&str; 6] = [
        "view",
        "projection",
        "view_projection",
        "inverse_view",
        "inverse_projection",
        "inverse_view_projection",
    ];

    /// Its size on the GPU, in units of four bytes.
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Vector(_, width) => width.into(),
            Self::Matrix(columns) => 4 * usize::from(columns),
            Self::Camera => 16 * Self::CAMERA_MATRICES.len() + 4,
        }
    }

    /// Where each field of a struct starts, in bytes, and where the last one ends.
    ///
    /// This is WGSL's own layout, since `@align` does not survive the translation to GLSL.
    pub(crate) fn offsets(fields: impl Iterator<Item = Self>) -> (Vec<usize>, usize) {
        let mut end = 0_usize;
        let place = |ty: Self| {
            let start = end.next_multiple_of(4 * ty.words().next_power_of_two().min(4));
            end = start + 4 * ty.words();
            start
        };
        (fields.map(place).collect(), end)
    }
}

impl fmt::Display for ParamType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Vector(number, width) => match (['f', 'i', 'u'][number as usize], width) {
                (letter, 1) => write!(f, "{letter}32"),
                (letter, _) => write!(f, "vec{width}{letter}"),
            },
            Self::Matrix(side) => write!(f, "mat{side}x{side}f"),
            Self::Camera => write!(f, "PatchlightCamera"),
        }
    }
}

impl ParamValue {
    /// A camera, from its matrices: `view` takes the world to the camera's space, and `projection` on to clip space.
    ///
    /// A shader finds the `mat4x4f` fields `view`, `projection` and `view_projection`, each of them again with
    /// `inverse_` before its name, and the `vec3f` field `position`.
    pub fn camera(view: Mat4, projection: Mat4) -> Self {
        Self { ty: ParamType::Camera, words: bytemuck::cast([view, projection]) }
    }

    /// Its one to four numbers. A matrix or a camera gives none.
    pub fn numbers(&self) -> Vec<f64> {
        let ParamType::Vector(number, _) = self.ty else { return Vec::new() };
        Vec::from_iter(self.words().iter().map(|&word| match number {
            Number::Float => f64::from(f32::from_bits(word)),
            Number::Signed => f64::from(word.cast_signed()),
            Number::Unsigned => f64::from(word),
        }))
    }

    /// A value of the same type with other [numbers](Self::numbers), which are rounded if it holds whole ones.
    pub fn with_numbers(&self, numbers: &[f64]) -> Result<Self> {
        match self.ty {
            ParamType::Vector(number, width) if numbers.len() == usize::from(width) => {
                let words = numbers.iter().map(|&given| match number {
                    Number::Float => (given as f32).to_bits(),
                    Number::Signed => (given.round() as i32).cast_unsigned(),
                    Number::Unsigned => given.round() as u32,
                });
                Ok(Self::new(self.ty, &Vec::from_iter(words)))
            }
            ty => Err(Error::invalid(format!("a `{ty}` cannot be made of {} numbers", numbers.len()))),
        }
    }

    #[inline]
    pub(crate) fn new(ty: ParamType, given: &[u32]) -> Self {
        let mut words = [0; 32];
        words[..given.len()].copy_from_slice(given);
        Self { ty, words }
    }

    pub(crate) fn from_list(list: &[f64]) -> Result<Self, String> {
        let floats = || list.iter().map(|&number| number as f32).collect::<Vec<_>>();
        match list.len() {
            width @ 1..=4 => {
                Ok(Self::new(ParamType::Vector(Number::Float, width as u8), bytemuck::cast_slice(&floats())))
            }
            9 => Ok(Mat3::from_cols_slice(&floats()).into()),
            16 => Ok(Mat4::from_cols_slice(&floats()).into()),
            count => Err(format!(
                "a parameter is a number, a list of 2 to 4, or a matrix of 9 or 16, and this has {count}"
            )),
        }
    }

    pub(crate) fn ty(&self) -> ParamType {
        self.ty
    }

    /// All that it holds. For a camera, that is less than a shader gets.
    pub(crate) fn words(&self) -> &[u32] {
        &self.words[..self.ty.words().min(self.words.len())]
    }

    pub(crate) fn as_f32(&self) -> Option<f32> {
        (self.ty == ParamType::F32).then(|| f32::from_bits(self.words[0]))
    }

    /// Hands over its words as a shader has them.
    #[inline]
    pub(crate) fn lay_out(&self, take: impl FnOnce(&[u32])) {
        match self.ty {
            ParamType::Camera => take(&self.camera_words()),
            ty => take(&self.words[..ty.words()]),
        }
    }

    fn camera_words(&self) -> [u32; 100] {
        let [view, projection]: [Mat4; 2] = bytemuck::cast(self.words);
        let (to_world, to_view) = (view.inverse(), projection.inverse());
        let matrices = [view, projection, projection * view, to_world, to_view, to_world * to_view];
        let mut words = [0; 100];
        words[..96].copy_from_slice(bytemuck::cast_slice(&matrices));
        words[96..].copy_from_slice(&to_world.w_axis.to_array().map(f32::to_bits));
        words
    }

    /// The type is part of a shader's text, so it cannot change.
    #[inline]
    pub(crate) fn assign(&mut self, name: &str, value: Self) -> Result<()> {
        if value.ty != self.ty {
            return Err(mismatch(name, self.ty, value.ty));
        }
        *self = value;
        Ok(())
    }
}

#[cold]
fn mismatch(name: &str, is: ParamType, given: ParamType) -> Error {
    Error::invalid(format!("the parameter `{name}` takes `{is}`, not `{given}`"))
}

impl fmt::Debug for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.words();
        match self.ty {
            ParamType::Vector(Number::Unsigned, _) => write!(f, "{}{words:?}", self.ty),
            ParamType::Vector(Number::Signed, _) => {
                write!(f, "{}{:?}", self.ty, bytemuck::cast_slice::<_, i32>(words))
            }
            _ => write!(f, "{}{:?}", self.ty, bytemuck::cast_slice::<_, f32>(words)),
        }
    }
}

/// Each type serves as a parameter and as a field of an element.
macro_rules! convert {
    ($($type:ty: $ty:expr $(, by $plain:expr)?;)*) => {$(
        impl From<$type> for ParamValue {
            #[inline]
            fn from(value: $type) -> Self {
                $(let value = $plain(value);)?
                Self::new($ty, bytemuck::cast_slice(&[value]))
            }
        }

        impl ArrayElement for $type {}

        impl Packed for $type {
            fn types(types: &mut Vec<ParamType>) {
                types.push($ty);
            }

            #[inline]
            fn pack(&self, words: &mut Vec<u32>) {
                let value = *self;
                $(let value = $plain(value);)?
                words.extend_from_slice(bytemuck::cast_slice(&[value]));
            }
        }
    )*};
}

use Number::{Float, Signed, Unsigned};
use ParamType::{Matrix, Vector};

convert! {
    f32: Vector(Float, 1);
    [f32; 2]: Vector(Float, 2);
    [f32; 3]: Vector(Float, 3);
    [f32; 4]: Vector(Float, 4);
    Vec2: Vector(Float, 2);
    Vec3: Vector(Float, 3);
    Vec4: Vector(Float, 4);
    Color: Vector(Float, 4), by Color::to_array;
    i32: Vector(Signed, 1);
    IVec2: Vector(Signed, 2);
    IVec3: Vector(Signed, 3);
    IVec4: Vector(Signed, 4);
    u32: Vector(Unsigned, 1);
    bool: Vector(Unsigned, 1), by u32::from;
    UVec2: Vector(Unsigned, 2);
    UVec3: Vector(Unsigned, 3);
    UVec4: Vector(Unsigned, 4);
    Mat3: Matrix(3), by padded_columns;
    Mat4: Matrix(4);
}

fn padded_columns(matrix: Mat3) -> [Vec4; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.extend(0.0))
}
