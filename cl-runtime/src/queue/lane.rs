//! One driver queue.

use std::sync::Arc;

use crate::device::Device;
use crate::driver::{Command, ContextHandle, EventHandle, QueueHandle};
use crate::error::Result;

/// A queue without its context, so that the context and its memory can hold one with no cycle.
pub(crate) struct Lane {
    pub(crate) handle: QueueHandle,
    /// An index into the context's devices.
    pub(crate) device: usize,
}

impl Lane {
    pub(crate) fn new(
        context: &ContextHandle,
        devices: &[Device],
        device: usize,
    ) -> Result<Arc<Self>> {
        let handle = QueueHandle::new(context, devices[device].info().id)?;
        Ok(Arc::new(Self { handle, device }))
    }

    /// An event that ends when all the work queued so far has.
    pub(crate) fn marker(&self) -> Result<Arc<EventHandle>> {
        let event = Command {
            queue: &self.handle,
            after: &[],
            wants_event: true,
        }
        .marker()?;
        Ok(Arc::new(event.expect("an event was asked for")))
    }

    /// Blocks until a command of this queue has let go of the host memory that it was given.
    pub(crate) fn wait(&self, event: &EventHandle) -> Result<()> {
        // A failed wait does not mean that the command has ended, so wait in another way too.
        event.wait().inspect_err(|_| drop(self.handle.finish()))
    }
}
