//! Launches the kernel of `tiles.cl`.

use cl_runtime::Int2;

use super::axis::Taps;
use crate::error::Result;
use crate::filter::{Stage, Target};
use crate::kernel::{Groups, stage};
use crate::layout::Layout;

#[cl_runtime::cl_program(
    file = "src/resize/tiles.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        X_TAPS = 4,
        Y_TAPS = 4,
        GROUP = 128,
        QUADS = 256,
        ROWS = 4
    )
)]
mod kernels {}

const GROUP: usize = 128;
/// With more, the unrolled code is slow to build, and tiles overlap too much.
const MAX_TAPS: i32 = 25;
/// So that an enlargement is still shared among many work-groups.
const MAX_TILE_WIDTH: usize = 1024;

/// The kernel, built for one pair of tables.
pub(super) struct Tiles {
    kernel: kernels::ResizeTiles,
    groups: Groups,
    /// In pixels of the output.
    width: usize,
    rows: usize,
}

impl Tiles {
    /// `None` if there are too many taps, or the kernel does not suit the target.
    pub(super) fn new(target: &Target, from: Layout, x: &Taps, y: &Taps) -> Result<Option<Self>> {
        // The fastest on an H200.
        let (quads, rows) = match (from.sample_bytes(), from.channels()) {
            (4, _) if y.stride > 2 => (128, 8),
            (1 | 2, 4) => (256, 4),
            _ => (128, 4),
        };
        let groups = Groups {
            size: GROUP,
            local_bytes: rows * quads * 4 * size_of::<f32>(),
        };
        if x.stride.max(y.stride) > MAX_TAPS || !groups.suit(target) {
            return Ok(None);
        }
        let fits = |starts: &[usize]| {
            let (first, end) = (starts[0], starts[starts.len() - 1] + x.stride as usize);
            (end * from.channels()).div_ceil(4) - first * from.channels() / 4 <= quads
        };
        let Some(width) = (1..=MAX_TILE_WIDTH).rfind(|&width| x.starts.chunks(width).all(fits))
        else {
            return Ok(None);
        };
        let options = (from.build_options())
            .define("X_TAPS", x.stride)
            .define("Y_TAPS", y.stride)
            .define("GROUP", GROUP as i32)
            .define("QUADS", quads as i32)
            .define("ROWS", rows as i32);
        let ctx = target.context();
        let kernel = kernels::ResizeTiles::with_options(ctx, &options)?;
        let is_allowed = kernel.local_size(ctx.queue(), GROUP, 0).is_ok();
        Ok(is_allowed.then_some(Self {
            kernel,
            groups,
            width,
            rows,
        }))
    }

    pub(super) fn stage(self, from: Layout, to: Layout, x: Taps, y: Taps) -> Box<dyn Stage> {
        let (src_size, (width, height)) = (Int2::from(<[i32; 2]>::from(from.size())), to.size());
        let range = self.groups.range(
            (width as usize).div_ceil(self.width),
            (height as usize).div_ceil(self.rows),
        );
        stage(from, to, move |queue, src, dst| {
            self.kernel.launch(
                queue,
                range,
                src,
                dst,
                &x.spans,
                &x.weights,
                &y.spans,
                &y.weights,
                self.width as i32,
                src_size,
                width,
                height,
            )
        })
    }
}
