//! The arguments that the runtime adds after the user's.

use cl_syntax::translate::Hidden;

use super::{Arg, Grid};
use crate::driver::KernelHandle;
use crate::error::Result;
use crate::queue::Recording;

/// The driver's kernel object, which holds the arguments from when they are set to the enqueue.
pub(super) struct Arguments {
    pub(super) handle: KernelHandle,
    /// With the numbers as they were last set. Most launches repeat them, and skip the calls.
    hidden: Vec<(Hidden, Option<u64>)>,
}

impl Arguments {
    pub(super) fn new(handle: KernelHandle, hidden: &[Hidden]) -> Self {
        Self {
            handle,
            hidden: hidden.iter().map(|&hidden| (hidden, None)).collect(),
        }
    }

    /// # Safety
    /// `args` must be all the declared arguments, and `strides` the sizes of what they point to.
    #[inline]
    pub(super) unsafe fn bind_hidden(
        &mut self,
        strides: &[usize],
        grid: &Grid,
        args: &[Arg<'_>],
        recording: Option<Recording<'_>>,
    ) -> Result<()> {
        for (position, (hidden, last)) in self.hidden.iter_mut().enumerate() {
            let index = args.len() + position;
            let value = match *hidden {
                Hidden::Offset(param) => args[param].offset_in(strides[param]),
                Hidden::Length(param) => args[param].length_in(strides[param]),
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
