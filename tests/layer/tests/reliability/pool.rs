//! The memory that a context keeps: dropped buffers, and pinned room for transfers and faults.

use cl_layer::{alone, calls, handles, imitate_separate_memory, in_child};
use cl_runtime::prelude::*;
use cl_runtime::{BufferOptions, Error, Pinned, Result};
use opencl3::error_codes::CL_MEM_OBJECT_ALLOCATION_FAILURE;

use crate::support::{Add, fail_next, fails};
use crate::sweep::sweep;

/// Enough elements for a buffer to be kept.
const POOLED: usize = 16 << 10;
/// Enough for an upload in three pieces, of which the last is short.
const STAGED: usize = (2 << 20) + 1;

fn with_kernel() -> (Add, Context) {
    let ctx = Context::new().unwrap();
    (Add::new(&ctx).unwrap(), ctx)
}

fn fill_pool(ctx: &Context) {
    drop(Buffer::<u32>::zeroed(ctx, 3 * POOLED).unwrap());
}

#[test]
fn each_call_of_reusing_a_busy_buffer_fails_in_turn() {
    // A buffer whose old work cannot be asked about is not reused.
    in_child(|| {
        sweep(&["clGetEventInfo"], with_kernel, |(add, ctx)| {
            let (queues, ones) = (
                [ctx.queue(), ctx.transfer_queue()],
                Buffer::from_slice(ctx, &[1; 2])?,
            );
            let mut sum = Buffer::zeroed(ctx, 2)?;
            for step in 0..3 {
                let mut reused = Buffer::zeroed(ctx, POOLED)?;
                add.launch(queues[step % 2], 2, &ones, &mut reused)?;
                add.launch(queues[1], 2, &reused, &mut sum)?;
            }
            assert_eq!(queues[0].read(&sum)?, [3; 2]);
            Ok(())
        });
    });
}

#[test]
fn each_call_of_a_staged_upload_fails_in_turn() {
    in_child(|| {
        imitate_separate_memory();
        let mut data = vec![0u32; STAGED];
        (data[0], data[STAGED / 2], data[STAGED - 1]) = (1, 2, 3);
        let check = |queue: &Queue, buffer: &Slice<u32>| -> Result<()> {
            assert!(queue.map(buffer, |seen| seen == data)?);
            Ok(())
        };
        sweep(
            &[],
            || Context::new().unwrap(),
            |ctx| {
                check(ctx.queue(), &Buffer::from_slice(ctx, &data)?)?;
                let mut buffer = Buffer::zeroed(ctx, STAGED)?;
                ctx.queue().write(&mut buffer, &data)?;
                check(ctx.queue(), &buffer)
            },
        );
    });
}

#[test]
fn a_large_upload_goes_in_pieces_which_are_kept_until_they_are_given_back() {
    alone(|| {
        imitate_separate_memory();
        let ctx = Context::new().unwrap();
        calls();
        drop(Buffer::from_slice(&ctx, &vec![1u32; STAGED]).unwrap());
        assert_eq!(calls()["clEnqueueWriteBuffer"], 3);
        assert_eq!(
            handles()["mapping"] * (4 << 20),
            ctx.release_unused_memory()
        );
        assert_eq!(handles().get("clCreateBuffer"), None);
    });
}

