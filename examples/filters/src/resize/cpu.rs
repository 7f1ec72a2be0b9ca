//! Launches the kernel of `cpu.cl`.

use cl_runtime::{Buffer, NdRange};

use super::axis::Taps;
use crate::error::Result;
use crate::filter::{Stage, Target};
use crate::kernel::{options, stage};
use crate::layout::{CHUNK, Layout};

#[cl_runtime::cl_program(
    file = "src/resize/cpu.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, LANES = 16)
)]
mod kernels {}

/// The rows that the kernel makes at once.
const ROWS: usize = 4;

/// Bands for each thread, so that one that falls behind leaves its work to the others.
const BANDS_PER_THREAD: usize = 8;

pub(super) fn prepare(
    target: &Target,
    from: Layout,
    to: Layout,
    x: Taps,
    y: Taps,
) -> Result<Box<dyn Stage>> {
    let ctx = target.context();
    let kernel = kernels::ResizeBands::with_options(ctx, &options(target, from))?;
    let quads = (to.height() as usize).div_ceil(ROWS);
    let bands = (ctx.device().compute_units() * BANDS_PER_THREAD).clamp(1, quads);
    let mut lines = Buffer::zeroed(ctx, bands * (ROWS * from.pitch_chunks() + 1) * CHUNK)?;

    let range = NdRange::new([bands, 1]).local([1, 1]);
    let ((src_width, src_height), (width, height)) = (from.size(), to.size());
    Ok(stage(from, to, move |queue, src, dst| {
        kernel.launch(
            queue, range, src, dst, &mut lines, &x.spans, &x.weights, x.stride, &y.spans,
            &y.weights, y.stride, src_width, src_height, width, height,
        )
    }))
}
