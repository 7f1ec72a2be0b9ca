//! Arithmetic for `requires(…)`: an overflow fails the condition, and neither wraps nor panics.

use std::cell::Cell;

/// A condition that does not hold.
pub struct Unmet {
    pub(crate) condition: &'static str,
    pub(crate) overflowed: bool,
}

/// Evaluates conditions. The macro turns each operator in them into a method of this.
#[derive(Default)]
pub struct Conditions {
    overflowed: Cell<bool>,
}

pub trait Arithmetic: Copy {
    fn add(self, other: Self) -> Option<Self>;
    fn sub(self, other: Self) -> Option<Self>;
    fn mul(self, other: Self) -> Option<Self>;
    fn div(self, other: Self) -> Option<Self>;
    fn rem(self, other: Self) -> Option<Self>;
    fn neg(self) -> Option<Self>;
    fn abs(self) -> Option<Self>;
}

pub trait Integer: Arithmetic {
    fn shl(self, by: u32) -> Option<Self>;
    fn shr(self, by: u32) -> Option<Self>;
    fn pow(self, exponent: u32) -> Option<Self>;
    fn div_ceil(self, other: Self) -> Option<Self>;
}

macro_rules! operations {
    ($($bound:ident::$name:ident($($other:ident: $ty:ty)?);)*) => {$(
        #[inline]
        pub fn $name<T: $bound>(&self, value: T $(, $other: $ty)?) -> T {
            self.or_overflow(value.$name($($other)?), value)
        }
    )*};
}

impl Conditions {
    #[inline]
    pub fn require(&self, holds: bool, condition: &'static str) -> Result<(), Unmet> {
        let overflowed = self.overflowed.get();
        if holds && !overflowed {
            Ok(())
        } else {
            Err(Unmet {
                condition,
                overflowed,
            })
        }
    }

    operations! {
        Arithmetic::add(other: T);
        Arithmetic::sub(other: T);
        Arithmetic::mul(other: T);
        Arithmetic::div(other: T);
        Arithmetic::rem(other: T);
        Arithmetic::neg();
        Arithmetic::abs();
        Integer::pow(exponent: u32);
        Integer::div_ceil(other: T);
    }

    pub fn shl<T: Integer>(&self, value: T, by: impl TryInto<u32>) -> T {
        self.or_overflow(by.try_into().ok().and_then(|by| value.shl(by)), value)
    }

    pub fn shr<T: Integer>(&self, value: T, by: impl TryInto<u32>) -> T {
        self.or_overflow(by.try_into().ok().and_then(|by| value.shr(by)), value)
    }

    pub fn next_multiple_of<T: Integer>(&self, value: T, other: T) -> T {
        self.mul(self.div_ceil(value, other), other)
    }

    /// Passes on the result of an `as`, given the value before and after it as `i128`.
    #[inline]
    pub fn cast<T: Copy>(&self, result: T, before: i128, after: i128) -> T {
        self.or_overflow((before == after).then_some(result), result)
    }

    #[inline]
    fn or_overflow<T>(&self, result: Option<T>, stand_in: T) -> T {
        self.overflowed
            .set(self.overflowed.get() || result.is_none());
        result.unwrap_or(stand_in)
    }
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Arithmetic for $ty {
            fn add(self, other: Self) -> Option<Self> { self.checked_add(other) }
            fn sub(self, other: Self) -> Option<Self> { self.checked_sub(other) }
            fn mul(self, other: Self) -> Option<Self> { self.checked_mul(other) }
            fn div(self, other: Self) -> Option<Self> { self.checked_div(other) }
            fn rem(self, other: Self) -> Option<Self> { self.checked_rem(other) }
            fn neg(self) -> Option<Self> { self.checked_neg() }
            fn abs(self) -> Option<Self> { self.abs_diff(0).try_into().ok() }
        }

        impl Integer for $ty {
            // `checked_shl` does not mind the bits that fall off.
            fn shl(self, by: u32) -> Option<Self> { self.checked_shl(by).filter(|shifted| shifted >> by == self) }
            fn shr(self, by: u32) -> Option<Self> { self.checked_shr(by) }
            fn pow(self, exponent: u32) -> Option<Self> { self.checked_pow(exponent) }
            fn div_ceil(self, other: Self) -> Option<Self> {
                let (quotient, rest) = (self.checked_div(other)?, self.checked_rem(other)?);
                quotient.checked_add(Self::from(rest != 0 && (rest > 0) == (other > 0)))
            }
        }
    )*};
}

macro_rules! floats {
    ($($ty:ty)*) => {$(
        impl Arithmetic for $ty {
            fn add(self, other: Self) -> Option<Self> { Some(self + other) }
            fn sub(self, other: Self) -> Option<Self> { Some(self - other) }
            fn mul(self, other: Self) -> Option<Self> { Some(self * other) }
            fn div(self, other: Self) -> Option<Self> { Some(self / other) }
            fn rem(self, other: Self) -> Option<Self> { Some(self % other) }
            fn neg(self) -> Option<Self> { Some(-self) }
            fn abs(self) -> Option<Self> { Some(<$ty>::abs(self)) }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
floats!(f32 f64);
