use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::arithmetic::{Divide, Gain, Mix};
use crate::{Db, Feed, Feedback, Param, Signal};

impl<'p, F: Into<Feed>> Add<F> for Signal<'p> {
    type Output = Self;

    fn add(self, term: F) -> Self {
        self.through(Mix).also("input", term)
    }
}

impl<'p, F: Into<Feed>> Sub<F> for Signal<'p> {
    type Output = Self;

    fn sub(self, term: F) -> Self {
        self + -self.patch.signal(term)
    }
}

impl<'p, F: Into<Feed>> Mul<F> for Signal<'p> {
    type Output = Self;

    fn mul(self, gain: F) -> Self {
        self.through(Gain).also("gain", gain)
    }
}

impl<'p, F: Into<Feed>> Div<F> for Signal<'p> {
    type Output = Self;

    fn div(self, by: F) -> Self {
        self.through(Divide).also("by", by)
    }
}

impl Neg for Signal<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

/// The same operators with a feedback on either side, and with a number or a parameter on the left.
macro_rules! other_operands {
    ($($trait:ident $method:ident |$left:ident, $right:ident| $flipped:expr;)*) => {$(
        impl<'p, F: Into<Feed>> $trait<F> for Feedback<'p> {
            type Output = Signal<'p>;

            fn $method(self, other: F) -> Signal<'p> {
                self.signal.$method(other)
            }
        }

        other_operands!(@ $trait $method |$left, $right| $flipped; f32, Param, Db);
    )*};
    (@ $trait:ident $method:ident |$left:ident, $right:ident| $flipped:expr; $($plain:ty),*) => {$(
        impl<'p> $trait<Signal<'p>> for $plain {
            type Output = Signal<'p>;

            fn $method(self, $right: Signal<'p>) -> Signal<'p> {
                let $left = self;
                $flipped
            }
        }

        impl<'p> $trait<Feedback<'p>> for $plain {
            type Output = Signal<'p>;

            fn $method(self, other: Feedback<'p>) -> Signal<'p> {
                self.$method(other.signal)
            }
        }
    )*};
}

other_operands! {
    Add add |left, right| right.add(left);
    Sub sub |left, right| right.neg().add(left);
    Mul mul |left, right| right.mul(left);
    Div div |left, right| right.patch.signal(left).div(right);
}
