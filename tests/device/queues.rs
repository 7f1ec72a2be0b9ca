//! The order of work between queues and threads.

use cl_runtime::prelude::*;

const LEN: usize = 4096;

/// Slow enough that a command which did not wait would overtake it.
#[cl_kernel(requires(range.end(0) <= from.len().min(to.len())))]
fn slow_increment(from: &[u32], to: &mut [u32]) {
    cl! {
        volatile uint delay = 0;
        while (delay < 300) delay++;
        to[get_global_id(0)] = from[get_global_id(0)] + 1;
    }
}

fn setup() -> (Context, SlowIncrement, Buffer<u32>, Buffer<u32>) {
    let ctx = Context::new().unwrap();
    let buffer = || Buffer::zeroed(&ctx, LEN).unwrap();
    (
        ctx.clone(),
        SlowIncrement::new(&ctx).unwrap(),
        buffer(),
        buffer(),
    )
}

#[test]
fn a_read_waits_for_work_from_before_the_second_queue_was_used() {
    let (ctx, kernel, mut a, mut b) = setup();
    for _ in 0..10 {
        kernel.launch(ctx.queue(), LEN, &a, &mut b).unwrap();
        std::mem::swap(&mut a, &mut b);
    }
    assert_eq!(ctx.transfer_queue().read(&a).unwrap(), [10; LEN]);
}

#[test]
fn a_write_waits_for_the_readers_on_every_queue() {
    let (ctx, kernel, mut input, _) = setup();
    let outputs: Vec<_> = (0..12)
        .map(|_| {
            let mut output = Buffer::zeroed(&ctx, LEN).unwrap();
            kernel
                .launch(&Queue::new(&ctx).unwrap(), LEN, &input, &mut output)
                .unwrap();
            output
        })
        .collect();
    ctx.transfer_queue().fill(&mut input, 50).unwrap();
    for output in outputs {
        assert_eq!(ctx.queue().read(&output).unwrap(), [1; LEN]);
    }
}

#[test]
fn threads_share_a_launcher_and_alternate_between_queues() {
    let (ctx, kernel, ..) = setup();
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let (ctx, kernel) = (&ctx, &kernel);
            scope.spawn(move || {
                let mut a = Buffer::from_slice(ctx, &[thread * 100; 64]).unwrap();
                let mut b = Buffer::zeroed(ctx, 64).unwrap();
                for queue in [ctx.queue(), ctx.transfer_queue()].repeat(25) {
                    kernel.launch(queue, 64, &a, &mut b).unwrap();
                    std::mem::swap(&mut a, &mut b);
                }
                assert_eq!(ctx.queue().read(&a).unwrap(), [thread * 100 + 50; 64]);
            });
        }
    });
}

#[test]
fn a_buffer_and_a_launcher_may_be_dropped_while_in_use() {
    let (ctx, kernel, a, mut b) = setup();
    kernel.launch(ctx.queue(), LEN, &a, &mut b).unwrap();
    drop((a, kernel));
    ctx.queue().finish().unwrap();
    assert_eq!(ctx.queue().read(&b).unwrap(), [1; LEN]);
}
