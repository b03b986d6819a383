//! [`Lanes`] on the vectors of `fearless_simd`, which thereby stays out of the public API.

use std::ops;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, i32x4, i32x16, mask32x4, mask32x16, u32x4, u32x16};

use super::isa::{MIN_MAX_DROP_NAN, Token};
use super::sealed::{Memory, Sealed};
use super::{Bits, Lanes, Mask};

macro_rules! operators {
    ($pack:ident, $rhs:ty: $($trait:ident $method:ident),*) => {$(
        impl<S: Token> ops::$trait<$rhs> for $pack<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, rhs: $rhs) -> Self {
                Self(ops::$trait::$method(self.0, Self::from(rhs).0))
            }
        }
    )*};
}

macro_rules! assignments {
    ($pack:ident: $($trait:ident $method:ident $operator:tt),*) => {$(
        impl<S: Token, Other: Into<Self>> ops::$trait<Other> for $pack<S> {
            #[inline(always)]
            fn $method(&mut self, other: Other) {
                *self = *self $operator other.into();
            }
        }
    )*};
}

macro_rules! methods {
    (unary: $($method:ident $inner:ident),*) => {$(
        #[inline(always)]
        fn $method(self) -> Self {
            Self(self.0.$inner())
        }
    )*};
    (binary $result:ident: $($method:ident $inner:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: impl Into<Self>) -> $result<S> {
            $result(self.0.$inner(other.into().0))
        }
    )*};
}

macro_rules! pack {
    ($width:literal, $pack:ident($f32:ident), $mask:ident($m32:ident), $bits:ident($u32:ident, $i32:ident)) => {
        #[derive(Clone, Copy)]
        pub struct $pack<S: Token>($f32<S>);
        #[derive(Clone, Copy)]
        pub struct $mask<S: Token>($m32<S>);
        #[derive(Clone, Copy)]
        pub struct $bits<S: Token>($u32<S>);

        operators!($pack, Self: Add add, Sub sub, Mul mul, Div div);
        operators!($pack, f32: Add add, Sub sub, Mul mul, Div div);
        assignments!($pack: AddAssign add_assign +, SubAssign sub_assign -, MulAssign mul_assign *, DivAssign div_assign /);
        operators!($mask, Self: BitAnd bitand, BitOr bitor, BitXor bitxor);
        operators!($bits, Self: Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);

        impl<S: Token> From<f32> for $pack<S> {
            #[inline(always)]
            fn from(value: f32) -> Self {
                Self($f32::splat(S::proof(), value))
            }
        }

        impl<S: Token> ops::Neg for $pack<S> {
            type Output = Self;
            methods!(unary: neg neg);
        }

        impl<S: Token> Memory for $pack<S> {
            const WIDTH: usize = $width;
            #[inline(always)]
            fn load(from: &[f32]) -> Self {
                Self($f32::from_slice(S::proof(), &from[..$width]))
            }
            #[inline(always)]
            fn store(self, to: &mut [f32]) {
                self.0.store_slice(&mut to[..$width]);
            }
            #[inline(always)]
            fn first(self) -> f32 {
                self.0[0]
            }
            #[inline(always)]
            fn sum(self) -> f32 {
                self.fold_to_four().reduce_sum()
            }
        }

        impl<S: Token> Lanes for $pack<S> {
            type Mask = $mask<S>;
            type Bits = $bits<S>;

            methods!(unary: abs abs, sqrt sqrt, floor floor, round round_ties_even);
            methods!(binary $mask: lt simd_lt, gt simd_gt, eq simd_eq);

            #[inline(always)]
            fn min(self, other: impl Into<Self>) -> Self {
                let (a, b) = (self.0, other.into().0);
                Self(if MIN_MAX_DROP_NAN { a.min(b) } else { a.simd_lt(b).select(a, b) })
            }
            #[inline(always)]
            fn max(self, other: impl Into<Self>) -> Self {
                let (a, b) = (self.0, other.into().0);
                Self(if MIN_MAX_DROP_NAN { a.max(b) } else { a.simd_gt(b).select(a, b) })
            }
            #[inline(always)]
            fn mul_add(self, factor: impl Into<Self>, term: impl Into<Self>) -> Self {
                Self(self.0.mul_add(factor.into().0, term.into().0))
            }
            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                Self(self.0.copysign(sign.0))
            }
            #[inline(always)]
            fn to_bits(self) -> Self::Bits {
                $bits(self.0.bitcast())
            }
            #[inline(always)]
            fn from_bits(bits: Self::Bits) -> Self {
                Self(bits.0.bitcast())
            }
            #[inline(always)]
            fn to_int(self) -> Self::Bits {
                $bits(self.0.to_int::<$i32<S>>().bitcast())
            }
            #[inline(always)]
            fn from_int(int: Self::Bits) -> Self {
                Self(int.0.bitcast::<$i32<S>>().to_float())
            }
        }

        impl<S: Token> Sealed for $mask<S> {}

        impl<S: Token> ops::Not for $mask<S> {
            type Output = Self;
            methods!(unary: not not);
        }

        impl<S: Token> Mask<$pack<S>> for $mask<S> {
            #[inline(always)]
            fn select(self, yes: impl Into<$pack<S>>, no: impl Into<$pack<S>>) -> $pack<S> {
                $pack(self.0.select(yes.into().0, no.into().0))
            }
            #[inline(always)]
            fn any(self) -> bool {
                self.0.any_true()
            }
        }

        impl<S: Token> Sealed for $bits<S> {}
        impl<S: Token> Bits for $bits<S> {}

        impl<S: Token> From<u32> for $bits<S> {
            #[inline(always)]
            fn from(value: u32) -> Self {
                Self($u32::splat(S::proof(), value))
            }
        }

        impl<S: Token> ops::Shl<u32> for $bits<S> {
            type Output = Self;
            #[inline(always)]
            fn shl(self, by: u32) -> Self {
                Self(self.0 << by)
            }
        }

        impl<S: Token> ops::Shr<u32> for $bits<S> {
            type Output = Self;
            #[inline(always)]
            fn shr(self, by: u32) -> Self {
                Self(self.0 >> by)
            }
        }
    };
}

pack!(16, Wide(f32x16), WideMask(mask32x16), WideBits(u32x16, i32x16));
pack!(4, Quad(f32x4), QuadMask(mask32x4), QuadBits(u32x4, i32x4));

impl<S: Token> Wide<S> {
    #[inline(always)]
    fn fold_to_four(self) -> f32x4<S> {
        let (low, high) = self.0.split();
        let (low, high) = (low + high).split();
        low + high
    }
}

impl<S: Token> Quad<S> {
    #[inline(always)]
    fn fold_to_four(self) -> f32x4<S> {
        self.0
    }
}
