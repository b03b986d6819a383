//! What each operation of a shader costs a driver to compile.

use naga::{Arena, BinaryOperator, Expression, Handle, MathFunction, SampleLevel, ScalarKind, TypeInner};

#[derive(Clone, Copy)]
pub(super) struct Weight {
    /// In additions of two numbers.
    pub work: u64,
    /// How much longer it makes a chain of results.
    pub steps: u64,
}

impl Weight {
    const FREE: Self = Self { work: 0, steps: 0 };
    pub const PLAIN: Self = Self { work: 1, steps: 1 };
    pub const BRANCH: Self = Self { work: 6, steps: 1 };
    pub const EARLY_RETURN: Self = Self { work: 6, steps: 4 };
    pub const LOOP: Self = Self { work: 64, steps: 1 };
    /// A texel, or an element of a variable at an index that is computed.
    pub const MEMORY: Self = Self { work: 48, steps: 4 };
    /// A software driver spells these out as a polynomial, or once for each thread.
    const LONG: Self = Self { work: 64, steps: 2 };

    fn times(self, numbers: u64) -> Self {
        Self { work: self.work * numbers, ..self }
    }
}

pub(super) fn weigh<'a>(
    expressions: &Arena<Expression>,
    handle: Handle<Expression>,
    ty: impl Fn(Handle<Expression>) -> &'a TypeInner,
) -> Weight {
    let width = numbers(ty(handle));
    match expressions[handle] {
        Expression::Binary { op: BinaryOperator::Multiply, left, right } => match (ty(left), ty(right)) {
            (_, TypeInner::Scalar(_)) => Weight::PLAIN.times(width),
            // Each number of the product is a sum of products.
            (&TypeInner::Matrix { columns: terms, .. }, _)
            | (&TypeInner::Vector { size: terms, .. }, TypeInner::Matrix { .. }) => {
                Weight { work: 2 * terms as u64 - 1, steps: terms as u64 }.times(width)
            }
            _ => Weight::PLAIN.times(width),
        },
        Expression::Binary { op: BinaryOperator::Divide | BinaryOperator::Modulo, right, .. } => {
            let is_short =
                ty(right).scalar_kind() == Some(ScalarKind::Float) || is_constant(expressions, right);
            (if is_short { Weight { work: 3, steps: 3 } } else { Weight { steps: 4, ..Weight::LONG } })
                .times(width)
        }
        Expression::Binary { .. }
        | Expression::Unary { .. }
        | Expression::Select { .. }
        | Expression::Relational { .. } => Weight::PLAIN.times(width),
        Expression::As { .. } | Expression::Derivative { .. } => Weight { work: 2, steps: 2 }.times(width),
        Expression::Math { fun, arg, .. } => of_built_in(fun).times(width.max(numbers(ty(arg)))),
        Expression::ImageSample { .. } | Expression::ImageLoad { .. } => Weight::MEMORY,
        Expression::Access { base, .. } if ty(base).pointer_space().is_some() => Weight::MEMORY,
        Expression::Access { .. } | Expression::ImageQuery { .. } => {
            Weight { work: 4, steps: 2 }.times(width)
        }
        _ => Weight::FREE,
    }
}

/// For each number of its argument.
fn of_built_in(function: MathFunction) -> Weight {
    use MathFunction as F;
    match function {
        F::Abs | F::Min | F::Max | F::Ceil | F::Floor | F::Round | F::Trunc | F::Radians | F::Degrees => {
            Weight::PLAIN
        }
        F::Transpose => Weight::PLAIN,
        F::Clamp | F::Saturate | F::Fract | F::Fma | F::Step | F::Sqrt | F::InverseSqrt => {
            Weight { work: 2, steps: 2 }
        }
        F::Dot | F::Cross | F::Mix | F::Length | F::Sign => Weight { work: 3, steps: 4 },
        F::Distance | F::Normalize | F::Reflect | F::FaceForward | F::Determinant => {
            Weight { work: 5, steps: 8 }
        }
        F::Exp | F::Exp2 | F::Log | F::Log2 => Weight { work: 40, steps: 2 },
        F::Sin | F::Cos => Weight::LONG,
        F::Pow => Weight { work: 80, steps: 4 },
        F::Asin | F::Acos | F::Atan | F::Sinh | F::Cosh | F::Tanh => Weight { steps: 16, ..Weight::LONG },
        F::Tan | F::Atan2 | F::Asinh | F::Acosh | F::Atanh => Weight { work: 128, steps: 24 },
        _ => Weight { work: 12, steps: 12 },
    }
}

fn numbers(ty: &TypeInner) -> u64 {
    match *ty {
        TypeInner::Vector { size, .. } => size as u64,
        TypeInner::Matrix { columns, rows, .. } => columns as u64 * rows as u64,
        _ => 1,
    }
}

fn is_constant(expressions: &Arena<Expression>, handle: Handle<Expression>) -> bool {
    match expressions[handle] {
        Expression::Literal(_) | Expression::Constant(_) => true,
        Expression::Splat { value, .. } => is_constant(expressions, value),
        _ => false,
    }
}

/// The values that an expression is computed from.
pub(super) fn operands(expression: &Expression) -> Vec<Handle<Expression>> {
    match *expression {
        Expression::Compose { ref components, .. } => components.clone(),
        Expression::AccessIndex { base: only, .. }
        | Expression::Splat { value: only, .. }
        | Expression::Swizzle { vector: only, .. }
        | Expression::Load { pointer: only }
        | Expression::Unary { expr: only, .. }
        | Expression::Derivative { expr: only, .. }
        | Expression::Relational { argument: only, .. }
        | Expression::As { expr: only, .. }
        | Expression::Bitcast { expr: only, .. } => vec![only],
        Expression::Access { base, index } => vec![base, index],
        Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
        Expression::Math { arg, arg1, arg2, arg3, .. } => {
            [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect()
        }
        Expression::ImageLoad { coordinate, level, .. } => [coordinate].into_iter().chain(level).collect(),
        Expression::ImageSample { coordinate, level, .. } => match level {
            SampleLevel::Exact(level) | SampleLevel::Bias(level) => vec![coordinate, level],
            SampleLevel::Gradient { x, y } => vec![coordinate, x, y],
            _ => vec![coordinate],
        },
        _ => Vec::new(),
    }
}
