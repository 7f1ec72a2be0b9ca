//! Holding up a queue until a gate is opened, so that no test depends on timing.

use std::time::Duration;

use cl_runtime::prelude::*;
use opencl3::event::{create_user_event, set_user_event_status};

/// What has not happened by then counts as hung.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) struct Gate {
    pub(crate) queue: Queue,
    event: opencl3::event::Event,
}

impl Gate {
    /// In a context of its own.
    pub(crate) fn new() -> Self {
        Self::in_queue_of(&Context::new().unwrap())
    }

    pub(crate) fn in_queue_of(ctx: &Context) -> Self {
        let event = opencl3::event::Event::new(create_user_event(ctx.as_raw()).unwrap());
        // SAFETY: the event is alive, and belongs to no queue.
        unsafe { ctx.queue().after_raw(event.get()).unwrap() };
        let queue = ctx.queue().clone();
        Self { queue, event }
    }

    pub(crate) fn buffer(&self, data: &[u32]) -> Buffer<u32> {
        Buffer::from_slice(&self.queue.context(), data).unwrap()
    }

    pub(crate) fn end_with(&self, status: i32) {
        set_user_event_status(self.event.get(), status).unwrap();
    }

    pub(crate) fn open(&self) {
        self.end_with(0);
    }
}
