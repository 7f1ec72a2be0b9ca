//! Launches the kernel of `tiles.cl`.

use crate::error::Result;
use crate::filter::{Stage, Target};
use crate::kernel::{Groups, stage};
use crate::layout::Layout;

#[cl_runtime::cl_program(
    file = "src/bilateral/tiles.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        RADIUS = 2,
        TILE_WIDTH = 32,
        TILE_ROWS = 8,
        GROUP = 256
    )
)]
mod kernels {}

/// A larger tile of colours leaves no room in most GPUs' local memory.
const MAX_RADIUS: usize = 16;
const TILE_WIDTH: usize = 32;
const GROUP: usize = 256;

/// `None` if the radius is too large, or the kernel does not suit the target.
pub(super) fn prepare(
    target: &Target,
    layout: Layout,
    radius: usize,
    (space, colour): (f32, f32),
) -> Result<Option<Box<dyn Stage>>> {
    if radius > MAX_RADIUS {
        return Ok(None);
    }
    let floats = if layout.color().has_color() { 4 } else { 2 };
    let groups = |rows: usize| {
        let pixels = (TILE_WIDTH + 2 * radius) * (rows + 2 * radius);
        Groups {
            size: GROUP,
            local_bytes: pixels.next_multiple_of(GROUP) * floats * size_of::<f32>(),
        }
    };
    // A tall tile loads fewer pixels twice, which counts only beside a small disc.
    let heights: &[usize] = if radius <= 7 { &[32, 8] } else { &[8] };
    let Some(&rows) = heights.iter().find(|&&rows| groups(rows).suit(target)) else {
        return Ok(None);
    };
    let options = (layout.build_options())
        .define("RADIUS", radius as i32)
        .define("TILE_WIDTH", TILE_WIDTH as i32)
        .define("TILE_ROWS", rows as i32)
        .define("GROUP", GROUP as i32);
    let (ctx, (width, height)) = (target.context(), layout.size());
    let kernel = kernels::BilateralTiles::with_options(ctx, &options)?;
    let range = groups(rows).range(
        (width as usize).div_ceil(TILE_WIDTH),
        (height as usize).div_ceil(rows),
    );
    if kernel.local_size(ctx.queue(), GROUP, 0).is_err() {
        return Ok(None);
    }
    Ok(Some(stage(layout, layout, move |queue, src, dst| {
        kernel.launch(queue, range, src, dst, space, colour, width, height)
    })))
}
