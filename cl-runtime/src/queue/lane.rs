//! One driver queue.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::device::Device;
use crate::driver::{Command, ContextHandle, EventHandle, QueueHandle};
use crate::error::Result;

/// A queue without its context, so that the context and its memory can hold one with no cycle.
pub(crate) struct Lane {
    pub(crate) handle: QueueHandle,
    /// An index into the context's devices.
    pub(crate) device: usize,
    /// No other lane ever has it.
    pub(crate) id: u64,
    /// Whether its events have times. Only an adopted queue's may not.
    pub(crate) is_timed: bool,
}

impl Lane {
    pub(crate) fn new(
        context: &ContextHandle,
        devices: &[Device],
        device: usize,
    ) -> Result<Arc<Self>> {
        let handle = QueueHandle::new(context, devices[device].info().id)?;
        Ok(Self::of(handle, device, true))
    }

    pub(crate) fn of(handle: QueueHandle, device: usize, is_timed: bool) -> Arc<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = COUNT.fetch_add(1, Relaxed);
        Arc::new(Self {
            handle,
            device,
            id,
            is_timed,
        })
    }

    /// A command with an event, that waits for no other queue and enters no history.
    pub(crate) fn command(&self) -> Command<'_> {
        Command {
            queue: &self.handle,
            after: &[],
            wants_event: true,
        }
    }

    /// An event that ends when all the work queued so far has.
    pub(crate) fn marker(&self) -> Result<Arc<EventHandle>> {
        let event = self.command().marker()?;
        Ok(Arc::new(event.expect("an event was asked for")))
    }

    /// Blocks until a command of this queue has let go of the host memory that it was given.
    pub(crate) fn wait(&self, event: &EventHandle) -> Result<()> {
        // A failed wait does not mean that the command has ended, so wait in another way too.
        event.wait().inspect_err(|_| drop(self.handle.finish()))
    }
}
