//! Short-lived buffers, and uploading large ones in pieces.

use cl_runtime::prelude::*;

use crate::support::{fails, queue, read, upload, zeroed};

const LEN: usize = 1 << 16;
const BYTES: usize = 4 * LEN;

#[cl_kernel]
fn slow_copy(from: &[u32], to: &mut [u32]) {
    cl! {
        volatile uint delay = 0;
        while (delay < 100) delay++;
        to[get_global_id(0)] = from[get_global_id(0)];
    }
}

fn filled(ctx: &Context, value: u32) -> Buffer<u32> {
    let mut buffer = Buffer::zeroed(ctx, LEN).unwrap();
    ctx.queue().fill(&mut buffer, value).unwrap();
    buffer
}

#[test]
fn a_reused_buffer_shows_zeros_and_does_not_disturb_its_old_work() {
    let ctx = Context::new().unwrap();
    let (source, mut copy) = (filled(&ctx, 7), filled(&ctx, 1));
    SlowCopy::new(&ctx)
        .unwrap()
        .launch(ctx.queue(), LEN, &source, &mut copy)
        .unwrap();
    drop(source);

    let mut reused = Buffer::<u32>::zeroed(&ctx, LEN).unwrap();
    assert_eq!(ctx.release_unused_memory(), 0);
    ctx.transfer_queue()
        .fill(&mut reused.view_mut(..1).unwrap(), 0)
        .unwrap();
    assert!(
        ctx.transfer_queue()
            .read(&reused)
            .unwrap()
            .iter()
            .all(|&value| value == 0)
    );
    assert!(
        ctx.queue()
            .read(&copy)
            .unwrap()
            .iter()
            .all(|&value| value == 7)
    );
}

#[test]
fn a_reused_buffer_inherits_no_fault() {
    let ctx = Context::new().unwrap();
    let (kernel, short) = (
        SlowCopy::new(&ctx).unwrap(),
        Buffer::zeroed(&ctx, 1).unwrap(),
    );
    kernel
        .launch(ctx.queue(), 2, &short, &mut filled(&ctx, 1))
        .unwrap();
    let mut reused = Buffer::zeroed(&ctx, LEN).unwrap();
    kernel.launch(ctx.queue(), 1, &short, &mut reused).unwrap();
    assert_eq!(ctx.queue().read(&reused).unwrap()[..2], [0, 0]);
    fails(ctx.queue().finish(), &["`from[1]`"]);
}

#[test]
fn the_pool_is_bounded_and_keeps_nothing_that_was_lent() {
    let ctx = Context::new().unwrap();
    drop((0..100).map(|_| filled(&ctx, 1)).collect::<Vec<_>>());
    assert_eq!(ctx.release_unused_memory(), 64 * BYTES);

    ctx.queue().lend(&filled(&ctx, 1), |_| ()).unwrap();
    assert_eq!(ctx.release_unused_memory(), 0);
}

#[test]
fn a_large_upload_arrives_whole() {
    let data: Vec<u32> = (0..5_000_003).collect();
    assert!(read(&upload(&data)) == data);

    let mut buffer = zeroed(data.len());
    queue().write(&mut buffer, &data).unwrap();
    assert!(read(&buffer) == data);
    queue()
        .write(&mut buffer.view_mut(1..).unwrap(), &data[..data.len() - 1])
        .unwrap();
    assert!(
        read(&buffer)
            .iter()
            .zip(0u32..)
            .all(|(&value, index)| value == index.saturating_sub(1))
    );
}

#[test]
fn a_launch_sees_each_new_buffer_though_the_driver_reuses_handles() {
    let ctx = Context::new().unwrap();
    let kernel = SlowCopy::new(&ctx).unwrap();
    for round in 1..50 {
        let from = Buffer::from_slice(&ctx, &vec![round; round as usize]).unwrap();
        let mut to = Buffer::zeroed(&ctx, from.len()).unwrap();
        kernel
            .launch(ctx.queue(), to.len(), &from, &mut to)
            .unwrap();
        assert_eq!(ctx.queue().read(&to).unwrap(), vec![round; to.len()]);
    }
}
