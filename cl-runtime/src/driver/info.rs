//! The protocol that all `clGet…Info` functions share.

use std::ffi::c_void;
use std::ptr::null_mut;

use bytemuck::Pod;

use crate::error::Result;

/// One property of one object: takes the room on offer, where to write, and where to put the size.
pub(super) struct Query<F: Fn(usize, *mut c_void, *mut usize) -> Result<()>>(pub(super) F);

impl<F: Fn(usize, *mut c_void, *mut usize) -> Result<()>> Query<F> {
    pub(super) fn value<T: Pod>(&self) -> Result<T> {
        let mut value = T::zeroed();
        self.0(size_of::<T>(), (&raw mut value).cast(), null_mut())?;
        Ok(value)
    }

    pub(super) fn list<T: Pod>(&self) -> Result<Vec<T>> {
        let mut size = 0;
        self.0(0, null_mut(), &raw mut size)?;
        let mut items = vec![T::zeroed(); size.div_ceil(size_of::<T>())];
        if !items.is_empty() {
            self.0(size, items.as_mut_ptr().cast(), null_mut())?;
        }
        Ok(items)
    }

    pub(super) fn text(&self) -> Result<String> {
        let bytes = self.list::<u8>()?;
        Ok(String::from_utf8_lossy(&bytes)
            .trim_end_matches('\0')
            .trim()
            .to_owned())
    }
}
