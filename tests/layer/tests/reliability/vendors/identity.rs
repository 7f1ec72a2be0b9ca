//! A device's UUID and PCI address, as each vendor tells them.

use cl_layer::{alone, in_child};
use cl_runtime::PciAddress;
use cl_runtime::prelude::*;
use opencl3::device as info;

use super::Driver;
use crate::support::fails;
use crate::sweep::{Kept, sweep};

fn with(extensions: &str) -> Driver {
    Driver::default().text(info::CL_DEVICE_EXTENSIONS, extensions)
}

fn device(driver: Driver) -> Device {
    driver.imitate();
    Device::best().unwrap()
}

#[test]
fn the_standard_extensions_identify_and_select_a_device() {
    const UUID: [u8; 16] = 0x03f0_c1d2_0a0b_4c5d_8e9f_0011_2233_aabb_u128.to_be_bytes();
    alone(|| {
        let device = device(
            with("cl_khr_device_uuid cl_khr_pci_bus_info")
                .value(info::CL_DEVICE_UUID_KHR, &UUID)
                .value(info::CL_DEVICE_PCI_BUS_INFO_KHR, &[1u32, 0xa5, 0x1f, 2]),
        );
        assert_eq!(
            (device.uuid(), device.compute_capability()),
            (Some(UUID), None)
        );
        let (uuid, address) = ("03f0c1d2-0a0b-4c5d-8e9f-00112233aabb", "0001:a5:1f.2");
        let report = format!("{device:#}");
        assert!(
            report.contains(uuid) && report.contains(address),
            "{report}"
        );

        let as_nvidia_smi = [
            "GPU-03f0c1d2-0a0b-4c5d-8e9f-00112233aabb",
            "00000001:A5:1F.2",
        ];
        let others = [uuid, &uuid.replace('-', ""), address, "a5:1f.2"];
        for selector in as_nvidia_smi.iter().chain(&others) {
            assert_eq!(Device::select(selector).unwrap().uuid(), Some(UUID));
        }
        for selector in [&uuid[..8], "0000:a5:1f.2", "a5:1f.3", "1f.2", "a5:1f:2"] {
            fails(Device::select(selector), &["no device matches"]);
        }
    });
}

#[test]
fn nvidia_and_amd_have_questions_of_their_own() {
    let at = |bus, device, function| {
        Some(PciAddress {
            domain: 0,
            bus,
            device,
            function,
        })
    };
    alone(|| {
        let nvidia = device(
            with("cl_nv_device_attribute_query")
                .value(info::CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &[8u32])
                .value(info::CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, &[6u32])
                .value(info::CL_DEVICE_PCI_BUS_ID_NV, &[0x65u32])
                .value(info::CL_DEVICE_PCI_SLOT_ID_NV, &[3u32 << 3 | 1])
                .value(0x400A, &[0u32]),
        );
        assert_eq!(nvidia.compute_capability(), Some((8, 6)));
        assert_eq!(
            (nvidia.pci_address(), nvidia.uuid()),
            (at(0x65, 3, 1), None)
        );

        let topology = [1, 0, 0, 0, 0, u32::from_ne_bytes([0, 0xc3, 4, 1])];
        let amd =
            with("cl_amd_device_attribute_query").value(info::CL_DEVICE_TOPOLOGY_AMD, &topology);
        assert_eq!(device(amd).pci_address(), at(0xc3, 4, 1));
    });
}

#[test]
fn a_driver_that_lists_the_extensions_and_fails_their_questions_keeps_its_device() {
    alone(|| {
        with("cl_khr_device_uuid cl_khr_pci_bus_info cl_nv_device_attribute_query").imitate_with(
            |call| {
                let asks = call.name == "clGetDeviceInfo";
                let property = asks.then(|| call[1] as u32)?;
                (property == info::CL_DEVICE_UUID_KHR || property >= 0x4000)
                    .then(|| call.refuse(-30))
            },
        );
        let device = Device::best().unwrap();
        assert_eq!((device.uuid(), device.pci_address()), (None, None));
    });
}

#[test]
fn only_a_question_about_identity_may_fail_in_silence() {
    in_child(|| {
        with("cl_khr_device_uuid cl_khr_pci_bus_info cl_nv_device_attribute_query")
            .value(info::CL_DEVICE_UUID_KHR, &[7u8; 16])
            .value(info::CL_DEVICE_PCI_BUS_INFO_KHR, &[1u32, 0xa5, 0x1f, 2])
            .value(info::CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &[9u32])
            .value(info::CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, &[0u32])
            .imitate();
        let adopt = |(theirs, kept): &(Context, Kept)| {
            // SAFETY: the context is alive.
            kept.context(unsafe { Context::from_raw(theirs.as_raw()) }?);
            Ok(())
        };
        sweep(&[], || (Context::new().unwrap(), Kept::default()), adopt);
    });
}
