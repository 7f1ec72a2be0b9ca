//! Queues, and the order of the work between them.

mod faults;
mod history;
mod lane;
mod leftovers;
mod lent;
mod mapping;
mod pending;
mod shared;
mod submit;
mod watcher;

use std::fmt;
use std::sync::Arc;

pub(crate) use faults::{Recording, Sites, Watch};
pub(crate) use history::{Memory, Permit};
pub(crate) use lane::Lane;
pub(crate) use lent::Lent;
pub(crate) use mapping::Mapping;
pub use pending::{Event, Pending};
pub(crate) use shared::Shared;
pub(crate) use submit::{Access, Mode};

use crate::device::Device;
use crate::error::{Error, Result};

/// Runs launches and transfers on one device, in the order given, while the host goes on.
///
/// Order between queues is automatic: work that reads a buffer waits for the last work that wrote
/// it, and work that writes one waits for its readers too. A clone is the same queue.
#[derive(Clone)]
pub struct Queue {
    pub(crate) lane: Arc<Lane>,
    /// Not in the lane, because the records in it hold lanes.
    pub(crate) watch: Arc<Watch>,
    pub(crate) shared: Arc<Shared>,
}

impl Queue {
    /// The device that the work runs on.
    pub fn device(&self) -> &Device {
        &self.shared.devices[self.lane.device]
    }

    /// Sends the queued work to the device, without waiting for it.
    pub fn flush(&self) -> Result<()> {
        self.shared.abandoned.free_stopped();
        self.lane.flush()
    }

    /// Blocks until all the work queued so far has ended.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a fault in that work that no other wait has reported.
    pub fn finish(&self) -> Result<()> {
        self.finish_since(0)
    }

    /// The number of the context's last launch that can fault.
    pub(crate) fn last_launch(&self) -> u64 {
        self.shared.records.last_launch()
    }

    /// The number of the launch whose fault was reported last, on any queue.
    pub(crate) fn last_reported(&self) -> u64 {
        self.shared.records.last_reported()
    }

    /// Like [`finish`](Self::finish), and reports only the launches after number `earlier`.
    pub(crate) fn finish_since(&self, earlier: u64) -> Result<()> {
        let inquiry = self.inquire_about_all()?;
        self.lane.finish()?;
        self.shared.abandoned.free_stopped();
        inquiry.verdict_since(earlier)
    }

    pub(crate) fn of(shared: &Arc<Shared>, lane: Arc<Lane>) -> Self {
        Self {
            lane,
            watch: Arc::default(),
            shared: Arc::clone(shared),
        }
    }

    /// Fails unless the object called `what` is of this queue's context. Drivers do not all check.
    #[inline]
    pub(crate) fn check_context(
        &self,
        owner: &Arc<Shared>,
        what: impl FnOnce() -> String,
    ) -> Result<()> {
        if Arc::ptr_eq(&self.shared, owner) {
            Ok(())
        } else {
            Err(Error::WrongContext { what: what() })
        }
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Queue").field(self.device()).finish()
    }
}
