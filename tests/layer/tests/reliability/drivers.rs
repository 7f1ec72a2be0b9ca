//! Drivers that behave as none at hand does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cl_layer::{Call, alone, calls, handles, in_child, intercept};
use cl_runtime::prelude::*;
use cl_runtime::{BufferOptions, Error, Pinned, Platform, Program, Sources};
use opencl3::device as info;
use opencl3::error_codes as codes;

use crate::support::{Add, fail_next, fails};

/// A context with an object of every kind, and with work under way.
fn busy() -> impl Send + 'static {
    let ctx = Context::new().unwrap();
    let (add, mut ones) = (
        Add::new(&ctx).unwrap(),
        Buffer::zeroed(&ctx, 1 << 16).unwrap(),
    );
    let pinned = Pinned::from_slice(&ctx, &vec![1; 1 << 16]).unwrap();
    let upload = ctx.transfer_queue().upload(&mut ones, pinned).unwrap();
    let mut sum = BufferOptions::new().svm().zeroed(&ctx, 1 << 16).unwrap();
    add.launch(ctx.queue(), 1 << 16, &ones, &mut sum).unwrap();
    // The first launch makes PoCL compile, on a thread that does not outlive the process's statics.
    ctx.queue().finish().unwrap();
    add.launch(ctx.queue(), 1 << 16, &ones, &mut sum).unwrap();
    let sampler = Sampler::new(&ctx, Interpolation::Nearest, Addressing::ClampToEdge).unwrap();
    (
        ctx.queue().download(&sum).unwrap(),
        upload,
        sampler,
        add,
        sum,
        ctx,
    )
}

#[test]
fn releases_that_all_fail_cause_no_panic() {
    alone(|| {
        let state = busy();
        intercept(|call| {
            call.name
                .starts_with("clRelease")
                .then(|| call.refuse(codes::CL_OUT_OF_RESOURCES))
        });
        calls();
        drop(state);
        let releases = calls()
            .into_keys()
            .filter(|name| name.starts_with("clRelease"));
        assert_eq!(releases.count(), 7, "there are seven kinds of object");
    });
}

#[test]
fn a_context_in_a_thread_local_is_released_and_one_in_a_static_ends_quietly() {
    static GLOBAL: Mutex<Option<Box<dyn Send>>> = Mutex::new(None);
    thread_local!(static LOCAL: Box<dyn Send> = Box::new(busy()));
    in_child(|| {
        std::thread::spawn(|| LOCAL.with(|_| assert!(handles().len() > 7)))
            .join()
            .unwrap();
        assert_eq!((handles(), cl_layer::complaints()), ([].into(), vec![]));
        *GLOBAL.lock().unwrap() = Some(Box::new(busy()));
        LOCAL.with(|_| ());
    });
}

