//! Each call of each kind of work, failed in turn.

use cl_layer::in_child;
use cl_runtime::prelude::*;
use cl_runtime::{BufferOptions, DiskCache, Pinned, Platform, Profiler, Program, Rect, Result};

use crate::support::{Add, faults};
use crate::sweep::{Kept, sweep};

/// A status that cannot be had counts as "still running", and is asked for again later.
const STATUS: &str = "clGetEventInfo";

#[cl_kernel]
fn mirror(from: &Image2d<Float4>, sampler: &Sampler, to: &mut Image2d<Float4>) {
    cl! {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(to, at.yx, read_imagef(from, sampler, at));
    }
}

fn context() -> Context {
    Context::new().unwrap()
}

fn with_context(absorbed: &[&str], work: impl Fn(&Context) -> Result<()>) {
    in_child(|| sweep(absorbed, context, work));
}

fn with_kernel(absorbed: &[&str], work: impl Fn(&Context, &Add) -> Result<()>) {
    let prepare = || {
        let ctx = context();
        (Add::new(&ctx).unwrap(), ctx)
    };
    in_child(|| sweep(absorbed, prepare, |(add, ctx)| work(ctx, add)));
}

#[test]
fn listing_devices_and_making_contexts() {
    in_child(|| {
        // Where there are several platforms, one that fails is left out.
        let device = Device::best().unwrap();
        let platform = device.raw_platform().addr();
        cl_layer::intercept(move |call| {
            (call.name == "clGetPlatformIDs").then(|| {
                // SAFETY: each is null, or has room for one.
                unsafe {
                    if let Some(id) = (call[1] as *mut usize).as_mut() {
                        *id = platform;
                    }
                    if let Some(count) = (call[2] as *mut u32).as_mut() {
                        *count = 1;
                    }
                }
                0
            })
        });
        sweep(&[], Kept::default, |kept| {
            let ctx = kept.context(Context::from_devices(Platform::all()?[0].devices())?);
            kept.queue(Queue::new(&ctx)?).finish()
        });
    });
}

const SOURCE: &str = "kernel void one(global int* out) { out[0] = 1; }";

fn build_and_run(ctx: &Context) -> Result<()> {
    let build = || Program::from_source(ctx, SOURCE, &BuildOptions::new());
    let (kernel, mut out) = (build()?.kernel("one")?, Buffer::<i32>::zeroed(ctx, 1)?);
    assert_eq!(build()?.kernel_names()?, ["one"]);
    kernel.launch(ctx.queue(), 1, (&mut out,))?;
    assert_eq!(ctx.queue().read(&out)?, [1]);
    Ok(())
}

#[test]
fn building_a_program_and_caching_it() {
    in_child(|| {
        let folder = tempfile::tempdir().unwrap();
        let prepare = || {
            let (ctx, cache) = (context(), DiskCache::at(folder.path()));
            cache.clear().unwrap();
            ctx.set_disk_cache(cache);
            ctx
        };
        // Without its binary, a program is only not cached.
        sweep(&["clGetProgramInfo"], prepare, build_and_run);
    });
}

#[test]
fn loading_a_cached_program() {
    in_child(|| {
        let folder = tempfile::tempdir().unwrap();
        let prepare = || {
            let ctx = context();
            ctx.set_disk_cache(DiskCache::at(folder.path()));
            ctx
        };
        // It is built from source instead.
        sweep(
            &["clCreateProgramWithBinary", "clBuildProgram"],
            prepare,
            build_and_run,
        );
    });
}

#[test]
fn launches_on_two_queues() {
    with_kernel(&[], |ctx, add| {
        let (queue, other) = (ctx.queue(), ctx.transfer_queue());
        let (ones, mut sum) = (Buffer::from_slice(ctx, &[1; 4])?, Buffer::zeroed(ctx, 4)?);
        add.launch(queue, 4, &ones, &mut sum)?;
        add.launch(other, 2, &ones, &mut sum.view_mut(2..)?)?;
        let mut total = Buffer::zeroed(ctx, 4)?;
        add.launch(queue, 4, &sum, &mut total)?;
        assert_eq!(other.read(&total)?, [1, 1, 2, 2]);
        queue.finish()
    });
}

