//! The layer finds the mistakes that the other tests count on it to find.

use std::mem::ManuallyDrop;

use cl_layer::{alone, complaints, handles, in_child};
use cl_runtime::prelude::*;
use opencl3::command_queue::CommandQueue;
use opencl3::types::CL_NON_BLOCKING;

#[test]
fn a_leak_is_seen() {
    in_child(|| {
        let ctx = Context::new().unwrap();
        std::mem::forget(Buffer::<u8>::zeroed(&ctx, 1).unwrap());
        drop(ctx);
        assert_eq!(handles()["clCreateBuffer"], 1);
    });
}

#[test]
fn memory_that_is_freed_without_a_wait_is_seen() {
    alone(|| {
        let ctx = Context::new().unwrap();
        let (mut buffer, data) = (Buffer::<u32>::zeroed(&ctx, 2).unwrap(), vec![1u32, 2]);
        let queue = ManuallyDrop::new(CommandQueue::new(ctx.queue().as_raw(), 3));
        let written = ctx.queue().lend_mut(&mut buffer, |raw| {
            let mut mem = ManuallyDrop::new(opencl3::memory::Buffer::new(raw.mem));
            // SAFETY: the data fits, and is freed only after a wait, of which the layer is not told.
            unsafe {
                queue
                    .enqueue_write_buffer(&mut mem, CL_NON_BLOCKING, 0, &data, &[])
                    .unwrap();
                cl_layer::Call::new("clFinish", &[queue.get().addr()]).forward()
            }
        });
        written.unwrap();
        drop(data);
        ctx.queue().finish().unwrap();
        assert_eq!(
            complaints(),
            ["8 bytes were freed while clEnqueueWriteBuffer could still use them"]
        );
    });
}
