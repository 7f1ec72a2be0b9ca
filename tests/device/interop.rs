//! Adopting the objects of a program that uses `opencl3`, and lending it ours.

use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use cl_runtime::prelude::*;
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::memory::{self, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, ClMem};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING};

use crate::support::{ctx, fails, queue, read, zeroed};

#[cl_kernel]
fn triple(data: &mut [u32]) {
    cl! { data[get_global_id(0)] *= 3; }
}

fn foreign_context() -> (opencl3::context::Context, Context) {
    let device = opencl3::device::Device::new(ctx().device().as_raw());
    let theirs = opencl3::context::Context::from_device(&device).unwrap();
    // SAFETY: the context is alive, and of a root device.
    let ours = unsafe { Context::from_raw(theirs.get()).unwrap() };
    (theirs, ours)
}

fn foreign_buffer(context: &opencl3::context::Context, flags: u64) -> memory::Buffer<u32> {
    let mut data = [1u32, 2, 3];
    let flags = flags | CL_MEM_COPY_HOST_PTR;
    // SAFETY: the three elements are copied during the call.
    unsafe { memory::Buffer::create(context, flags, 3, data.as_mut_ptr().cast()).unwrap() }
}

#[test]
fn adopted_objects_outlive_those_of_the_application() {
    let (theirs, ours) = foreign_context();
    let their_queue = CommandQueue::create_default(&theirs, 0).unwrap();
    let their_buffer = foreign_buffer(&theirs, CL_MEM_READ_WRITE);
    // SAFETY: the objects are alive, and the application is done with them.
    let (queue, mut buffer, device) = unsafe {
        (
            Queue::from_raw(&ours, their_queue.get()).unwrap(),
            Buffer::<u32>::from_raw(&ours, their_buffer.get()).unwrap(),
            Device::from_raw(theirs.default_device()).unwrap(),
        )
    };
    assert_eq!(
        (ours.as_raw(), queue.as_raw()),
        (theirs.get(), their_queue.get())
    );
    assert_eq!(
        (queue.device(), device.name()),
        (&device, ctx().device().name())
    );
    drop((their_buffer, their_queue, theirs));

    Triple::new(&ours)
        .unwrap()
        .launch(&queue, 3, &mut buffer)
        .unwrap();
    assert_eq!(ours.queue().read(&buffer).unwrap(), [3, 6, 9]);
}

#[test]
fn an_adoption_gives_back_the_reference_that_it_took() {
    let (theirs, ours) = foreign_context();
    let their_buffer = foreign_buffer(&theirs, CL_MEM_READ_WRITE);
    let before = their_buffer.reference_count().unwrap();
    // SAFETY: the buffer is alive and idle.
    unsafe {
        drop(Buffer::<u32>::from_raw(&ours, their_buffer.get()).unwrap());
        fails(
            Buffer::<u64>::from_raw(&ours, their_buffer.get()),
            &["12 bytes", "`ulong`"],
        );
    }
    assert_eq!(their_buffer.reference_count().unwrap(), before);
}

#[test]
fn objects_that_do_not_fit_are_refused() {
    let (theirs, ours) = foreign_context();
    let unordered =
        CommandQueue::create_default(&theirs, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE).unwrap();
    let constant = foreign_buffer(&theirs, CL_MEM_READ_ONLY);
    // SAFETY: each handle is null, or alive and idle.
    unsafe {
        fails(Context::from_raw(null_mut()), &["cl_context is null"]);
        fails(
            Buffer::<u8>::from_raw(&ours, null_mut()),
            &["cl_mem is null"],
        );
        fails(Queue::from_raw(&ours, unordered.get()), &["out of order"]);
        fails(
            Queue::from_raw(&ours, queue().as_raw()),
            &["another context"],
        );
        fails(
            Buffer::<u32>::from_raw(ctx(), constant.get()),
            &["another context"],
        );
        fails(
            Image1d::<u32>::from_raw(&ours, constant.get()),
            &["not an Image1d"],
        );

        let mut adopted = Buffer::from_raw(&ours, constant.get()).unwrap();
        fails(
            Triple::new(&ours)
                .unwrap()
                .launch(ours.queue(), 3, &mut adopted),
            &["read-only"],
        );
    }
}

#[test]
fn an_image_is_lent_and_adopted_with_its_size_and_format() {
    let pixels: Vec<_> = (0..24).map(Uint4::splat).collect();
    let image = Image2dArray::<Uint4>::from_slice(ctx(), [4, 3, 2], &pixels).unwrap();
    // SAFETY: the image is alive, and is dropped before the adopted one is used.
    let adopted = queue().lend_image(&image, |raw| unsafe {
        fails(
            Image2dArray::<Float4>::from_raw(ctx(), raw),
            &["not Float4, but Uint4"],
        );
        fails(Image3d::<Uint4>::from_raw(ctx(), raw), &["not an Image3d"]);
        Image2dArray::<Uint4>::from_raw(ctx(), raw).unwrap()
    });
    drop(image);
    let adopted = adopted.unwrap();
    assert_eq!(
        (adopted.size(), queue().read_image(&adopted).unwrap()),
        ([4, 3, 2], pixels)
    );
}

#[test]
fn foreign_commands_on_a_lent_buffer_keep_their_place_in_the_order() {
    static DATA: [u32; 2] = [5, 7];
    let (kernel, other) = (Triple::new(ctx()).unwrap(), Queue::new(ctx()).unwrap());
    let mut buffer = zeroed::<u32>(4);
    queue().fill(&mut buffer, 1).unwrap();
    let written = other.lend_mut(&mut buffer.view_mut(1..3).unwrap(), |raw| {
        assert_eq!((raw.offset, raw.size), (4, 8));
        let queue = ManuallyDrop::new(CommandQueue::new(other.as_raw(), 3));
        let mut mem = ManuallyDrop::new(memory::Buffer::new(raw.mem));
        // SAFETY: the data is static, and fits the slice.
        unsafe { queue.enqueue_write_buffer(&mut mem, CL_NON_BLOCKING, raw.offset, &DATA, &[]) }
    });
    written.unwrap().unwrap();
    kernel.launch(queue(), 4, &mut buffer).unwrap();
    assert_eq!(read(&buffer), [3, 15, 21, 3]);
    assert!(
        queue()
            .lend(&zeroed::<u8>(0), |raw| raw.mem.is_null())
            .unwrap()
    );
}

#[test]
fn an_adopted_queue_stays_in_order_while_it_is_timed() {
    let (theirs, ours) = foreign_context();
    let their_queue = CommandQueue::create_default(&theirs, 0).unwrap();
    let their_buffer = foreign_buffer(&theirs, CL_MEM_READ_WRITE);
    // SAFETY: the objects are alive, and the application reads the buffer only while it is lent.
    let (queue, mut buffer) = unsafe {
        (
            Queue::from_raw(&ours, their_queue.get()).unwrap(),
            Buffer::<u32>::from_raw(&ours, their_buffer.get()).unwrap(),
        )
    };
    let (kernel, mut seen) = (Triple::new(&ours).unwrap(), [0; 3]);
    let time = queue.time(|| {
        (0..4).try_for_each(|_| kernel.launch(&queue, 3, &mut buffer))?;
        // SAFETY: the read blocks, and the array is as long as the buffer.
        queue.lend(&buffer, |_| unsafe {
            their_queue
                .enqueue_read_buffer(&their_buffer, CL_BLOCKING, 0, &mut seen, &[])
                .unwrap();
        })
    });
    assert!(!time.unwrap().is_zero());
    assert_eq!(seen, [81, 162, 243]);
}
