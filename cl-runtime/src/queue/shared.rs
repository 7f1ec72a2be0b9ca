//! The state of a context.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::faults::Records;
use super::{Lane, Watch};
use crate::device::Device;
use crate::driver::ContextHandle;
use crate::error::Result;
use crate::program::Cache;

const NO_LANE: usize = 0;
const MANY_LANES: usize = 1;

/// What every object of a context holds on to. Nothing in here holds such an object in turn.
pub(crate) struct Shared {
    pub(crate) devices: Vec<Device>,
    /// The execute and the transfer queue.
    pub(crate) lanes: [(Arc<Lane>, Arc<Watch>); 2],
    pub(super) records: Arc<Records>,
    pub(crate) programs: Cache,
    /// `NO_LANE`, `MANY_LANES`, or the address of the only lane that has had work.
    busy_lane: AtomicUsize,
    /// Last, so that it is released after what was made from it.
    pub(crate) handle: ContextHandle,
}

impl Shared {
    pub(crate) fn new(handle: ContextHandle, devices: Vec<Device>) -> Result<Self> {
        let lane = || Lane::new(&handle, &devices, 0).map(|lane| (lane, Arc::default()));
        Ok(Self {
            lanes: [lane()?, lane()?],
            records: Arc::default(),
            devices,
            programs: Cache::default(),
            busy_lane: AtomicUsize::new(NO_LANE),
            handle,
        })
    }

    /// Notes work on `lane`, and says whether any other has had work. Until then commands get no
    /// event, which saves a third of a launch. Order does not rest on the answer: a marker stands in
    /// for a missing event.
    #[inline]
    pub(super) fn needs_events(&self, lane: &Arc<Lane>) -> bool {
        let this = Arc::as_ptr(lane).addr();
        match self.busy_lane.load(Relaxed) {
            MANY_LANES => true,
            only if only == this => false,
            _ => {
                let first = self
                    .busy_lane
                    .compare_exchange(NO_LANE, this, Relaxed, Relaxed);
                let many = first.is_err_and(|other| other != this);
                if many {
                    self.busy_lane.store(MANY_LANES, Relaxed);
                }
                many
            }
        }
    }
}