#[test]
fn launches_that_fault() {
    let work = |(add, ctx, kept): &(Add, Context, Kept)| {
        // Of its own, so that no fault of a run that was cut short is left on it.
        let queue = kept.queue(Queue::new(ctx)?);
        let (short, mut out) = (Buffer::from_slice(ctx, &[1])?, Buffer::zeroed(ctx, 2)?);
        add.launch(&queue, 2, &short, &mut out)?;
        faults(ctx.transfer_queue().read(&out))?;
        assert_eq!(queue.read(&out)?[0], 1);
        add.launch(&queue, 2, &short, &mut out)?;
        faults(queue.download(&out)?.wait())?;
        add.launch(&queue, 2, &short, &mut out)?;
        faults(queue.finish())
    };
    let prepare = || {
        let ctx = context();
        (Add::new(&ctx).unwrap(), ctx, Kept::default())
    };
    in_child(|| sweep(&[], prepare, work));
}

#[test]
fn a_fault_outlasts_a_wait_that_failed() {
    in_child(|| {
        let prepare = || {
            let ctx = context();
            let (short, mut out) = (
                Buffer::zeroed(&ctx, 1).unwrap(),
                Buffer::zeroed(&ctx, 2).unwrap(),
            );
            Add::new(&ctx)
                .unwrap()
                .launch(ctx.queue(), 2, &short, &mut out)
                .unwrap();
            (ctx, out)
        };
        sweep(&[], prepare, |(ctx, out)| {
            faults(ctx.transfer_queue().read(out))
        });
    });
}

#[test]
fn blocking_transfers() {
    with_context(&[], |ctx| {
        let queue = ctx.queue();
        let (mut a, mut b) = (Buffer::<u32>::zeroed(ctx, 6)?, Buffer::zeroed(ctx, 6)?);
        // On the heap, where the layer sees them freed.
        let (numbers, mut back) = (Vec::from_iter(1..=6), Vec::from([0; 6]));
        queue.fill(&mut b.cast_mut::<[u32; 3]>()?, [7, 8, 9])?;
        queue.write(&mut a, &numbers)?;
        queue.fill(&mut a.view_mut(..1)?, 0)?;
        queue.copy(&a.view(..2)?, &mut b.view_mut(..2)?)?;
        assert_eq!(ctx.transfer_queue().read(&b)?, [0, 2, 9, 7, 8, 9]);

        let (column, packed) = (Rect::new([1, 2]).row_pitch(3), Rect::new([1, 2]));
        queue.write_rect(&mut a, column, &numbers, packed)?;
        queue.copy_rect(&a, column, &mut b, column.at([1, 0]))?;
        queue.read_rect(&b, column.at([1, 0]), &mut back, packed)?;
        assert_eq!(back[..2], [1, 2]);
        queue.read_into(&a, &mut back)
    });
}

#[test]
fn maps() {
    with_context(&[], |ctx| {
        let mut buffer = BufferOptions::new().pinned().zeroed::<u32>(ctx, 3)?;
        ctx.queue().map_mut(&mut buffer, |data| data[1] = 5)?;
        assert_eq!(
            ctx.transfer_queue().map(&buffer, <[u32]>::to_vec)?,
            [0, 5, 0]
        );
        Ok(())
    });
}

#[test]
fn host_memory_in_place() {
    #[repr(align(128))]
    struct Aligned([u32; 2]);
    // The last wait, for the unmap, has `clFinish` to fall back on.
    with_kernel(
        &["clEnqueueMarkerWithWaitList", "clWaitForEvents"],
        |ctx, add| {
            let (mut data, ones) = (Box::new(Aligned([4, 5])), Buffer::from_slice(ctx, &[1; 2])?);
            ctx.queue()
                .in_place(&mut data.0, |data| add.launch(ctx.queue(), 2, &ones, data))?;
            assert_eq!(data.0, [5, 6]);
            Ok(())
        },
    );
}

#[test]
fn shared_virtual_memory() {
    // The wait in its `drop` has `clFinish` to fall back on.
    with_kernel(
        &["clEnqueueMarkerWithWaitList", "clWaitForEvents"],
        |ctx, add| {
            let shared = BufferOptions::new().svm().copy_of(ctx, &[1, 2])?;
            let mut sum = Buffer::zeroed(ctx, 2)?;
            add.launch(ctx.queue(), 2, &shared, &mut sum)?;
            drop(shared);
            assert_eq!(ctx.queue().read(&sum)?, [1, 2]);
            Ok(())
        },
    );
}

