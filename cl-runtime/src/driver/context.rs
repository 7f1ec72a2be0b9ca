//! Contexts.

use std::ptr::null_mut;

use cl3::context::CL_CONTEXT_PLATFORM;

use super::{DeviceId, PlatformId};
use crate::error::Result;

handle! {
    /// A `cl_context`.
    ContextHandle, clReleaseContext
}

impl ContextHandle {
    pub(crate) fn new(platform: PlatformId, devices: &[DeviceId]) -> Result<Self> {
        let properties = [CL_CONTEXT_PLATFORM, platform.0 as isize, 0];
        create!(clCreateContext(
            properties.as_ptr(),
            devices.len() as u32,
            devices.as_ptr().cast(),
            None,
            null_mut(),
        ))
        .map(Self)
    }
}
