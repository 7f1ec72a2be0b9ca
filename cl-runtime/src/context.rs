//! Contexts: the devices, queues and programs that belong together.

use std::fmt;
use std::sync::Arc;

use crate::device::Device;
use crate::driver::ContextHandle;
use crate::error::{Error, Result};
use crate::queue::{Queue, Shared};

/// One or more devices, with their queues and built programs.
///
/// Buffers and kernels belong to the context that made them, and keep it alive. A clone is another
/// handle to the same context.
#[derive(Clone)]
pub struct Context {
    queue: Queue,
    transfer_queue: Queue,
}

impl Context {
    /// A context for the [best device](Device::best) of any platform, a GPU if there is one. The
    /// environment variable `CL_DEVICE` overrides the choice.
    pub fn new() -> Result<Self> {
        Self::from_device(&Device::best()?)
    }

    /// A context for one device.
    pub fn from_device(device: &Device) -> Result<Self> {
        Self::from_devices(std::slice::from_ref(device))
    }

    /// A context for several devices of one platform. Its own two queues run on the first.
    pub fn from_devices(devices: &[Device]) -> Result<Self> {
        let [first, ..] = devices else {
            return Err(Error::invalid("a context needs at least one device"));
        };
        let platform = first.info().platform;
        let mut distinct: Vec<Device> = Vec::new();
        for device in devices {
            if device.info().platform != platform {
                return Err(Error::invalid(format!(
                    "{first} and {device} are of different platforms: make a context for each"
                )));
            }
            if !distinct.contains(device) {
                distinct.push(device.clone());
            }
        }
        let ids: Vec<_> = distinct.iter().map(|device| device.info().id).collect();
        let handle = ContextHandle::new(platform, &ids)?;
        Ok(Self::of(&Arc::new(Shared::new(handle, distinct)?)))
    }

    /// The first device.
    pub fn device(&self) -> &Device {
        &self.devices()[0]
    }

    /// All the devices.
    pub fn devices(&self) -> &[Device] {
        &self.shared().devices
    }

    /// The queue for ordinary work.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// A second queue, for transfers that overlap the work of [`queue`](Self::queue).
    pub fn transfer_queue(&self) -> &Queue {
        &self.transfer_queue
    }

    /// Gives back the memory that the context keeps for reuse, and says how many bytes that was.
    ///
    /// It keeps up to 1 GiB of dropped buffers, and gives them back by itself when it runs short.
    /// This is for when another context or program needs the room.
    pub fn release_unused_memory(&self) -> usize {
        self.shared().pool.release() + self.shared().staging.release()
    }

    pub(crate) fn shared(&self) -> &Arc<Shared> {
        &self.queue.shared
    }

    pub(crate) fn of(shared: &Arc<Shared>) -> Self {
        let [queue, transfer_queue] = shared.lanes.clone().map(|(lane, watch)| Queue {
            lane,
            watch,
            shared: Arc::clone(shared),
        });
        Self {
            queue,
            transfer_queue,
        }
    }
}

impl Queue {
    /// Another queue on the context's first device.
    pub fn new(ctx: &Context) -> Result<Self> {
        Self::on(ctx, ctx.device())
    }

    /// Another queue, on one of the context's devices.
    pub fn on(ctx: &Context, device: &Device) -> Result<Self> {
        let shared = ctx.shared();
        let Some(index) = shared.devices.iter().position(|known| known == device) else {
            return Err(Error::invalid(format!(
                "{device} is not in this context: pass it to `Context::from_devices`"
            )));
        };
        Ok(Self::of(shared, shared.new_lane(index)?))
    }

    /// The context that this queue belongs to.
    pub fn context(&self) -> Context {
        Context::of(&self.shared)
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.shared(), other.shared())
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.devices()).finish()
    }
}
