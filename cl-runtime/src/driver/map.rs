//! Mapping memory objects into the host's address space.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE};
use opencl3::types::CL_NON_BLOCKING;

use super::{Command, Enqueued, EventHandle, Extent, MemHandle};

/// Where a map command puts the memory, once it has ended.
#[derive(Clone, Copy)]
pub(crate) struct Mapped {
    pub(crate) start: *mut u8,
    /// For an image, the bytes from one row to the next, and from one slice to the next.
    pub(crate) pitch: [usize; 2],
}

impl Mapped {
    pub(crate) const NOWHERE: Self = Self {
        start: null_mut(),
        pitch: [0; 2],
    };
}

/// Like `enqueue!`, for the two functions that return a pointer, which goes to `$mapped`.
macro_rules! map {
    ($command:ident, $mapped:ident, $function:ident($memory:ident, $writable:ident, $($argument:expr),*)) => {{
        let after: Vec<*mut c_void> = $command.after.iter().map(|event| event.0).collect();
        let mut event = null_mut();
        $mapped.start = create!($function(
            $command.queue.0,
            $memory.0,
            CL_NON_BLOCKING,
            if $writable { CL_MAP_READ | CL_MAP_WRITE } else { CL_MAP_READ },
            $($argument,)*
            after.len() as u32,
            if after.is_empty() { null() } else { after.as_ptr() },
            &raw mut event,
        ))?
        .cast();
        Ok(Some(EventHandle(event)))
    }};
}

impl Command<'_> {
    pub(crate) fn map(
        self,
        (buffer, offset): (&MemHandle, usize),
        size: usize,
        writable: bool,
        mapped: &mut Mapped,
    ) -> Enqueued {
        map!(
            self,
            mapped,
            clEnqueueMapBuffer(buffer, writable, offset, size)
        )
    }

    pub(crate) fn map_image(
        self,
        (image, extent): (&MemHandle, &Extent),
        writable: bool,
        mapped: &mut Mapped,
    ) -> Enqueued {
        let (origin, size) = (extent.origin.as_ptr(), extent.size.as_ptr());
        let [row, slice] = mapped.pitch.each_mut().map(std::ptr::from_mut);
        map!(
            self,
            mapped,
            clEnqueueMapImage(image, writable, origin, size, row, slice)
        )
    }

    /// # Safety
    /// `start` must come from mapping `memory`, and nothing may use it again.
    pub(crate) unsafe fn unmap(self, memory: &MemHandle, start: *mut u8) -> Enqueued {
        enqueue!(self, clEnqueueUnmapMemObject(memory.0, start.cast()))
    }
}
