//! The programs that a context has built, in front of those on disk.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::Xxh3;

use super::{Built, Code, DiskCache, Source};
use crate::context::Context;
use crate::device::Device;
use crate::driver::ContextHandle;
use crate::error::Result;
use crate::sync::lock;

/// Bounds the memory of a program that tries many defines. Launchers keep their own programs alive.
const CAPACITY: usize = 256;

/// Variables through which a user changes what a driver's compiler makes.
const COMPILER_VARIABLES: [&str; 7] = [
    "AMD_OCL_BUILD_OPTIONS",
    "AMD_OCL_BUILD_OPTIONS_APPEND",
    "CL_CONFIG_CPU_TARGET_ARCH",
    "OCLGRIND_BUILD_OPTIONS",
    "POCL_EXTRA_BUILD_FLAGS",
    "POCL_KERNELLIB_NAME",
    "POCL_WORK_GROUP_METHOD",
];

/// Locked during the build, so that threads which want one program build it once, and threads
/// which want others do not wait.
type Slot = Arc<Mutex<Option<Arc<Built>>>>;

#[derive(Default)]
pub(crate) struct Cache {
    slots: Mutex<Slots>,
    /// The winner of each tuner.
    winners: Mutex<HashMap<u128, usize>>,
    disk: Mutex<DiskCache>,
}

#[derive(Default)]
struct Slots {
    /// With the time of the last use.
    by_key: HashMap<(Device, u128), (Slot, u64)>,
    time: u64,
}

impl Context {
    /// Sets where this context keeps the programs that it builds from now on.
    pub fn set_disk_cache(&self, cache: DiskCache) {
        *lock(&self.shared().programs.disk) = cache;
    }

    /// Where this context keeps its programs between runs.
    pub fn disk_cache(&self) -> DiskCache {
        lock(&self.shared().programs.disk).clone()
    }
}

impl Cache {
    pub(crate) fn build(
        &self,
        context: &ContextHandle,
        device: &Device,
        source: &Source,
    ) -> Result<Arc<Built>> {
        self.find_or(context, device, key(device, source), || Ok((source, true)))
    }

    /// Like [`build`](Self::build), for a source that `identity` stands for, and that is only made
    /// if it has to be.
    pub(crate) fn build_lazily<'a>(
        &self,
        context: &ContextHandle,
        device: &Device,
        identity: &impl Hash,
        source: impl FnOnce() -> Result<&'a Source>,
    ) -> Result<Arc<Built>> {
        self.find_or(context, device, key(device, &("generated", identity)), || {
            let source = source()?;
            // The identity does not cover headers, so another process could not tell if one changed.
            let has_headers = matches!(&source.code, Code::Translated { includes, .. } if includes.files().next().is_some());
            Ok((source, !has_headers))
        })
    }

    pub(crate) fn recall(&self, device: &Device, tuner: &impl Hash) -> Option<usize> {
        let (key, disk) = (key(device, &("tuner", tuner)), lock(&self.disk).clone());
        let known = lock(&self.winners).get(&key).copied();
        known.or_else(|| disk.load(key))
    }

    pub(crate) fn remember(&self, device: &Device, tuner: &impl Hash, winner: usize) {
        let (key, disk) = (key(device, &("tuner", tuner)), lock(&self.disk).clone());
        lock(&self.winners).insert(key, winner);
        disk.store(key, || Ok(winner));
    }

    /// `source` also says whether its program may be kept on disk.
    fn find_or<'a>(
        &self,
        context: &ContextHandle,
        device: &Device,
        key: u128,
        source: impl FnOnce() -> Result<(&'a Source, bool)>,
    ) -> Result<Arc<Built>> {
        let slot = lock(&self.slots).slot((device.clone(), key));
        let mut slot = lock(&slot);
        if let Some(built) = &*slot {
            return Ok(Arc::clone(built));
        }
        let disk = lock(&self.disk).clone();
        let restored = disk.load(key).and_then(|stored| {
            let restored = Built::restore(context, device, stored);
            restored
                .inspect_err(|error| log::warn!("a cached program is built again: {error}"))
                .ok()
        });
        let built = match restored {
            Some(built) => built,
            None => {
                let (source, may_keep) = source()?;
                let built = Built::compile(context, device, source)?;
                if may_keep && built.can_be_stored() {
                    disk.store(key, || built.to_stored(source));
                }
                built
            }
        };
        Ok(Arc::clone(slot.insert(Arc::new(built))))
    }
}

/// Covers everything that affects the binary.
fn key(device: &Device, source: &impl Hash) -> u128 {
    let (info, mut hasher) = (device.info(), Xxh3::new());
    (env!("CARGO_PKG_VERSION"), cl_syntax::FINGERPRINT, source).hash(&mut hasher);
    (
        &info.name,
        &info.platform_name,
        &info.driver_version,
        info.front_end_device(),
    )
        .hash(&mut hasher);
    (
        &info.device_version,
        &info.platform_version,
        COMPILER_VARIABLES.map(std::env::var_os),
    )
        .hash(&mut hasher);
    hasher.digest128()
}

impl Slots {
    fn slot(&mut self, key: (Device, u128)) -> Slot {
        self.time += 1;
        let (slot, used) = self.by_key.entry(key).or_default();
        *used = self.time;
        let slot = Arc::clone(slot);
        if self.by_key.len() > CAPACITY {
            let oldest = self.by_key.values().map(|&(_, used)| used).min();
            self.by_key.retain(|_, &mut (_, used)| Some(used) != oldest);
        }
        slot
    }
}
