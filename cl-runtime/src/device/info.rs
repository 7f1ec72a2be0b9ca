//! What the driver says about a device, asked once.

use cl3::platform::CL_PLATFORM_NAME;
use opencl3::device as cl;

use super::DeviceKind;
use crate::driver::{DeviceId, PlatformId};
use crate::error::Result;

pub(crate) struct DeviceInfo {
    pub(crate) id: DeviceId,
    pub(crate) platform: PlatformId,
    pub(crate) name: String,
    pub(crate) platform_name: String,
    pub(crate) driver_version: String,
    pub(crate) kind: DeviceKind,
    pub(crate) extensions: Vec<String>,
    pub(crate) address_bits: u32,
    pub(crate) compute_units: usize,
    pub(crate) clock_mhz: u32,
    pub(crate) shares_host_memory: bool,
    pub(crate) global_memory: u64,
    pub(crate) local_memory: u64,
    pub(crate) constant_memory: u64,
    pub(crate) max_allocation: u64,
    pub(crate) max_group_items: usize,
    pub(crate) max_group_size: [usize; 3],
}

impl DeviceInfo {
    pub(super) fn ask(platform: PlatformId, id: DeviceId) -> Result<Self> {
        let group_size = id.list::<usize>(cl::CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        Ok(Self {
            id,
            platform,
            name: id.text(cl::CL_DEVICE_NAME)?,
            platform_name: platform.text(CL_PLATFORM_NAME)?,
            driver_version: id.text(cl::CL_DRIVER_VERSION)?,
            kind: kind(id.value(cl::CL_DEVICE_TYPE)?),
            extensions: words(&id.text(cl::CL_DEVICE_EXTENSIONS)?),
            address_bits: id.value(cl::CL_DEVICE_ADDRESS_BITS)?,
            compute_units: id.value::<u32>(cl::CL_DEVICE_MAX_COMPUTE_UNITS)?.max(1) as usize,
            clock_mhz: id.value(cl::CL_DEVICE_MAX_CLOCK_FREQUENCY)?,
            shares_host_memory: id.value::<u32>(cl::CL_DEVICE_HOST_UNIFIED_MEMORY)? != 0,
            global_memory: id.value(cl::CL_DEVICE_GLOBAL_MEM_SIZE)?,
            local_memory: id.value(cl::CL_DEVICE_LOCAL_MEM_SIZE)?,
            constant_memory: id.value(cl::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?,
            max_allocation: id.value(cl::CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            max_group_items: id.value(cl::CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
            max_group_size: std::array::from_fn(|i| group_size.get(i).copied().unwrap_or(1)),
        })
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn kind(bits: u64) -> DeviceKind {
    [
        (cl::CL_DEVICE_TYPE_GPU, DeviceKind::Gpu),
        (cl::CL_DEVICE_TYPE_CPU, DeviceKind::Cpu),
        (cl::CL_DEVICE_TYPE_ACCELERATOR, DeviceKind::Accelerator),
    ]
    .into_iter()
    .find_map(|(bit, kind)| (bits & bit != 0).then_some(kind))
    .unwrap_or(DeviceKind::Other)
}
