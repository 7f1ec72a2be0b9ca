//! Sharing objects with other OpenCL code.
//!
//! The handle types are those of `opencl3::types`, and plain C pointers, so they suit any binding.
//! Each `from_raw` takes a reference of its own and leaves the caller's alone. Each `as_raw` takes
//! none: the handle is valid while its owner lives, and must not be released.

pub use opencl3::types::{
    cl_command_queue, cl_context, cl_device_id, cl_event, cl_mem, cl_platform_id, cl_sampler,
};

pub use crate::interop::RawSlice;
