//! Uploads the next batch while a kernel works on the last, and measures how much of that overlapped.
//!
//! With a path as its argument, it also saves a trace that Perfetto opens.

use std::time::Duration;

use cl_runtime::prelude::*;
use cl_runtime::{Pinned, Profiler, SpanKind};

const BATCHES: usize = 8;

/// Adds a slow function of each input to its total.
#[cl_kernel]
fn accumulate(batch: &[f32], totals: &mut [f32], rounds: u32) {
    cl! {
        size_t i = get_global_id(0);
        float x = 0.0f;
        for (uint round = 0; round < rounds; round++) x = 0.5f * x + batch[i];
        totals[i] += x;
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ctx = Context::new()?;
    let on_gpu = ctx.device().kind() == DeviceKind::Gpu;
    let (len, rounds) = if on_gpu {
        (1 << 24, 2000)
    } else {
        (1 << 18, 50)
    };
    let accumulate = Accumulate::new(&ctx)?;
    let mut totals = Buffer::<f32>::zeroed(&ctx, len)?;
    let mut buffers = [Buffer::zeroed(&ctx, len)?, Buffer::zeroed(&ctx, len)?];
    let mut batches = Vec::new();
    for number in 0..BATCHES {
        batches.push(Pinned::from_slice(&ctx, &vec![number as f32; len])?);
    }

    // Nothing here names an event. A launch waits for its upload, and an upload for the launch
    // that last read its buffer.
    let profiler = Profiler::start(&ctx);
    let mut uploads = Vec::new();
    for (number, batch) in batches.into_iter().enumerate() {
        let buffer = &mut buffers[number % 2];
        uploads.push(ctx.transfer_queue().upload(buffer, batch)?);
        accumulate.launch(ctx.queue(), len, buffer, &mut totals, rounds)?;
    }
    let profile = profiler.finish()?;
    for upload in uploads {
        upload.wait()?;
    }
    let expected = (BATCHES * (BATCHES - 1)) as f32;
    assert!(
        ctx.queue()
            .read(&totals)?
            .iter()
            .all(|total| (total - expected).abs() < 1e-3)
    );

    let spans = || profile.spans().iter();
    let (mut uploading, mut hidden) = (Duration::ZERO, Duration::ZERO);
    for upload in spans().filter(|span| span.name == "write") {
        let kernels = spans().filter(|span| span.kind == SpanKind::Kernel);
        uploading += upload.duration;
        hidden += kernels.map(|kernel| kernel.overlap(upload)).sum();
    }
    println!("{}\n{profile}", ctx.device());
    println!(
        "{hidden:.2?} of {uploading:.2?} of uploading ({:.0}%) ran while a kernel did",
        100.0 * hidden.div_duration_f64(uploading)
    );
    if let Some(path) = std::env::args_os().nth(1) {
        profile.save_trace(path)?;
    }
    Ok(())
}
