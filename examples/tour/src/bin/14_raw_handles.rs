//! Adds a typed kernel to an application that already has a context, a queue and a buffer of `opencl3`.

use cl_runtime::prelude::*;
use opencl3::command_queue::CommandQueue;
use opencl3::memory::{CL_MEM_READ_WRITE, ClMem};
use opencl3::types::CL_BLOCKING;

#[cl_kernel]
fn negate(data: &mut [i32]) {
    cl! { data[get_global_id(0)] *= -1; }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // What the application has.
    let device = opencl3::device::Device::new(Device::best()?.as_raw());
    let their_context = opencl3::context::Context::from_device(&device)?;
    let their_queue = CommandQueue::create_default(&their_context, 0)?;
    let mut numbers = [1, 2, 3];
    // SAFETY: the buffer has no host memory, and the write blocks.
    let their_buffer = unsafe {
        let host = std::ptr::null_mut();
        let mut buffer =
            opencl3::memory::Buffer::create(&their_context, CL_MEM_READ_WRITE, 3, host)?;
        their_queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, &numbers, &[])?;
        buffer
    };

    // SAFETY: the objects are alive, the buffer is written, and the application uses it again only
    // while it is lent.
    let (ctx, queue, mut buffer) = unsafe {
        let ctx = Context::from_raw(their_context.get())?;
        let queue = Queue::from_raw(&ctx, their_queue.get())?;
        let buffer = Buffer::<i32>::from_raw(&ctx, their_buffer.get())?;
        (ctx, queue, buffer)
    };
    Negate::new(&ctx)?.launch(&queue, buffer.len(), &mut buffer)?;

    // SAFETY: the read blocks, and the array is as long as the buffer.
    queue.lend(&buffer, |_| unsafe {
        their_queue.enqueue_read_buffer(&their_buffer, CL_BLOCKING, 0, &mut numbers, &[])
    })??;
    println!("{numbers:?}");
    assert_eq!(numbers, [-1, -2, -3]);
    Ok(())
}
