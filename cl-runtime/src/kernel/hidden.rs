//! The arguments that the runtime adds after the user's.

use cl_syntax::translate::Hidden;

use super::entry::Entry;
use super::{Arg, Grid};
use crate::driver::KernelHandle;
use crate::error::Result;
use crate::queue::Recording;

/// The driver's kernel object, which holds the arguments from when they are set to the enqueue.
pub(super) struct Arguments {
    pub(super) handle: KernelHandle,
    /// The hidden numbers as they were last set. Most launches repeat them, and skip the calls.
    last: Vec<Option<u64>>,
}

impl Arguments {
    pub(super) fn new(handle: KernelHandle, hidden: &[Hidden]) -> Self {
        Self {
            handle,
            last: vec![None; hidden.len()],
        }
    }

    /// # Safety
    /// This must be the kernel object of `entry`.
    #[inline]
    pub(super) unsafe fn bind_hidden(
        &mut self,
        entry: &Entry,
        grid: &Grid,
        args: &[Arg<'_>],
        recording: Option<Recording<'_>>,
    ) -> Result<()> {
        for (position, (hidden, last)) in entry
            .interface
            .hidden
            .iter()
            .zip(&mut self.last)
            .enumerate()
        {
            let index = args.len() + position;
            let value = match *hidden {
                Hidden::Offset(param) => (args[param].byte_offset() / entry.strides[param]) as u64,
                Hidden::Length(param) => (args[param].byte_len() / entry.strides[param]) as u64,
                Hidden::GlobalSize(dimension) => grid.global_size(dimension) as u64,
                Hidden::FaultTag => recording.map_or(0, |recording| recording.tag(grid.dimensions)),
                Hidden::FaultRecord => {
                    self.handle
                        .set_memory(index, recording.map(|recording| recording.record))?;
                    continue;
                }
            };
            if last.take() != Some(value) {
                // SAFETY: hidden numbers are `ulong` values.
                unsafe { self.handle.set_value(index, bytemuck::bytes_of(&value))? };
            }
            *last = Some(value);
        }
        Ok(())
    }
}
