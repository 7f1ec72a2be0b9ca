//! Events.

use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};

use super::check;
use crate::error::Result;

handle! {
    /// A `cl_event`.
    EventHandle, clReleaseEvent
}

impl EventHandle {
    /// Whether the command has ended. A command that failed gives its error.
    pub(crate) fn has_ended(&self) -> Result<bool> {
        let status = self.status()?;
        check("a queued command", status.min(CL_COMPLETE))?;
        Ok(status == CL_COMPLETE)
    }

    /// Blocks until the command has ended. After an error it may still be running.
    pub(crate) fn wait(&self) -> Result<()> {
        let waited = call!(clWaitForEvents(1, &raw const self.0));
        if waited.is_err() {
            // The command's own status says more than "an event in the list failed".
            self.has_ended()?;
        }
        waited
    }

    fn status(&self) -> Result<i32> {
        query!(clGetEventInfo(self.0, CL_EVENT_COMMAND_EXECUTION_STATUS)).value()
    }
}