#[test]
fn small_and_large_reads_go_through_pinned_memory_or_do_without() {
    alone(|| {
        imitate_separate_memory();
        let ctx = Context::new().unwrap();
        let data: Vec<u32> = (0..).take(STAGED + 1).collect();
        let buffer = Buffer::from_slice(&ctx, &data).unwrap();
        for (len, pieces, is_pinned) in
            [(POOLED, 1, true), (POOLED + 1, 1, false), (STAGED, 3, true)]
        {
            let read = || ctx.queue().read(&buffer.view(1..=len).unwrap()).unwrap();
            ctx.release_unused_memory();
            calls();
            assert!(read() == data[1..=len]);
            assert_eq!(calls()["clEnqueueReadBuffer"], pieces);
            assert_eq!(ctx.release_unused_memory() > 0, is_pinned);

            fail_next("clEnqueueMapBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE);
            assert!(read() == data[1..=len]);
            assert_eq!(cl_layer::stop_failing(), is_pinned);
        }

        let (add, mut sum) = (Add::new(&ctx).unwrap(), buffer);
        let one = Buffer::from_slice(&ctx, &[0]).unwrap();
        add.launch(ctx.queue(), 2, &one, &mut sum).unwrap();
        fails(ctx.queue().read(&sum).map(drop), &["[1]`, length 1"]);
        assert!(ctx.queue().read(&sum).unwrap() == data);
    });
}

#[test]
fn the_pool_gives_way_to_whichever_call_runs_out_of_memory() {
    alone(|| {
        let (add, ctx) = with_kernel();
        let (queue, ones) = (ctx.queue(), Buffer::from_slice(&ctx, &[1; 2]).unwrap());
        let new = || Buffer::<u32>::zeroed(&ctx, 2);
        let launch = || add.launch(queue, 2, &ones, &mut new()?);
        type Need<'a> = &'a dyn Fn() -> Result<()>;
        let needs: [(_, _, Need<'_>); 12] = [
            ("clCreateBuffer", 0, &|| {
                Buffer::<u32>::zeroed(&ctx, POOLED + 1).map(drop)
            }),
            ("clCreateBuffer", 0, &|| {
                Buffer::from_slice(&ctx, &[1]).map(drop)
            }),
            ("clCreateBuffer", 0, &|| {
                Pinned::<u8>::zeroed(&ctx, 1).map(drop)
            }),
            ("clEnqueueMapBuffer", 0, &|| {
                Pinned::<u8>::zeroed(&ctx, 1).map(drop)
            }),
            ("clSVMAlloc", 0, &|| {
                BufferOptions::new().svm().zeroed::<u8>(&ctx, 1).map(drop)
            }),
            ("clCreateImage", 0, &|| {
                Image1d::<Float4>::zeroed(&ctx, 1).map(drop)
            }),
            // The second is for the launch's faults.
            ("clCreateBuffer", 1, &launch),
            ("clEnqueueFillBuffer", 0, &launch),
            ("clEnqueueNDRangeKernel", 0, &launch),
            ("clEnqueueWriteBuffer", 0, &|| {
                queue.upload(&mut new()?, vec![1, 2])?.wait().map(drop)
            }),
            ("clEnqueueCopyBuffer", 0, &|| queue.copy(&ones, &mut new()?)),
            ("clEnqueueMapBuffer", 0, &|| queue.map(&ones, |_| ())),
        ];
        for (name, after, need) in needs {
            let status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
            let failure = cl_layer::Failure {
                name,
                after,
                status,
                for_good: false,
            };
            ctx.release_unused_memory();
            cl_layer::fail(failure);
            let error = fails(need().map(|()| name), &[name]);
            assert!(matches!(error, Error::OutOfMemory { .. }));

            fill_pool(&ctx);
            cl_layer::fail(failure);
            need().unwrap();
            assert!(cl_layer::stop_failing());
            assert!(
                ctx.release_unused_memory() < 3 * POOLED * 4,
                "{name} left the pool full"
            );
        }
    });
}

#[test]
fn buffers_that_are_dropped_after_a_wait_ran_out_of_memory_go_to_the_driver() {
    alone(|| {
        let ctx = Context::new().unwrap();
        fail_next("clFinish", CL_MEM_OBJECT_ALLOCATION_FAILURE);
        let large = Buffer::<u32>::zeroed(&ctx, 2 * POOLED).unwrap();
        fails(ctx.queue().finish(), &["drop buffers"]);
        drop(large);
        let smaller = Buffer::<u32>::zeroed(&ctx, POOLED).unwrap();
        assert_eq!(handles()["clCreateBuffer"], 1);

        // The shortage is over.
        drop(smaller);
        let _small = Buffer::<u32>::zeroed(&ctx, 1).unwrap();
        assert_eq!(ctx.release_unused_memory(), 4 * POOLED);
    });
}

#[test]
fn fault_records_are_read_into_pinned_memory_and_without_it() {
    alone(|| {
        imitate_separate_memory();
        for can_pin in [true, false] {
            let (add, ctx) = with_kernel();
            let ones = Buffer::from_slice(&ctx, &[1; 2]).unwrap();
            let mut sum = Buffer::zeroed(&ctx, 2).unwrap();
            if !can_pin {
                fail_next("clEnqueueMapBuffer", CL_MEM_OBJECT_ALLOCATION_FAILURE);
            }
            calls();
            for round in 1..4 {
                add.launch(ctx.queue(), 3, &ones, &mut sum).unwrap();
                fails(ctx.queue().read(&sum), &["[2]`, length 2"]);
                add.launch(ctx.queue(), 2, &ones, &mut sum).unwrap();
                assert_eq!(ctx.queue().read(&sum).unwrap(), [2 * round; 2]);
            }
            // Once for the records, and once for small reads.
            assert_eq!(calls()["clEnqueueMapBuffer"], 2);
        }
    });
}
