//! Memory objects.

use std::ptr::null_mut;

use opencl3::memory::{CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE};

use super::ContextHandle;
use crate::error::Result;

handle! {
    /// A `cl_mem`. The driver keeps the memory until the commands that use it have ended.
    MemHandle, clReleaseMemObject
}

impl MemHandle {
    /// A buffer whose contents are whatever the memory held before.
    pub(crate) fn uninitialised(context: &ContextHandle, size: usize) -> Result<Self> {
        create!(clCreateBuffer(
            context.0,
            CL_MEM_READ_WRITE,
            size,
            null_mut()
        ))
        .map(Self)
    }

    pub(crate) fn copy_of(context: &ContextHandle, bytes: &[u8]) -> Result<Self> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        let host = bytes.as_ptr().cast_mut().cast();
        create!(clCreateBuffer(context.0, flags, bytes.len(), host)).map(Self)
    }
}
