//! Device times, summaries and traces.

use std::time::{Duration, Instant};

use cl_runtime::prelude::*;
use cl_runtime::{Profile, Profiler, SpanKind};
use tinyjson::JsonValue;

use crate::support::fails;

const LEN: usize = 1024;

#[cl_kernel]
fn scramble(data: &mut [u32]) {
    cl! {
        uint x = data[get_global_id(0)];
        for (int i = 0; i < 200; i++) x = x * 69069 + 1;
        data[get_global_id(0)] = x;
    }
}

fn setup() -> (Context, Scramble, Buffer<u32>) {
    let ctx = Context::new().unwrap();
    let (kernel, data) = (Scramble::new(&ctx), Buffer::from_slice(&ctx, &[1; LEN]));
    (ctx, kernel.unwrap(), data.unwrap())
}

/// A write, some launches and a read, each on a queue of its own.
fn record(launches: usize) -> Profile {
    let (ctx, kernel, mut data) = setup();
    kernel.launch(ctx.queue(), LEN, &mut data).unwrap();
    let profiler = Profiler::start(&ctx);
    ctx.transfer_queue().write(&mut data, &[2; LEN]).unwrap();
    for _ in 0..launches {
        kernel.launch(ctx.queue(), LEN, &mut data).unwrap();
    }
    Queue::new(&ctx).unwrap().read(&data).unwrap();
    profiler.finish().unwrap()
}

#[test]
fn a_profile_has_the_commands_of_its_lifetime_in_order() {
    let profile = record(2);
    let spans = profile.spans();
    let seen = spans
        .iter()
        .map(|s| (s.name.as_str(), s.kind, s.queue, s.bytes))
        .collect::<Vec<_>>();
    let launch = ("scramble", SpanKind::Kernel, 0, 0);
    let transfer = |name, queue| (name, SpanKind::Transfer, queue, 4 * LEN);
    assert_eq!(
        seen,
        [transfer("write", 1), launch, launch, transfer("read", 2)]
    );
    assert_eq!(spans[1].overlap(&spans[1]), spans[1].duration);
    assert_eq!(spans[0].overlap(&spans[3]), Duration::ZERO);
}

#[test]
fn a_long_profile_sums_up_each_kernel() {
    let profile = record(600);
    let summary = profile.summary();
    let kernel = summary.iter().find(|line| line.name == "scramble").unwrap();
    assert_eq!((summary.len(), kernel.count), (3, 600));
    assert!(
        kernel.min <= kernel.median && kernel.median <= kernel.max && kernel.max < kernel.total
    );
    assert!(summary.is_sorted_by(|a, b| a.total >= b.total));
    let total: Duration = summary.iter().map(|line| line.total).sum();
    assert_eq!(total, profile.device_time());

    let table = profile.to_string();
    let row = table
        .lines()
        .find(|row| row.starts_with("scramble"))
        .unwrap();
    assert_eq!(row.split_whitespace().nth(1), Some("600"));
}

#[test]
fn a_trace_has_a_named_track_for_each_queue() {
    let (profile, folder) = (record(1), tempfile::tempdir().unwrap());
    let path = folder.path().join("trace.json");
    profile.save_trace(&path).unwrap();
    let trace: JsonValue = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let events: &Vec<JsonValue> = trace["traceEvents"].get().unwrap();
    let with = |key, text: &str| {
        let text = JsonValue::String(text.to_owned());
        events
            .iter()
            .filter(|event| event[key] == text)
            .collect::<Vec<_>>()
    };
    let (slices, tracks) = (with("ph", "X"), with("name", "thread_name"));
    assert_eq!(slices.len(), 3);
    for (slice, span) in slices.into_iter().zip(profile.spans()) {
        assert_eq!(slice["name"].get(), Some(&span.name));
        let nanoseconds = slice["dur"].get::<f64>().unwrap() * 1e3;
        assert_eq!(nanoseconds.round(), span.duration.as_nanos() as f64);
        assert_eq!(slice["tid"], tracks[span.queue]["tid"]);
    }
}

#[test]
fn time_counts_the_device_and_not_the_gaps() {
    let (ctx, kernel, mut data) = setup();
    let (outer, began, gap) = (
        Profiler::start(&ctx),
        Instant::now(),
        Duration::from_millis(30),
    );
    let mut other = Buffer::from_slice(&ctx, &[0u8; 64]).unwrap();
    let time = ctx.queue().time(|| {
        kernel.launch(ctx.queue(), LEN, &mut data)?;
        ctx.queue().finish()?;
        std::thread::sleep(gap);
        ctx.transfer_queue().fill(&mut other, 1)?;
        kernel.launch(ctx.queue(), LEN, &mut data)
    });
    let (time, wall, profile) = (time.unwrap(), began.elapsed(), outer.finish().unwrap());
    let kernels = profile
        .spans()
        .iter()
        .filter(|span| span.kind == SpanKind::Kernel);
    assert_eq!(time, kernels.map(|span| span.duration).sum());
    assert!(!time.is_zero() && time + gap <= wall);

    assert_eq!(ctx.queue().time(|| Ok(())).unwrap(), Duration::ZERO);
    fails(
        ctx.queue().time(|| ctx.queue().write(&mut data, &[])),
        &["0 elements"],
    );
}

#[test]
fn work_keeps_its_order_while_another_thread_starts_and_stops_profilers() {
    let (ctx, kernel, mut data) = setup();
    let mut expected = Buffer::from_slice(&ctx, &[1; LEN]).unwrap();
    let mut copy = Buffer::zeroed(&ctx, LEN).unwrap();
    let mut run = |data: &mut Buffer<u32>| {
        for value in 0..100 {
            ctx.queue()
                .fill(&mut data.view_mut(value..=value).unwrap(), value as u32)
                .unwrap();
            ctx.queue().copy(data, &mut copy).unwrap();
            kernel.launch(ctx.queue(), 128, &mut copy).unwrap();
            ctx.queue().copy(&copy, data).unwrap();
        }
        ctx.queue().read(data).unwrap()
    };
    let expected = run(&mut expected);
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| run(&mut data));
        while !worker.is_finished() {
            let profiler = Profiler::start(&ctx);
            std::thread::sleep(Duration::from_micros(50));
            drop(profiler);
            std::thread::sleep(Duration::from_micros(50));
        }
        assert_eq!(worker.join().unwrap(), expected);
    });
}
