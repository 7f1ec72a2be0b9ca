//! Devices and what they can do.

mod info;
mod select;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use info::DeviceInfo;

/// A GPU, CPU or other processor that runs kernels. Cloning one is cheap.
#[derive(Clone)]
pub struct Device(Arc<DeviceInfo>);

/// The kind of processor that a [`Device`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor.
    Gpu,
    /// The host's own processor.
    Cpu,
    /// A dedicated accelerator, such as an FPGA.
    Accelerator,
    /// Anything else.
    Other,
}

impl Device {
    /// The device's name, as its driver gives it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name of the platform, that is, of the driver that offers the device.
    pub fn platform_name(&self) -> &str {
        &self.0.platform_name
    }

    /// The driver's version.
    pub fn driver_version(&self) -> &str {
        &self.0.driver_version
    }

    /// Whether this is a GPU, a CPU or something else.
    pub fn kind(&self) -> DeviceKind {
        self.0.kind
    }

    /// How many work-groups can run at once, at least: a CPU's threads, a GPU's multiprocessors.
    pub fn compute_units(&self) -> usize {
        self.0.compute_units
    }

    /// The bytes of global memory.
    pub fn global_memory(&self) -> u64 {
        self.0.global_memory
    }

    /// The bytes of local memory that one work-group can have.
    pub fn local_memory(&self) -> u64 {
        self.0.local_memory
    }

    /// The bytes of the largest buffer.
    pub fn max_allocation(&self) -> u64 {
        self.0.max_allocation
    }

    /// The most work-items in a group. A particular kernel may allow fewer.
    pub fn max_work_group_size(&self) -> usize {
        self.0.max_group_items
    }

    /// Whether the device has an extension, such as `cl_khr_fp64`.
    pub fn has_extension(&self, name: &str) -> bool {
        self.0.extensions.iter().any(|extension| extension == name)
    }

    pub(crate) fn info(&self) -> &DeviceInfo {
        &self.0
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for Device {}

impl Hash for Device {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({}, {})",
            self.name(),
            self.kind(),
            self.platform_name()
        )
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({self})")
    }
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "GPU",
            Self::Cpu => "CPU",
            Self::Accelerator => "accelerator",
            Self::Other => "other",
        })
    }
}
