//! A kernel on one device.

use std::sync::{Arc, Mutex};

use opencl3::kernel::{
    CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_WORK_GROUP_SIZE,
};

use super::grid::Limits;
use super::hidden::Arguments;
use crate::device::{Device, DeviceKind};
use crate::error::Result;
use crate::program::{Built, EntryPoint, KernelDecl};
use crate::queue::Sites;

pub(super) struct Entry {
    pub(super) arguments: Mutex<Arguments>,
    pub(super) point: EntryPoint,
    /// The size of what each parameter points to, as the C sees it.
    pub(super) strides: Vec<usize>,
    /// `None` if the kernel cannot fault.
    pub(super) sites: Option<Arc<Sites>>,
    pub(super) limits: Limits,
    /// The bytes of the local variables that the kernel declares.
    pub(super) static_local: u64,
    _program: Arc<Built>,
}

impl Entry {
    pub(super) fn new(program: Arc<Built>, device: &Device, kernel: &KernelDecl) -> Result<Self> {
        let (handle, point) = program.kernel(device, kernel.name, kernel.params.len())?;
        let info = device.info();
        let required: [usize; 3] =
            handle.group_value(info.id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?;
        // A CPU runs a group as a loop, which pays the longer its rows are.
        let (good_items, good_width) = if info.kind == DeviceKind::Cpu {
            ((1, 1024), 1024)
        } else {
            ((32, 256), 32)
        };
        let limits = Limits {
            group_items: handle.group_value(info.id, CL_KERNEL_WORK_GROUP_SIZE)?,
            group_size: info.max_group_size,
            required: (!required.contains(&0)).then_some(required),
            max_index: if info.address_bits == 32 {
                u32::MAX as usize
            } else {
                usize::MAX
            },
            compute_units: info.compute_units,
            good_items,
            good_width,
            paddable: false,
        };
        Ok(Self {
            static_local: handle.group_value(info.id, CL_KERNEL_LOCAL_MEM_SIZE)?,
            arguments: Mutex::new(Arguments::new(handle, &point.hidden)),
            strides: kernel.params.iter().map(|param| param.ty.size).collect(),
            sites: None,
            point,
            limits,
            _program: program,
        })
    }
}