#[test]
fn pinned_memory() {
    // Its `drop` unmaps and flushes.
    with_context(&["clEnqueueUnmapMemObject", "clFlush", STATUS], |ctx| {
        let mut buffer = Buffer::zeroed(ctx, 2)?;
        let upload = ctx
            .transfer_queue()
            .upload(&mut buffer, Pinned::from_slice(ctx, &[1u32, 2])?)?;
        let download = ctx
            .queue()
            .download_into(&buffer, Pinned::zeroed(ctx, 2)?)?;
        assert_eq!(*download.wait()?, *upload.wait()?);
        Ok(())
    });
}

#[test]
fn events_and_futures() {
    with_context(&[STATUS], |ctx| {
        let (queue, other) = (ctx.queue(), ctx.transfer_queue());
        let mut buffer = Buffer::<u32>::zeroed(ctx, 2)?;
        drop(other.upload(&mut buffer, vec![3, 4])?);
        drop(queue.download(&buffer)?);
        assert_eq!(pollster::block_on(queue.download(&buffer)?)?, [3, 4]);
        let event = queue.event()?;
        other.after(&event)?;
        other.event()?.wait_sleeping()?;
        event.wait()?;
        queue.flush()
    });
}

#[test]
fn images() {
    let work = |(mirror, ctx): &(Mirror, Context)| {
        let (queue, pixels) = (
            ctx.queue(),
            Vec::from([1.0, 2.0, 3.0, 4.0].map(Float4::splat)),
        );
        let sampler = Sampler::new(ctx, Interpolation::Nearest, Addressing::ClampToEdge)?;
        let mut a = Image2d::from_slice(ctx, [2, 2], &pixels)?;
        let (mut b, mut buffer) = (Image2d::zeroed(ctx, [2, 2])?, Buffer::zeroed(ctx, 4)?);
        mirror.launch(queue, [2, 2], &a, &sampler, &mut b)?;
        queue.copy_from_image(&b, &mut buffer)?;
        queue.fill_image(&mut b, [9.0; 4])?;
        ctx.transfer_queue().copy_to_image(&buffer, &mut a)?;
        queue.copy_image(&a, &mut b)?;
        assert_eq!(queue.read_image(&b)?[1], pixels[2]);
        queue.write_image(&mut a, &pixels)?;
        queue.map_image_mut(&mut a, |rows| rows[0][0] = rows[1][1])?;
        let changed = queue.download_image(&a)?.wait()?;
        assert_eq!(queue.upload_image(&mut b, changed)?.wait()?[0], pixels[3]);
        Ok(())
    };
    let prepare = || {
        let ctx = context();
        (Mirror::new(&ctx).unwrap(), ctx)
    };
    in_child(|| sweep(&[], prepare, work));
}

#[test]
fn profiling() {
    with_kernel(&[], |ctx, add| {
        let (queue, ones) = (ctx.queue(), Buffer::from_slice(ctx, &[1; 2])?);
        let (profiler, mut sum) = (Profiler::start(ctx), Buffer::from_slice(ctx, &[0; 2])?);
        queue.time(|| add.launch(queue, 2, &ones, &mut sum))?;
        ctx.transfer_queue().fill(&mut sum, 0)?;
        assert_eq!(profiler.finish()?.spans().len(), 2);
        Ok(())
    });
}

#[test]
fn raw_handles() {
    // SAFETY: each object is alive, and idle or on the queue that goes on to use it.
    let work = |(theirs, kept): &(Context, Kept)| unsafe {
        let ours = kept.context(Context::from_raw(theirs.as_raw())?);
        let queue = Queue::from_raw(&ours, theirs.queue().as_raw())?;
        let mut buffer = Buffer::from_slice(theirs, &[7u32])?;
        let image = Image1d::<Float4>::zeroed(theirs, 3)?;
        let buffer = theirs
            .queue()
            .lend_mut(&mut buffer, |raw| Buffer::<u32>::from_raw(&ours, raw.mem))??;
        let image = theirs
            .queue()
            .lend_image(&image, |raw| Image1d::<Float4>::from_raw(&ours, raw))??;
        let event = theirs.queue().event()?;
        queue.after_raw(event.as_raw())?;
        assert_eq!((queue.read(&buffer)?, image.len()), (vec![7], 3));
        Ok(())
    };
    in_child(|| sweep(&[STATUS], || (context(), Kept::default()), work));
}
