//! Owned device memory.

use std::fmt;
use std::marker::PhantomData;

use super::Region;
use super::slice::deref_to_slice;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::types::ClType;

/// An array in device memory: what `Vec<T>` is on the host. It derefs to a [`Slice`](crate::Slice).
///
/// It may be dropped while queued work still uses it.
pub struct Buffer<T: ClType> {
    region: Region,
    element: PhantomData<T>,
}

impl<T: ClType> Buffer<T> {
    /// A buffer that holds a copy of `data`.
    pub fn from_slice(ctx: &Context, data: &[T]) -> Result<Self> {
        Region::copy_of(ctx.shared(), bytemuck::cast_slice(data)).map(Self::new)
    }

    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeroed(ctx: &Context, len: usize) -> Result<Self> {
        let size = len
            .checked_mul(size_of::<T>())
            .ok_or_else(|| Error::OutOfMemory {
                reason: format!(
                    "{len} elements of {} bytes exceed the address space",
                    size_of::<T>()
                ),
            })?;
        Region::zeroed(ctx.shared(), size).map(Self::new)
    }

    fn new(region: Region) -> Self {
        // Naming the C type makes the compiler evaluate its checks, such as for an empty array.
        let _ = T::C_TYPE;
        Self {
            region,
            element: PhantomData,
        }
    }
}

deref_to_slice!(mut Buffer<T>);

impl<T: ClType> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
