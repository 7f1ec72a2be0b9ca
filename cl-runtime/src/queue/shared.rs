//! The state of a context.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use opencl3::memory::CL_MEM_ALLOC_HOST_PTR;

use super::faults::Records;
use super::leftovers::Leftovers;
use super::lent::Abandoned;
use super::{Lane, Watch};
use crate::device::{Device, DeviceKind};
use crate::driver::{ContextHandle, QueueHandle};
use crate::error::{Error, Result};
use crate::memory::{Pool, Staging};
use crate::profile::Recorders;
use crate::program::Cache;

const NO_LANE: usize = 0;
const MANY_LANES: usize = 1;

/// What every object of a context holds on to. Nothing in here holds such an object in turn.
pub(crate) struct Shared {
    /// First, so that the commands have ended before anything is released.
    pub(super) abandoned: Abandoned,
    pub(crate) devices: Vec<Device>,
    /// The execute and the transfer queue.
    pub(crate) lanes: [(Arc<Lane>, Arc<Watch>); 2],
    idle_lane: OnceLock<Arc<Lane>>,
    pub(crate) recorders: Recorders,
    pub(super) records: Arc<Records>,
    pub(crate) programs: Cache,
    pub(crate) pool: Pool,
    pub(crate) staging: Staging,
    /// `NO_LANE`, `MANY_LANES`, or the address of the only lane that has had work.
    busy_lane: AtomicUsize,
    /// `None` unless the driver needs its work waited for.
    leftovers: Option<Arc<Leftovers>>,
    /// Last, so that it is released after what was made from it.
    pub(crate) handle: ContextHandle,
}

impl Shared {
    pub(crate) fn new(handle: ContextHandle, devices: Vec<Device>) -> Result<Self> {
        let compiles_here = |it: &Device| it.info().is_pocl() && is_host(it);
        let leftovers = devices.iter().any(compiles_here).then(Arc::default);
        let lane = || {
            Lane::new(&handle, &devices, 0, leftovers.as_ref()).map(|lane| (lane, Arc::default()))
        };
        Ok(Self {
            lanes: [lane()?, lane()?],
            abandoned: Abandoned::default(),
            idle_lane: OnceLock::new(),
            recorders: Recorders::default(),
            records: Arc::default(),
            pool: Pool::new(&devices),
            staging: Staging::default(),
            devices,
            programs: Cache::default(),
            busy_lane: AtomicUsize::new(NO_LANE),
            leftovers,
            handle,
        })
    }

    /// `device` is an index into the context's devices.
    pub(crate) fn new_lane(&self, device: usize) -> Result<Arc<Lane>> {
        Lane::new(&self.handle, &self.devices, device, self.leftovers.as_ref())
    }

    /// For a queue that other code has made, and may go on using.
    pub(crate) fn adopted_lane(&self, queue: QueueHandle, device: usize) -> Arc<Lane> {
        let lane = Lane::of(queue, device, self.leftovers.as_ref());
        lane.expose();
        lane
    }

    /// Whether more than one lane has had work.
    pub(crate) fn has_many_lanes(&self) -> bool {
        self.busy_lane.load(Relaxed) == MANY_LANES
    }

    /// Flags for memory with no contents yet. PoCL aborts if it allocates at first use and finds no
    /// room, so a CPU is made to allocate at once, which fails with an error.
    pub(crate) fn allocation_flags(&self) -> u64 {
        if self.devices.iter().all(is_host) {
            CL_MEM_ALLOC_HOST_PTR
        } else {
            0
        }
    }

    /// Calls `attempt` once more if it lacked memory and the pool had some to give back.
    #[inline]
    pub(crate) fn making_room<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        match attempt() {
            Err(Error::OutOfMemory { .. }) if self.pool.release() > 0 => attempt(),
            result => result,
        }
    }

    /// A lane with no work of the user's, so that a command on it waits for nothing.
    pub(crate) fn idle_lane(&self) -> Result<Arc<Lane>> {
        if let Some(lane) = self.idle_lane.get() {
            return Ok(Arc::clone(lane));
        }
        let lane = Lane::new(&self.handle, &self.devices, 0, None)?;
        Ok(Arc::clone(self.idle_lane.get_or_init(|| lane)))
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

fn is_host(device: &Device) -> bool {
    device.kind() == DeviceKind::Cpu && device.shares_host_memory()
}
