//! Transfers of rectangles within buffers. Widths are in bytes.

use opencl3::types::CL_NON_BLOCKING;

use super::{Command, Enqueued, MemHandle};

/// Where a rectangle lies in flat memory, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Strided {
    pub(crate) offset: usize,
    /// From one row to the next, and from one slice to the next.
    pub(crate) pitch: [usize; 2],
}

impl Strided {
    /// The first byte's column, row and slice.
    pub(crate) fn origin(&self) -> [usize; 3] {
        let [row, slice] = self.pitch;
        [
            self.offset % row,
            self.offset % slice / row,
            self.offset / slice,
        ]
    }
}

impl Command<'_> {
    /// # Safety
    /// The rectangle must lie within `host`, which must be otherwise untouched until the command
    /// has ended.
    pub(crate) unsafe fn read_rect(
        self,
        (from, source): (&MemHandle, Strided),
        (host, target): (*mut u8, Strided),
        size: [usize; 3],
    ) -> Enqueued {
        let (origin, zero) = (source.origin(), [0; 3]);
        enqueue!(
            self,
            clEnqueueReadBufferRect(
                from.0,
                CL_NON_BLOCKING,
                origin.as_ptr(),
                zero.as_ptr(),
                size.as_ptr(),
                source.pitch[0],
                source.pitch[1],
                target.pitch[0],
                target.pitch[1],
                host.wrapping_add(target.offset).cast(),
            )
        )
    }

    /// # Safety
    /// The rectangle must lie within `host`, which must stay as it is until the command has ended.
    pub(crate) unsafe fn write_rect(
        self,
        (to, target): (&MemHandle, Strided),
        (host, source): (*const u8, Strided),
        size: [usize; 3],
    ) -> Enqueued {
        let (origin, zero) = (target.origin(), [0; 3]);
        enqueue!(
            self,
            clEnqueueWriteBufferRect(
                to.0,
                CL_NON_BLOCKING,
                origin.as_ptr(),
                zero.as_ptr(),
                size.as_ptr(),
                target.pitch[0],
                target.pitch[1],
                source.pitch[0],
                source.pitch[1],
                host.wrapping_add(source.offset).cast(),
            )
        )
    }

    pub(crate) fn copy_rect(
        self,
        (from, source): (&MemHandle, Strided),
        (to, target): (&MemHandle, Strided),
        size: [usize; 3],
    ) -> Enqueued {
        let origins = [source.origin(), target.origin()];
        enqueue!(
            self,
            clEnqueueCopyBufferRect(
                from.0,
                to.0,
                origins[0].as_ptr(),
                origins[1].as_ptr(),
                size.as_ptr(),
                source.pitch[0],
                source.pitch[1],
                target.pitch[0],
                target.pitch[1],
            )
        )
    }
}
