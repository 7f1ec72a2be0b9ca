//! The programs that a context has built.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::Built;
use super::source::Source;
use crate::device::Device;
use crate::driver::ContextHandle;
use crate::error::Result;
use crate::sync::lock;

/// Bounds the memory of a program that tries many defines. Launchers keep their own programs alive.
const CAPACITY: usize = 256;

/// Locked during the build, so that threads which want one program build it once, and threads
/// which want others do not wait.
type Slot = Arc<Mutex<Option<Arc<Built>>>>;

#[derive(Default)]
pub(crate) struct Cache(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    /// With the time of the last use.
    by_source: HashMap<(Device, Source), (Slot, u64)>,
    time: u64,
}

impl Cache {
    pub(crate) fn get_or_build(
        &self,
        context: &ContextHandle,
        device: &Device,
        source: &Source,
    ) -> Result<Arc<Built>> {
        let slot = lock(&self.0).slot((device.clone(), source.clone()));
        let mut slot = lock(&slot);
        let built = match slot.take() {
            Some(built) => built,
            None => Arc::new(Built::new(context, device, source)?),
        };
        Ok(Arc::clone(slot.insert(built)))
    }
}

impl Slots {
    fn slot(&mut self, key: (Device, Source)) -> Slot {
        self.time += 1;
        let (slot, used) = self.by_source.entry(key).or_default();
        *used = self.time;
        let slot = Arc::clone(slot);
        if self.by_source.len() > CAPACITY {
            let oldest = self.by_source.values().map(|&(_, used)| used).min();
            self.by_source
                .retain(|_, &mut (_, used)| Some(used) != oldest);
        }
        slot
    }
}
