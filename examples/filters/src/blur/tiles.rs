//! Launches the kernel of `tiles.cl`.

use super::weights::Curve;
use crate::error::Result;
use crate::filter::{Stage, Target};
use crate::kernel::{Groups, stage};
use crate::layout::Layout;

#[cl_runtime::cl_program(
    file = "src/blur/tiles.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        RADIUS = 2,
        GROUP = 128,
        TILE_ROWS = 8,
        RUN = 8
    )
)]
mod kernels {}

/// Beyond this, the unrolled code and the overlap of the tiles cost more than a second pass.
const MAX_RADIUS: usize = 24;

/// A work-group's part of the image, in the kernel's terms.
#[derive(Clone, Copy)]
struct Tile {
    group: usize,
    rows: usize,
    run: usize,
    runs: usize,
}

impl Tile {
    /// The fastest on an H200, of those that suit the target.
    fn choose(target: &Target, layout: Layout, radius: usize) -> Option<Self> {
        let halo = (radius * layout.channels()).div_ceil(4);
        let group = if halo > 12 { 256 } else { 128 };
        // Long runs load less from local memory. Short ones waste less of a tile, and their stores
        // lie closer together.
        let run = match layout.sample_bytes() {
            1 if halo <= 4 || group > 128 => 8,
            1 | 2 => 4,
            _ if radius > 2 => 2,
            _ => 1,
        };
        let runs = (group - 2 * halo) / run;
        // Tall tiles convert fewer samples twice. A small blur of floats waits only for memory.
        let enough_rows: usize = if run == 1 { 4 } else { 8 };
        let tiles = (4..=16).map(|rows| Self {
            group,
            rows,
            run,
            runs,
        });
        tiles
            .filter(|tile| tile.groups().suit(target))
            .min_by_key(|tile| (enough_rows.saturating_sub(tile.rows), tile.idle_percent()))
    }

    /// How much of the second pass is lost, as a group takes its runs in whole rounds.
    fn idle_percent(self) -> usize {
        let runs = self.rows * self.runs;
        100 - 100 * runs / runs.next_multiple_of(self.group)
    }

    fn groups(self) -> Groups {
        Groups {
            size: self.group,
            local_bytes: self.rows * (self.group + 8) * 4 * size_of::<f32>(),
        }
    }
}

/// `None` if the radius is too large, or the kernel does not suit the target.
pub(super) fn prepare(
    target: &Target,
    layout: Layout,
    curve: Curve,
) -> Result<Option<Box<dyn Stage>>> {
    let radius = curve.radius();
    if radius > MAX_RADIUS {
        return Ok(None);
    }
    let Some(tile) = Tile::choose(target, layout, radius) else {
        return Ok(None);
    };
    let options = (layout.build_options())
        .define("RADIUS", radius as i32)
        .define("GROUP", tile.group as i32)
        .define("TILE_ROWS", tile.rows as i32)
        .define("RUN", tile.run as i32);
    let (ctx, (width, height)) = (target.context(), layout.size());
    let kernel = kernels::BlurTiles::with_options(ctx, &options)?;
    if kernel.local_size(ctx.queue(), tile.group, 0).is_err() {
        return Ok(None);
    }
    let range = tile.groups().range(
        layout.row_samples().div_ceil(tile.runs * tile.run * 4),
        (height as usize).div_ceil(tile.rows),
    );
    let mut weights = kernels::Weights::default();
    weights.outwards[..=radius].copy_from_slice(curve.weights(radius).outwards());
    Ok(Some(stage(layout, layout, move |queue, src, dst| {
        kernel.launch(queue, range, src, dst, weights, width, height)
    })))
}
