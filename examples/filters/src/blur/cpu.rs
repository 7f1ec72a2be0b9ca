//! Launches the kernel of `cpu.cl`.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::weights::{Curve, need_compensation};
use crate::layout::{CHUNK, Layout};

#[cl_kernel(
    file = "src/blur/cpu.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, COMPENSATED = 0)
)]
fn blur_bands(
    src: &[Uint4],
    dst: &mut [Uint4],
    lines: &mut [f32],
    weights_x: &[f32],
    weights_y: &[f32],
    radius_x: i32,
    radius_y: i32,
    width: i32,
    height: i32,
    pitch: i32,
);

/// Bands for each thread, so that one that falls behind leaves its work to the others.
const BANDS_PER_THREAD: usize = 8;

/// Any radius, by bands of rows. One program serves every σ, because a CPU's compiler is slow.
pub(super) struct Bands {
    kernel: BlurBands,
    layout: Layout,
    bands: usize,
    lines: Buffer<f32>,
    weights_x: Buffer<f32>,
    weights_y: Buffer<f32>,
}

impl Bands {
    pub(super) fn new(ctx: &Context, layout: Layout, curve: Curve) -> Result<Self> {
        let (x, y) = curve.weights_for(layout);
        let compensated = i32::from(need_compensation(layout, &x, &y));
        let options = layout.build_options().define("COMPENSATED", compensated);
        let threads = ctx.device().compute_units();
        let bands = (threads * BANDS_PER_THREAD).clamp(1, layout.height() as usize);
        let margin = (x.radius() * layout.channels()).next_multiple_of(CHUNK);
        Ok(Self {
            kernel: BlurBands::with_options(ctx, &options)?,
            layout,
            bands,
            lines: Buffer::zeroed(ctx, bands * (layout.pitch_chunks() * CHUNK + 2 * margin))?,
            weights_x: Buffer::from_slice(ctx, x.outwards())?,
            weights_y: Buffer::from_slice(ctx, y.outwards())?,
        })
    }

    pub(super) fn run(
        &mut self,
        queue: &Queue,
        src: &Slice<Uint4>,
        dst: &mut Slice<Uint4>,
    ) -> Result<()> {
        let (width, height, pitch) = self.layout.kernel_arguments();
        let (x, y) = (&self.weights_x, &self.weights_y);
        let (radius_x, radius_y) = (x.len() as i32 - 1, y.len() as i32 - 1);
        let range = NdRange::new([self.bands, 1]).local([1, 1]);
        let lines = &mut self.lines;
        self.kernel.launch(
            queue, range, src, dst, lines, x, y, radius_x, radius_y, width, height, pitch,
        )
    }
}
