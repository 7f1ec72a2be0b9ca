//! Devices and what they can do.

mod info;
mod platform;
mod report;
mod select;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use info::DeviceInfo;
pub use platform::Platform;

use crate::driver::DeviceId;
use crate::error::{Error, Result};

/// A GPU, CPU or other processor that runs kernels. Cloning one is cheap.
///
/// `{}` prints one line, and `{:#}` its versions, limits and extensions too.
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

/// The largest images that a device has, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageLimits {
    /// The width and height of a 2D image. The width holds for a 1D image too.
    pub size_2d: [usize; 2],
    /// The width, height and depth of a 3D image.
    pub size_3d: [usize; 3],
    /// The layers of an array.
    pub layers: usize,
}

impl Device {
    /// The device's name, as its driver gives it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Who makes the device.
    pub fn vendor(&self) -> &str {
        &self.0.vendor
    }

    /// The version of OpenCL that the device has, such as `(3, 0)`.
    pub fn opencl_version(&self) -> (u8, u8) {
        (self.0.version.major, self.0.version.minor)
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

    /// The bytes of the largest [`Constant`](crate::Constant) argument.
    pub fn constant_memory(&self) -> u64 {
        self.0.constant_memory
    }

    /// Whether the device works in the host's memory, so that mapping a buffer copies nothing.
    pub fn shares_host_memory(&self) -> bool {
        self.0.shares_host_memory
    }

    /// The bytes of the largest buffer.
    pub fn max_allocation(&self) -> u64 {
        self.0.max_allocation
    }

    /// The most work-items in a group. A particular kernel may allow fewer.
    pub fn max_work_group_size(&self) -> usize {
        self.0.max_group_items
    }

    /// The largest work-group in each dimension.
    pub fn max_work_item_sizes(&self) -> [usize; 3] {
        self.0.max_group_size
    }

    /// Whether kernels can compute with `double`.
    pub fn has_f64(&self) -> bool {
        self.has_extension("cl_khr_fp64")
    }

    /// Whether kernels can compute with `half`. Images of half floats do not need it.
    pub fn has_f16(&self) -> bool {
        self.has_extension("cl_khr_fp16")
    }

    /// Whether the device has coarse-grained shared virtual memory.
    pub fn has_svm(&self) -> bool {
        self.0.has_svm
    }

    /// Whether the device has images and samplers.
    pub fn has_images(&self) -> bool {
        self.0.images.is_some()
    }

    /// The sizes of the largest images, if the device has images.
    pub fn image_limits(&self) -> Option<ImageLimits> {
        self.0.images
    }

    /// The names of the device's extensions.
    pub fn extensions(&self) -> &[String] {
        &self.0.extensions
    }

    /// Whether the device has an extension, such as `cl_khr_fp64`.
    pub fn has_extension(&self, name: &str) -> bool {
        self.0.extensions.iter().any(|extension| extension == name)
    }

    pub(crate) fn of(id: DeviceId) -> Result<Self> {
        Ok(Self(Arc::new(DeviceInfo::ask(id.platform()?, id)?)))
    }

    pub(crate) fn info(&self) -> &DeviceInfo {
        &self.0
    }

    pub(crate) fn lacks(&self, feature: impl Into<String>) -> Error {
        Error::Unsupported {
            device: self.name().to_owned(),
            feature: feature.into(),
        }
    }

    /// Fails if `what`, of `size` bytes, is more than the device allocates at once.
    pub(crate) fn check_allocation(&self, what: &str, size: usize) -> Result<()> {
        let (name, limit) = (self.name(), self.max_allocation());
        if size as u64 <= limit {
            return Ok(());
        }
        Err(Error::OutOfMemory {
            reason: format!("{what} of {size} bytes is larger than the {limit} that {name} allows"),
        })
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
