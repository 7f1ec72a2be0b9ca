//! Building a source for one device.

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, CL_INVALID_KERNEL_NAME,
};

use super::source::{EntryPoint, Source};
use crate::device::Device;
use crate::driver::{ContextHandle, KernelHandle, ProgramHandle};
use crate::error::{Error, Result};

/// A program that the driver has built.
pub(crate) struct Built {
    name: String,
    handle: ProgramHandle,
    entry_points: Vec<(String, EntryPoint)>,
}

impl Built {
    pub(super) fn new(context: &ContextHandle, device: &Device, source: &Source) -> Result<Self> {
        if let Some((extension, user)) = source
            .needs
            .iter()
            .find(|(name, _)| !device.has_extension(name))
        {
            return Err(Error::Unsupported {
                device: device.name().to_owned(),
                feature: format!("{extension}, which {user} needs"),
            });
        }
        let id = device.info().id;
        let mut handle = ProgramHandle::from_source(context, &source.text)?;
        let log = match handle.build(id, &source.flags) {
            Ok(()) => {
                return Ok(Self {
                    name: source.name.clone(),
                    handle,
                    entry_points: source.entry_points.clone(),
                });
            }
            Err(Error::Driver {
                code: CL_BUILD_PROGRAM_FAILURE,
                ..
            }) => handle.log(id)?,
            Err(Error::Driver {
                code: CL_INVALID_BUILD_OPTIONS,
                ..
            }) => {
                format!(
                    "the driver refuses the flags `{}`\n{}",
                    source.flags,
                    handle.log(id)?
                )
            }
            Err(error) => return Err(error),
        };
        Err(failure(&source.name, device, log))
    }

    /// A new object for the kernel that Rust calls `name`, and declares with `params` parameters.
    pub(crate) fn kernel(
        &self,
        device: &Device,
        name: &str,
        params: usize,
    ) -> Result<(KernelHandle, EntryPoint)> {
        let missing = || {
            failure(
                &self.name,
                device,
                format!("it has no kernel named `{name}`"),
            )
        };
        let (_, point) = self
            .entry_points
            .iter()
            .find(|(own, _)| own == name)
            .ok_or_else(missing)?;
        let handle = self
            .handle
            .kernel(&point.symbol)
            .map_err(|error| match error {
                Error::Driver {
                    code: CL_INVALID_KERNEL_NAME,
                    ..
                } => missing(),
                other => other,
            })?;
        let declared = handle.argument_count()?.saturating_sub(point.hidden.len());
        if declared != params {
            let log =
                format!("kernel `{name}` has {declared} parameters in C, but {params} in Rust");
            return Err(failure(&self.name, device, log));
        }
        Ok((handle, point.clone()))
    }
}

fn failure(program: &str, device: &Device, log: String) -> Error {
    Error::Build {
        program: format!("`{program}`"),
        device: device.name().to_owned(),
        log,
    }
}