#[test]
fn memory_that_runs_out_at_its_first_use_is_reported_by_whichever_call_meets_that() {
    alone(|| {
        let ctx = Context::new().unwrap();
        let (queue, add) = (ctx.queue(), Add::new(&ctx).unwrap());
        let ones = Buffer::from_slice(&ctx, &[1; 2]).unwrap();
        type Use<'a> = &'a dyn Fn(&mut Buffer<u32>) -> cl_runtime::Result<()>;
        let uses: [(_, Use<'_>); 6] = [
            ("clEnqueueFillBuffer", &|new| queue.read(new).map(drop)),
            ("clEnqueueNDRangeKernel", &|new| {
                add.launch(queue, 2, &ones, new)
            }),
            ("clEnqueueWriteBuffer", &|new| queue.write(new, &[5, 6])),
            ("clEnqueueCopyBuffer", &|new| queue.copy(&ones, new)),
            ("clEnqueueMapBuffer", &|new| queue.map(new, |_| ())),
            ("clFinish", &|_| queue.finish()),
        ];
        for (function, first_use) in uses {
            let mut new = Buffer::zeroed(&ctx, 2).unwrap();
            fail_next(function, codes::CL_MEM_OBJECT_ALLOCATION_FAILURE);
            let error = fails(first_use(&mut new), &[function, "drop buffers"]);
            assert!(matches!(error, Error::OutOfMemory { .. }));
            assert_eq!(queue.read(&new).unwrap(), [0; 2]);
        }
    });
}

/// From now on every command fails with `status` while it runs, and calls no callback.
fn fail_while_running(status: i32) {
    static ASKED: AtomicBool = AtomicBool::new(false);
    intercept(move |call| {
        if call.name == "clWaitForEvents" {
            // SAFETY: the arguments are the caller's own.
            unsafe { call.forward() };
            return Some(call.refuse(codes::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
        }
        // Once "running", so that a future has to be woken.
        let first = call.name == "clGetEventInfo" && !ASKED.swap(true, Relaxed);
        if call.name == "clGetEventInfo" {
            // SAFETY: the event is the caller's own.
            unsafe { Call::new("clWaitForEvents", &[1, (&raw const call[0]).addr()]).forward() };
        }
        let status = if first {
            opencl3::event::CL_RUNNING
        } else {
            status
        };
        call.answer(
            "clGetEventInfo",
            opencl3::event::CL_EVENT_COMMAND_EXECUTION_STATUS,
            &status.to_ne_bytes(),
        )
    });
}

#[test]
fn work_that_fails_while_it_runs_gives_its_own_error_to_every_kind_of_wait() {
    alone(|| {
        let ctx = Context::new().unwrap();
        let (queue, buffer) = (ctx.queue(), Buffer::<u32>::zeroed(&ctx, 2).unwrap());
        let downloads = [(); 3].map(|()| queue.download(&buffer).unwrap());
        let [awaited, waited, slept] = downloads;
        fail_while_running(codes::CL_MEM_OBJECT_ALLOCATION_FAILURE);
        for result in [
            pollster::block_on(awaited),
            waited.wait(),
            slept.wait_sleeping(),
            queue.read(&buffer),
        ] {
            assert!(matches!(
                fails(result, &["a queued command"]),
                Error::OutOfMemory { .. }
            ));
        }
    });
}

#[test]
fn a_future_needs_no_flush_of_the_users() {
    alone(|| {
        let ctx = Context::new().unwrap();
        let buffer = Buffer::from_slice(&ctx, &[1u8]).unwrap();
        // PoCL starts work by itself, so only the call shows it.
        calls();
        let (event, download) = (
            ctx.queue().event().unwrap(),
            ctx.queue().download(&buffer).unwrap(),
        );
        assert_eq!(calls()["clFlush"], 2);
        event.wait().and(download.wait()).unwrap();
    });
}

#[test]
fn a_mapped_image_is_read_and_written_with_the_pitch_that_the_map_gave() {
    const PITCH: [usize; 2] = [256, 1024];
    /// Stands for memory of the driver's: a whole image of `PITCH`.
    static WIDE: Mutex<[Uint4; 128]> = Mutex::new([Uint4::splat(0); 128]);
    fn transfer(name: &'static str, call: &Call) -> usize {
        let (origin, size) = ([0usize; 3], [3usize, 2, 2]);
        let (origin, size) = (origin.as_ptr().addr(), size.as_ptr().addr());
        let wide = WIDE.lock().unwrap().as_mut_ptr().addr();
        let arguments = [
            call[0], call[1], 1, origin, size, PITCH[0], PITCH[1], wide, 0, 0, 0,
        ];
        // SAFETY: the image has this size, and the memory has room for it.
        assert_eq!(unsafe { Call::new(name, &arguments).forward() } as i32, 0);
        wide
    }
    alone(|| {
        // SAFETY: the pointers are the caller's places for the pitches.
        intercept(|call| unsafe {
            let marker = |first| {
                Call::new(
                    "clEnqueueMarkerWithWaitList",
                    &[call[0], call[first], call[first + 1], call[first + 2]],
                )
                .forward()
            };
            match call.name {
                "clEnqueueMapImage" => {
                    (*(call[6] as *mut usize), *(call[7] as *mut usize)) = PITCH.into();
                    marker(8);
                    Some(transfer("clEnqueueReadImage", call))
                }
                "clEnqueueUnmapMemObject" => {
                    transfer("clEnqueueWriteImage", call);
                    Some(marker(3))
                }
                _ => None,
            }
        });
        let ctx = Context::new().unwrap();
        let pixels = |first| Vec::from_iter((first..first + 12).map(Uint4::splat));
        let mut image = Image3d::<Uint4>::from_slice(&ctx, [3, 2, 2], &pixels(1)).unwrap();
        let edited = ctx.queue().map_image_mut(&mut image, |rows| {
            assert_eq!(rows[1].as_ptr().addr() - rows[0].as_ptr().addr(), PITCH[0]);
            assert_eq!(rows.concat(), pixels(1));
            for (row, new) in rows.iter_mut().zip(pixels(21).chunks(3)) {
                row.copy_from_slice(new);
            }
        });
        edited.unwrap();
        assert_eq!(ctx.queue().read_image(&image).unwrap(), pixels(21));
    });
}

#[test]
fn a_plain_device_of_opencl_1_2_says_what_it_lacks() {
    alone(|| {
        intercept(|call| {
            let answer = |property, value| call.answer("clGetDeviceInfo", property, value);
            let is_newer = call.name == "clGetDeviceInfo"
                && call[1] as u32 > info::CL_DEVICE_PRINTF_BUFFER_SIZE;
            answer(info::CL_DEVICE_VERSION, b"OpenCL 1.2 plain\0")
                .or_else(|| answer(info::CL_DEVICE_EXTENSIONS, b"\0"))
                .or_else(|| answer(info::CL_DEVICE_IMAGE_SUPPORT, &[0; 4]))
                .or_else(|| is_newer.then(|| call.refuse(codes::CL_INVALID_VALUE)))
        });
        let ctx = Context::new().unwrap();
        let doubles = "kernel void halve(global double* x) { x[0] *= 0.5; }";
        for error in [
            fails(Image2d::<Float4>::zeroed(&ctx, [1, 1]), &["images"]),
            fails(
                BufferOptions::new().svm().zeroed::<u8>(&ctx, 1),
                &["shared virtual memory"],
            ),
            fails(
                Program::from_source(&ctx, doubles, &BuildOptions::new()),
                &["cl_khr_fp64"],
            ),
        ] {
            assert!(matches!(error, Error::Unsupported { .. }), "{error}");
        }
    });
}

#[test]
fn a_pixel_type_that_the_device_lacks_is_refused_with_those_that_it_has() {
    alone(|| {
        let ctx = Context::new().unwrap();
        intercept(|call| {
            let format = [opencl3::memory::CL_RG, opencl3::memory::CL_FLOAT];
            // SAFETY: each is null, or has room for one.
            (call.name == "clGetSupportedImageFormats").then(|| unsafe {
                if call[4] == 0 {
                    *(call[5] as *mut u32) = 1;
                } else {
                    *(call[4] as *mut [u32; 2]) = format;
                }
                0
            })
        });
        let error = fails(Image2d::<Uint4>::zeroed(&ctx, [1, 1]), &["Image2d<Uint4>"]);
        assert!(error.to_string().ends_with("it has are Float2"), "{error}");
    });
}

#[test]
fn a_broken_platform_does_not_hide_the_others() {
    const BROKEN: usize = 8;
    alone(|| {
        let (device, devices) = (Device::best().unwrap(), Device::all().unwrap());
        let platform = device.raw_platform().addr();
        // SAFETY: each is null, or has room for the two.
        intercept(move |call| unsafe {
            match call.name {
                "clGetPlatformIDs" if call[1] == 0 => *(call[2] as *mut u32) = 2,
                "clGetPlatformIDs" => *(call[1] as *mut [usize; 2]) = [BROKEN, platform],
                _ if call[0] == BROKEN => return Some(call.refuse(codes::CL_OUT_OF_HOST_MEMORY)),
                _ => return None,
            }
            Some(0)
        });
        assert_eq!(Platform::all().unwrap().len(), 1);
        assert!(devices.contains(Context::new().unwrap().device()));
    });
}

#[test]
fn a_kernel_may_allow_smaller_groups_than_its_device() {
    alone(|| {
        let limit = opencl3::kernel::CL_KERNEL_WORK_GROUP_SIZE;
        intercept(move |call| {
            if call.name == "clEnqueueNDRangeKernel" {
                // SAFETY: the runtime always gives a local size.
                assert!(unsafe { call.read::<usize>(5, 1) }[0] <= 3);
            }
            call.answer("clGetKernelWorkGroupInfo", limit, &3usize.to_ne_bytes())
        });
        let ctx = Context::new().unwrap();
        let (add, ones) = (
            Add::new(&ctx).unwrap(),
            Buffer::from_slice(&ctx, &[1; 256]).unwrap(),
        );
        let mut sum = Buffer::zeroed(&ctx, 256).unwrap();
        let too_wide = add.launch(ctx.queue(), NdRange::new(256).local(4), &ones, &mut sum);
        fails(
            too_wide,
            &["groups of 4 work-items", "this kernel allows 3"],
        );
        add.launch(ctx.queue(), 256, &ones, &mut sum).unwrap();
        assert_eq!(ctx.queue().read(&sum).unwrap(), [1; 256]);
    });
}

#[test]
fn a_kernel_that_the_driver_lists_and_cannot_make_is_not_called_missing() {
    alone(|| {
        let (ctx, source) = (
            Context::new().unwrap(),
            Sources::new().text("a.cl", "kernel void nothing() {}"),
        );
        // SAFETY: nothing is launched.
        let program = unsafe { Program::verbatim(&ctx, &source, &BuildOptions::new()).unwrap() };
        fails(program.kernel("other"), &["has no kernel `other`"]);
        fail_next("clCreateKernel", codes::CL_INVALID_KERNEL_NAME);
        fails(program.kernel("nothing"), &["failed in clCreateKernel"]);
    });
}

#[test]
fn a_whole_name_selects_its_device_though_an_earlier_one_contains_it() {
    const SECOND: usize = 8;
    alone(|| {
        let real = Device::best().unwrap().as_raw().addr();
        // SAFETY: each is null, or has room for the two.
        intercept(move |call| unsafe {
            let name: &[u8] = if call[0] == SECOND {
                b"Card\0"
            } else {
                b"Card Pro\0"
            };
            match call.name {
                "clGetDeviceIDs" if call[3] == 0 => *(call[4] as *mut u32) = 2,
                "clGetDeviceIDs" => *(call[3] as *mut [usize; 2]) = [real, SECOND],
                "clGetDeviceInfo" => {
                    call[0] = real;
                    return call.answer(call.name, info::CL_DEVICE_NAME, name);
                }
                _ => return None,
            }
            Some(0)
        });
        assert_eq!(Device::select("car").unwrap().name(), "Card Pro");
        assert_eq!(Device::select("card").unwrap().name(), "Card");
    });
}

#[test]
fn the_last_object_of_a_context_waits_only_where_the_driver_would_crash_at_exit() {
    alone(|| {
        let ctx = Context::new().unwrap();
        let is_pocl = ctx.device().platform_name() == "Portable Computing Language";
        let (add, queue) = (Add::new(&ctx).unwrap(), Queue::new(&ctx).unwrap());
        let [one, mut sum] = [(); 2].map(|()| Buffer::from_slice(&ctx, &[1]).unwrap());
        add.launch(&queue, 1, &one, &mut sum).unwrap();
        calls();
        drop((queue, one, sum, add));
        assert_eq!(calls().get("clWaitForEvents"), None);
        drop(ctx);
        assert_eq!(calls().contains_key("clWaitForEvents"), is_pocl);

        // Whoever has a queue's handle may be holding up the work of any queue.
        let lending = Context::new().unwrap();
        assert!(!lending.transfer_queue().as_raw().is_null());
        drop(lending);
        assert_eq!(calls().get("clWaitForEvents"), None);
    });
}
