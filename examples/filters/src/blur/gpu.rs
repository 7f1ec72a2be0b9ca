//! Launches the kernels of `box.cl` and `passes.cl`.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::weights::{Curve, Weights, need_compensation};
use crate::filter::{Stage, Target};
use crate::kernel::{Tile, Window};
use crate::layout::{CHUNK, Layout};

#[cl_program(
    file = "src/blur/passes.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, COMPENSATED = 0)
)]
mod passes {}

#[cl_program(
    file = "src/blur/box.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        LANES = 16,
        RADIUS = 1,
        ROWS = 2,
        ON_GPU = 1
    )
)]
mod boxes {}

/// The zeros at each end of the two passes' weights.
const PADDING: usize = 16;

/// The rows that one work-item of the two passes handles.
const STRIP_ROWS: usize = 4;

/// A box blur of bytes, in integers.
pub(super) fn small_box(
    target: &Target,
    layout: Layout,
    radius: usize,
) -> crate::Result<Box<dyn Stage>> {
    let window = Window {
        radius,
        gpu: Tile {
            lanes: 16,
            rows: if radius > 1 { 8 } else { 6 },
        },
        wide_rows: 4,
        cpu_rows: 8,
    };
    window.stage(
        target,
        layout,
        layout.build_options(),
        boxes::BoxSmall::with_options,
        |kernel, (queue, range, src, dst, width, height)| {
            kernel.launch(queue, range, src, dst, width, height)
        },
    )
}

/// Any radius, through a float image.
pub(super) struct TwoPasses {
    down: passes::BlurDown,
    across: passes::BlurAcross,
    layout: Layout,
    columns: Buffer<Float4>,
    x: Taps,
    y: Taps,
}

struct Taps {
    radius: i32,
    weights: Buffer<f32>,
}

impl TwoPasses {
    pub(super) fn new(ctx: &Context, layout: Layout, curve: Curve) -> Result<Self> {
        let (x, y) = curve.weights_for(layout);
        let compensated = i32::from(need_compensation(layout, &x, &y));
        let options = layout.build_options().define("COMPENSATED", compensated);
        let upload = |weights: Weights| -> Result<Taps> {
            let radius = weights.radius() as i32;
            Ok(Taps {
                radius,
                weights: Buffer::from_slice(ctx, &weights.mirrored(PADDING))?,
            })
        };
        Ok(Self {
            down: passes::BlurDown::with_options(ctx, &options)?,
            across: passes::BlurAcross::with_options(ctx, &options)?,
            layout,
            columns: Buffer::zeroed(ctx, layout.pitch_chunks() * CHUNK * strips(layout))?,
            x: upload(x)?,
            y: upload(y)?,
        })
    }

    pub(super) fn run(
        &mut self,
        queue: &Queue,
        src: &Slice<Uint4>,
        dst: &mut Slice<Uint4>,
    ) -> Result<()> {
        let Self {
            down,
            across,
            layout,
            columns,
            x,
            y,
        } = self;
        let (width, height, pitch) = layout.kernel_arguments();
        let range = NdRange::new([strips(*layout), layout.pitch_chunks()])
            .local_at_most([16, 8])
            .round_up();
        down.launch(
            queue, range, src, columns, &y.weights, y.radius, height, pitch,
        )?;
        across.launch(
            queue, range, columns, dst, &x.weights, x.radius, width, height, pitch,
        )
    }
}

fn strips(layout: Layout) -> usize {
    (layout.height() as usize).div_ceil(STRIP_ROWS)
}
