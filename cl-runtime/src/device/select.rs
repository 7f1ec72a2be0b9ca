//! Finding the devices, and choosing one.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use cl3::platform::CL_PLATFORM_NAME;
use opencl3::device::CL_DEVICE_AVAILABLE;

use super::{Device, DeviceInfo, DeviceKind};
use crate::driver::PlatformId;
use crate::error::{Error, Result};
use crate::sync::lock;

const OVERRIDE: &str = "CL_DEVICE";

impl Device {
    /// Every available device of every platform, in the drivers' order. Never empty.
    ///
    /// # Errors
    /// [`Error::NoLibrary`], [`Error::NoPlatform`] or [`Error::NoDevice`], with what to install.
    pub fn all() -> Result<Vec<Self>> {
        // Drivers start up in the first listing, and some do not expect two threads there.
        static LISTING: Mutex<()> = Mutex::new(());
        let _alone = lock(&LISTING);

        let platforms = PlatformId::all()?;
        if platforms.is_empty() {
            return Err(Error::NoPlatform);
        }
        let (mut devices, mut failure) = (Vec::new(), None);
        for &platform in &platforms {
            // One broken driver must not hide the devices of the others.
            match devices_of(platform) {
                Ok(found) => devices.extend(found),
                Err(error) => failure = Some(error),
            }
        }
        if !devices.is_empty() {
            return Ok(devices);
        }
        let names = platforms
            .iter()
            .map(|platform| platform.text(CL_PLATFORM_NAME));
        Err(failure.unwrap_or(Error::NoDevice {
            platforms: names.collect::<Result<_>>()?,
        }))
    }

    /// The device that `CL_DEVICE` [selects](Self::select) if it is set, and otherwise the best:
    /// a GPU before anything else, one with its own memory first, then the most compute power.
    pub fn best() -> Result<Self> {
        let selector = std::env::var_os(OVERRIDE).unwrap_or_default();
        let selector = selector.to_string_lossy();
        choose(&selector, || format!("{OVERRIDE}={selector}"))
    }

    /// The best device that `selector` matches, whatever its case.
    ///
    /// It is an index into [`Device::all`], one of `gpu`, `cpu` and `accelerator`, or a part of the
    /// device's or its platform's name.
    pub fn select(selector: &str) -> Result<Self> {
        choose(selector, || format!("`{selector}`"))
    }

    fn matches(&self, selector: &str) -> bool {
        match selector {
            "gpu" => self.kind() == DeviceKind::Gpu,
            "cpu" => self.kind() == DeviceKind::Cpu,
            "accelerator" => self.kind() == DeviceKind::Accelerator,
            "pocl" if self.platform_name() == "Portable Computing Language" => true,
            _ => [self.name(), self.platform_name()]
                .iter()
                .any(|name| name.to_lowercase().contains(selector)),
        }
    }

    fn rank(&self) -> impl Ord + use<> {
        let info = self.info();
        let kind = match info.kind {
            DeviceKind::Gpu => 3,
            DeviceKind::Accelerator => 2,
            DeviceKind::Cpu => 1,
            DeviceKind::Other => 0,
        };
        (
            kind,
            !info.shares_host_memory,
            info.compute_units as u64 * u64::from(info.clock_mhz),
        )
    }
}

fn devices_of(platform: PlatformId) -> Result<Vec<Device>> {
    let mut devices = Vec::new();
    for id in platform.devices()? {
        if id.value::<u32>(CL_DEVICE_AVAILABLE)? != 0 {
            devices.push(Device(Arc::new(DeviceInfo::ask(platform, id)?)));
        }
    }
    Ok(devices)
}

fn choose(selector: &str, wanted: impl FnOnce() -> String) -> Result<Device> {
    let devices = Device::all()?;
    let selector = selector.trim().to_lowercase();
    let chosen = match selector.parse::<usize>() {
        // A longer number is a model's name, as in "4090".
        Ok(index) if selector.len() <= 2 => devices.get(index),
        _ => devices
            .iter()
            .filter(|device| device.matches(&selector))
            .min_by_key(|device| Reverse(device.rank())),
    };
    chosen.cloned().ok_or_else(|| Error::NoSuchDevice {
        wanted: wanted(),
        available: devices
            .iter()
            .enumerate()
            .map(|(i, device)| format!("{i}: {device}"))
            .collect(),
    })
}
