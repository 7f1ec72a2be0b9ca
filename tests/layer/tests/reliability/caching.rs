//! When the disk cache is used, by what the driver is asked for.

use cl_layer::{alone, calls, intercept};
use cl_runtime::DiskCache;
use cl_runtime::prelude::*;
use cl3::platform::CL_PLATFORM_VERSION;
use opencl3::device as info;
use opencl3::error_codes as codes;
use opencl3::program::CL_PROGRAM_BINARIES;
use tempfile::TempDir;

use crate::support::{Add, fail_next};

/// Builds and runs a kernel in a new context, and says how often it was loaded and how often compiled.
fn loads_and_compiles(folder: &TempDir) -> [u64; 2] {
    with_options(folder, &BuildOptions::new())
}

fn with_options(folder: &TempDir, options: &BuildOptions) -> [u64; 2] {
    let ctx = Context::new().unwrap();
    ctx.set_disk_cache(DiskCache::at(folder.path()));
    calls();
    let (two, mut sum) = (
        Buffer::from_slice(&ctx, &[2]).unwrap(),
        Buffer::zeroed(&ctx, 1).unwrap(),
    );
    Add::with_options(&ctx, options)
        .unwrap()
        .launch(ctx.queue(), 1, &two, &mut sum)
        .unwrap();
    assert_eq!(ctx.queue().read(&sum).unwrap(), [2]);
    let calls = calls();
    ["clCreateProgramWithBinary", "clCreateProgramWithSource"]
        .map(|name| calls.get(name).map_or(0, |&count| count))
}

#[test]
fn a_cached_binary_is_not_used_with_other_options_or_after_a_driver_upgrade() {
    alone(|| {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(loads_and_compiles(&folder), [0, 1]);
        assert_eq!(loads_and_compiles(&folder), [1, 0]);
        for options in [
            BuildOptions::new().define("A", 1),
            BuildOptions::new().flag("-cl-mad-enable"),
        ] {
            assert_eq!(with_options(&folder, &options), [0, 1]);
        }
        for (function, property) in [
            ("clGetDeviceInfo", info::CL_DRIVER_VERSION),
            ("clGetDeviceInfo", info::CL_DEVICE_VERSION),
            ("clGetPlatformInfo", CL_PLATFORM_VERSION),
        ] {
            intercept(move |call| call.answer(function, property, b"OpenCL 3.0 upgraded\0"));
            assert_eq!(loads_and_compiles(&folder), [0, 1]);
            assert_eq!(loads_and_compiles(&folder), [1, 0]);
        }
    });
}

#[test]
fn a_cached_binary_that_the_driver_refuses_is_built_again_and_replaced() {
    use std::os::unix::fs::MetadataExt;
    alone(|| {
        let folder = tempfile::tempdir().unwrap();
        let files = || {
            let entries = std::fs::read_dir(folder.path()).unwrap();
            Vec::from_iter(entries.map(|entry| entry.unwrap().metadata().unwrap().ino()))
        };
        loads_and_compiles(&folder);
        for (function, status) in [
            ("clCreateProgramWithBinary", codes::CL_INVALID_BINARY),
            ("clBuildProgram", codes::CL_BUILD_PROGRAM_FAILURE),
        ] {
            let before = files();
            fail_next(function, status);
            assert_eq!(loads_and_compiles(&folder), [1, 1]);
            assert!(files().len() == 1 && files() != before);
            assert_eq!(loads_and_compiles(&folder), [1, 0]);
        }
    });
}

/// Makes writes past this size fail, as they do on a full disk.
fn limit_files(bytes: libc::rlim_t) {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the calls take one `rlimit`, and ignoring a signal runs no code.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        libc::getrlimit(libc::RLIMIT_FSIZE, &raw mut limit);
        limit.rlim_cur = bytes.min(limit.rlim_max);
        assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &raw const limit), 0);
    }
}

#[test]
fn a_disk_that_fills_in_the_middle_of_a_file_fails_no_build_and_keeps_no_part() {
    alone(|| {
        let folder = tempfile::tempdir().unwrap();
        // Only between two calls, because the driver writes files of its own.
        intercept(|call| {
            limit_files(libc::RLIM_INFINITY);
            (call.name == "clGetProgramInfo" && call[1] as u32 == CL_PROGRAM_BINARIES).then(|| {
                // SAFETY: the arguments are the caller's own.
                let status = unsafe { call.forward() };
                limit_files(100);
                status
            })
        });
        assert_eq!(loads_and_compiles(&folder), [0, 1]);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    });
}

/// Permissions do not bind root, so it does its file work as `nobody`. For other users it does nothing.
fn heed_permissions(heeds: bool) {
    const NOBODY: libc::uid_t = 65534;
    // SAFETY: the calls change only who this thread opens files as.
    unsafe { libc::setfsuid(if heeds { NOBODY } else { libc::geteuid() }) };
}

#[test]
fn a_read_only_folder_serves_what_it_has_and_fails_no_build() {
    use std::os::unix::fs::PermissionsExt;
    alone(|| {
        let folder = tempfile::tempdir().unwrap();
        let files = || {
            Vec::from_iter(
                folder
                    .path()
                    .read_dir()
                    .unwrap()
                    .map(|it| it.unwrap().path()),
            )
        };
        let permit = |path: &std::path::Path, mode| {
            std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
        };
        assert_eq!(loads_and_compiles(&folder), [0, 1]);
        let filled = files();
        permit(&filled[0], 0o444);
        permit(folder.path(), 0o555);
        // Only between two calls, because the driver writes files of its own.
        intercept(|call| {
            heed_permissions(false);
            // SAFETY: the arguments are the caller's own.
            let result = unsafe { call.forward() };
            heed_permissions(true);
            Some(result)
        });
        assert_eq!(loads_and_compiles(&folder), [1, 0]);
        for _ in 0..2 {
            assert_eq!(
                with_options(&folder, &BuildOptions::new().define("A", 1)),
                [0, 1]
            );
        }
        heed_permissions(false);
        permit(folder.path(), 0o700);
        assert_eq!(files(), filled);
    });
}
