//! The vector types, with the device's sizes and alignments.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use super::{CType, ClType, Scalar, Shape};

macro_rules! vector {
    ($name:ident, $scalar:ty, $lanes:literal in $stored:literal, align $align:literal $(, $($lane:ident)+)?) => {
        #[doc = concat!("A vector of ", $lanes, " `", stringify!($scalar), "`, with a size and an alignment of ", $align, " bytes.")]
        ///
        /// It derefs to an array, so `v[0]` and `v.iter()` work.
        #[derive(Clone, Copy, Default)]
        #[repr(C, align($align))]
        pub struct $name([$scalar; $stored]);

        impl $name {
            $(
                /// A vector of these components.
                pub const fn new($($lane: $scalar),+) -> Self {
                    Self::from_array([$($lane),+])
                }
            )?

            /// A vector whose components are all `value`.
            pub const fn splat(value: $scalar) -> Self {
                Self::from_array([value; $lanes])
            }

            /// A vector of the array's elements.
            pub const fn from_array(array: [$scalar; $lanes]) -> Self {
                let mut vector: Self = bytemuck::zeroed();
                vector.0.split_at_mut($lanes).0.copy_from_slice(&array);
                vector
            }

            /// The components.
            pub fn to_array(self) -> [$scalar; $lanes] {
                *self
            }
        }

        impl Deref for $name {
            type Target = [$scalar; $lanes];

            fn deref(&self) -> &Self::Target {
                self.0.first_chunk().expect("every lane is stored")
            }
        }

        impl DerefMut for $name {
            fn deref_mut(&mut self) -> &mut Self::Target {
                self.0.first_chunk_mut().expect("every lane is stored")
            }
        }

        impl From<[$scalar; $lanes]> for $name {
            fn from(array: [$scalar; $lanes]) -> Self {
                Self::from_array(array)
            }
        }

        impl From<$name> for [$scalar; $lanes] {
            fn from(vector: $name) -> Self {
                *vector
            }
        }

        // Not derived: a device may leave anything in the fourth lane of a 3-vector.
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($name))?;
                (**self).fmt(f)
            }
        }

        const _: () = assert!(size_of::<[$scalar; $stored]>() == $align);

        // SAFETY: it is an array of numbers, and zero is one.
        unsafe impl Zeroable for $name {}
        // SAFETY: the array fills the alignment, as asserted above, so there is no padding.
        unsafe impl Pod for $name {}
        // SAFETY: OpenCL aligns a vector to its size, and stores three lanes as four.
        unsafe impl ClType for $name {
            const C_TYPE: &'static CType = &CType::of::<Self>(Shape::Vector(<$scalar>::NUMBER, $lanes));
        }
    };
}

macro_rules! vectors {
    ($scalar:ty: $v2:ident $a2:literal, $v3:ident $a3:literal, $v4:ident $a4:literal, $v8:ident $a8:literal, $v16:ident $a16:literal) => {
        vector!($v2, $scalar, 2 in 2, align $a2, x y);
        vector!($v3, $scalar, 3 in 4, align $a3, x y z);
        vector!($v4, $scalar, 4 in 4, align $a4, x y z w);
        vector!($v8, $scalar, 8 in 8, align $a8);
        vector!($v16, $scalar, 16 in 16, align $a16);
    };
}

vectors! { i8: Char2 2, Char3 4, Char4 4, Char8 8, Char16 16 }
vectors! { u8: Uchar2 2, Uchar3 4, Uchar4 4, Uchar8 8, Uchar16 16 }
vectors! { i16: Short2 4, Short3 8, Short4 8, Short8 16, Short16 32 }
vectors! { u16: Ushort2 4, Ushort3 8, Ushort4 8, Ushort8 16, Ushort16 32 }
vectors! { i32: Int2 8, Int3 16, Int4 16, Int8 32, Int16 64 }
vectors! { u32: Uint2 8, Uint3 16, Uint4 16, Uint8 32, Uint16 64 }
vectors! { i64: Long2 16, Long3 32, Long4 32, Long8 64, Long16 128 }
vectors! { u64: Ulong2 16, Ulong3 32, Ulong4 32, Ulong8 64, Ulong16 128 }
vectors! { f32: Float2 8, Float3 16, Float4 16, Float8 32, Float16 64 }
vectors! { f64: Double2 16, Double3 32, Double4 32, Double8 64, Double16 128 }
#[cfg(feature = "half")]
vectors! { half::f16: Half2 4, Half3 8, Half4 8, Half8 16, Half16 32 }
