//! Every way to wait for data reports a fault behind it, once.

use cl_runtime::prelude::*;
use cl_runtime::{Error, Pinned, Rect, Result};

use crate::support::fails;

#[cl_kernel]
fn overrun(out: &mut [Uint4]) {
    cl! { out[get_global_id(0)] = (uint4)(1); }
}

fn assert_fault(result: Result<()>, way: &str) {
    assert!(result.is_err(), "{way} reports nothing");
    assert!(
        matches!(fails(result, &["overrun"]), Error::OutOfBounds(_)),
        "{way}"
    );
}

#[test]
fn each_wait_on_a_buffer_reports_the_fault_once() {
    type Wait = fn(&Queue, &mut Slice<Uint4>) -> Result<()>;
    let ways: [(&str, Wait); 7] = [
        ("map", |queue, data| queue.map(data, |_| ())),
        ("map_mut", |queue, data| queue.map_mut(data, |_| ())),
        ("a split map", |queue, data| {
            queue.map(&data.split_at_mut(1)?.0, |_| ())
        }),
        ("wait", |queue, data| queue.download(data)?.wait().map(drop)),
        ("wait_sleeping", |queue, data| {
            queue.download(data)?.wait_sleeping().map(drop)
        }),
        ("await", |queue, data| {
            pollster::block_on(queue.download(data)?).map(drop)
        }),
        ("read_rect", |queue, data| {
            queue.read_rect(
                data,
                Rect::new([1]),
                &mut [Uint4::default()],
                Rect::new([1]),
            )
        }),
    ];
    let ctx = Context::new().unwrap();
    let kernel = Overrun::new(&ctx).unwrap();
    for (way, wait) in ways {
        let mut data = Buffer::zeroed(&ctx, 4).unwrap();
        kernel.launch(ctx.queue(), 5, &mut data).unwrap();
        assert_fault(wait(ctx.transfer_queue(), &mut data), way);
        wait(ctx.transfer_queue(), &mut data).unwrap();
        ctx.queue().finish().unwrap();
    }
}

#[test]
fn a_fault_follows_the_data_into_an_image() {
    type Wait = fn(&Queue, &mut Image2d<Uint4>) -> Result<()>;
    let ways: [(&str, Wait); 4] = [
        ("read", |queue, image| queue.read_image(image).map(drop)),
        ("map", |queue, image| queue.map_image(image, |_| ())),
        ("map_mut", |queue, image| queue.map_image_mut(image, |_| ())),
        ("download", |queue, image| {
            queue.download_image(image)?.wait().map(drop)
        }),
    ];
    let ctx = Context::new().unwrap();
    let kernel = Overrun::new(&ctx).unwrap();
    for (way, wait) in ways {
        let mut data = Buffer::zeroed(&ctx, 4).unwrap();
        let mut image = Image2d::zeroed(&ctx, [2, 2]).unwrap();
        kernel.launch(ctx.queue(), 5, &mut data).unwrap();
        ctx.queue().copy_to_image(&data, &mut image).unwrap();
        assert_fault(wait(ctx.transfer_queue(), &mut image), way);
        wait(ctx.transfer_queue(), &mut image).unwrap();
    }
}

#[test]
fn events_timings_and_loans_report_the_faults_of_their_work() {
    let ctx = Context::new().unwrap();
    let (queue, kernel) = (ctx.queue(), Overrun::new(&ctx).unwrap());
    let mut data = Buffer::zeroed(&ctx, 4).unwrap();

    let before = queue.event().unwrap();
    kernel.launch(queue, 5, &mut data).unwrap();
    let after = queue.event().unwrap();
    before.wait().unwrap();
    assert_fault(after.wait(), "an event");

    assert_fault(
        queue.time(|| kernel.launch(queue, 5, &mut data)).map(drop),
        "time",
    );

    let mut host = Pinned::zeroed(&ctx, 4).unwrap();
    assert_fault(
        queue.in_place(&mut host, |lent| kernel.launch(queue, 5, lent)),
        "in_place",
    );

    kernel.launch(queue, 5, &mut data).unwrap();
    drop(queue.download(&data).unwrap());
    assert_fault(queue.finish(), "finish after a dropped download");

    kernel.launch(queue, 5, &mut data).unwrap();
    ctx.transfer_queue().lend(&data, |_| ()).unwrap();
    assert_fault(ctx.transfer_queue().finish(), "finish after a loan");
    queue.finish().unwrap();
}
