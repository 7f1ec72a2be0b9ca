//! Objects that other code has made, and what the driver says about them.

use std::ffi::c_void;

use bytemuck::Pod;
use cl3::context::CL_CONTEXT_DEVICES;
use opencl3::device::CL_DEVICE_PLATFORM;

use super::{
    ContextHandle, DeviceId, EventHandle, MemHandle, PlatformId, QueueHandle, SamplerHandle,
};
use crate::error::{Error, Result};

macro_rules! shareable {
    ($($name:ident: $what:literal, $retain:ident;)*) => {$(
        impl $name {
            /// Takes a reference of its own.
            ///
            /// # Safety
            /// `raw` must be null, or a live object of this type.
            pub(crate) unsafe fn retain(raw: *mut c_void) -> Result<Self> {
                not_null($what, raw)?;
                call!($retain(raw)).map(|()| Self(raw))
            }

            pub(crate) fn raw(&self) -> *mut c_void {
                self.0
            }
        }
    )*};
}

shareable! {
    ContextHandle: "cl_context", clRetainContext;
    QueueHandle: "cl_command_queue", clRetainCommandQueue;
    MemHandle: "cl_mem", clRetainMemObject;
    EventHandle: "cl_event", clRetainEvent;
}

impl SamplerHandle {
    pub(crate) fn raw(&self) -> *mut c_void {
        self.0
    }
}

impl DeviceId {
    /// # Safety
    /// `raw` must be null, or a device that lives for as long as the result is used.
    pub(crate) unsafe fn from_raw(raw: *mut c_void) -> Result<Self> {
        not_null("cl_device_id", raw).map(|()| Self(raw))
    }

    pub(crate) fn raw(self) -> *mut c_void {
        self.0
    }

    pub(crate) fn platform(self) -> Result<PlatformId> {
        self.value(CL_DEVICE_PLATFORM).map(pointer).map(PlatformId)
    }
}

impl PlatformId {
    pub(crate) fn raw(self) -> *mut c_void {
        self.0
    }
}

impl ContextHandle {
    pub(crate) fn devices(&self) -> Result<Vec<DeviceId>> {
        let addresses = query!(clGetContextInfo(self.0, CL_CONTEXT_DEVICES)).list()?;
        Ok(addresses.into_iter().map(pointer).map(DeviceId).collect())
    }
}

impl QueueHandle {
    pub(crate) fn value<T: Pod>(&self, property: u32) -> Result<T> {
        query!(clGetCommandQueueInfo(self.0, property)).value()
    }
}

impl MemHandle {
    pub(crate) fn value<T: Pod>(&self, property: u32) -> Result<T> {
        query!(clGetMemObjectInfo(self.0, property)).value()
    }

    pub(crate) fn image_value<T: Pod>(&self, property: u32) -> Result<T> {
        query!(clGetImageInfo(self.0, property)).value()
    }
}

fn pointer(address: usize) -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(address)
}

fn not_null(what: &str, raw: *mut c_void) -> Result<()> {
    if raw.is_null() {
        return Err(Error::invalid(format!("the {what} is null")));
    }
    Ok(())
}
