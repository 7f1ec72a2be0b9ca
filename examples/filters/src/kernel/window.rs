//! Runs a kernel that uses `window.cl`, with the tile that suits the device.

use std::any::type_name;

use cl_runtime::{BuildOptions, Choice, Context, NdRange, Queue, Result, Slice, Tuner, Uint4};

use super::{range, stage};
use crate::device_image::DeviceImage;
use crate::filter::{Stage, Target, Tuning};
use crate::layout::Layout;

/// Every search times this size, so that a thumbnail does not pick the tile for a photo.
const SEARCH_SIZE: (u32, u32) = (3840, 2160);

/// What one work-item writes. A larger tile repeats less work at its edges, and takes more
/// registers.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub(crate) lanes: usize,
    pub(crate) rows: usize,
}

/// A kernel's neighbourhood, and its tiles until a search finds better.
pub(crate) struct Window {
    pub(crate) radius: usize,
    /// For bytes on a GPU: the fastest on an H200.
    pub(crate) gpu: Tile,
    /// For 16 bits and floats on a GPU.
    pub(crate) wide_rows: usize,
    /// For a CPU, whose tile is always 16 lanes wide.
    pub(crate) cpu_rows: usize,
}

/// A launch: the queue, the range, the source, the destination, the width and the height.
pub(crate) type Launch<'a> = (
    &'a Queue,
    NdRange,
    &'a Slice<Uint4>,
    &'a mut Slice<Uint4>,
    i32,
    i32,
);

impl Window {
    /// A stage of the kernel that `build` makes from `options` and the window's own defines.
    pub(crate) fn stage<K: Send + 'static>(
        &self,
        target: &Target,
        layout: Layout,
        options: BuildOptions,
        build: fn(&Context, &BuildOptions) -> Result<K>,
        launch: impl Fn(&K, Launch<'_>) -> Result<()> + Send + 'static,
    ) -> crate::Result<Box<dyn Stage>> {
        let (ctx, queue) = (target.context(), target.context().queue());
        let is_packed = target.tuning() == Tuning::Gpu && layout.sample_bytes() == 1;
        let mut options = options
            .define("RADIUS", self.radius as i32)
            .define("ON_GPU", i32::from(target.tuning() == Tuning::Gpu));
        if ctx.device().compute_capability() >= Some((9, 0)) {
            options = options.define("PAIRED_MINIMA", 1);
        }

        let (version, kernel) = (env!("CARGO_PKG_VERSION"), type_name::<K>());
        let tuner = Tuner::new(format!("{version} {kernel} {options:?}"));
        let groups = [[32, 4], [32, 8], [64, 1]];
        let (default, tuner) = match target.tuning() {
            Tuning::Cpu => {
                let rows = self.cpu_rows;
                (Tile { lanes: 16, rows }, tuner.define("ROWS", [4, 6, 8]))
            }
            Tuning::Gpu if is_packed => {
                let tuner = tuner.define("LANES", [8, 16]).define("ROWS", [4, 6, 8]);
                (self.gpu, tuner.local_sizes(groups))
            }
            Tuning::Gpu => {
                let tuner = tuner.define("ROWS", [2, 4, 8]).local_sizes(groups);
                // Eight lanes of four channels would take too many registers.
                let is_light = layout.sample_bytes() == 2 && layout.channels() < 4;
                let (lanes, rows) = (if is_light { 8 } else { 4 }, self.wide_rows);
                (Tile { lanes, rows }, tuner)
            }
        };

        // Builds the kernel and its range for the tuner's choice, or for the default tile.
        let prepare = |choice: Option<&Choice>, layout: Layout| -> Result<(K, NdRange)> {
            let value = |name| choice.and_then(|choice| choice.value(name));
            let lanes = value("LANES").unwrap_or(default.lanes);
            let rows = value("ROWS").unwrap_or(default.rows);
            let options = (options.clone())
                .define("LANES", lanes as i32)
                .define("ROWS", rows as i32);
            let across = layout.row_samples().div_ceil(lanes);
            let down = (layout.height() as usize).div_ceil(rows);
            let range = match target.tuning() {
                // A CPU keeps a whole group's variables on one stack, and they grow with the depth.
                Tuning::Cpu => {
                    range(target, across, down).local_at_most([128 / layout.sample_bytes(), 1])
                }
                Tuning::Gpu => range(target, across, down),
            };
            let range = choice.map_or(range, |choice| choice.range(range));
            Ok((build(ctx, &options)?, range))
        };

        let mut winner = tuner.remembered(queue);
        if winner.is_none() && target.searches() {
            let sample = Layout::new(SEARCH_SIZE.0, SEARCH_SIZE.1, layout.color())?;
            let (src, (width, height)) = (DeviceImage::zeroed(ctx, sample)?, sample.size());
            winner = Some(tuner.tune(queue, |trial| {
                let (kernel, range) = prepare(Some(trial.choice()), sample)?;
                let (src, mut dst) = (src.blocks(), trial.copy_of(src.blocks())?);
                trial.time(|| launch(&kernel, (queue, range, src, &mut dst, width, height)))
            })?);
        }

        let ((kernel, range), (width, height)) = (prepare(winner.as_ref(), layout)?, layout.size());
        Ok(stage(layout, layout, move |queue, src, dst| {
            launch(&kernel, (queue, range, src, dst, width, height))
        }))
    }
}
