//! Histogram equalisation.

use std::sync::Arc;

use cl_runtime::{Buffer, BuildOptions, NdRange, Queue, Slice, Uint4};

use crate::device_image::DeviceImage;
use crate::error::{Error, Result};
use crate::filter::{Filter, Global, Needs, Reach, Stage, Target, Tuning};
use crate::kernel::{range, stage};
use crate::layout::Layout;
use crate::shape::Shape;

#[cl_runtime::cl_program(
    file = "src/equalize/equalize.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, LANES = 16, IS_ALONE = 0)
)]
mod kernels {}

/// Spreads the levels of each colour so that all are about as common, as OpenCV's `equalizeHist`
/// does for grey.
///
/// Alpha stays as it is, and wholly transparent pixels are not counted. Floats are taken as 65,536
/// levels from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Equalize;

impl Equalize {
    /// The filter.
    pub fn new() -> Self {
        Self
    }
}

impl Filter for Equalize {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        let mut histogram = Histogram::new(target, layout)?;
        let look_up = kernels::LookUp::with_options(target.context(), &options(target, layout))?;
        let (range, (width, height)) = (each_run(target, layout), layout.size());
        Ok(stage(layout, layout, move |queue, src, dst| {
            queue.fill(&mut histogram.counts, 0)?;
            histogram.add(queue, src, layout)?;
            histogram.make_table(queue)?;
            look_up.launch(queue, range, src, dst, &histogram.table, width, height)
        }))
    }

    fn reach(&self) -> Reach<'_> {
        Reach(Needs::Global(self))
    }
}

impl Global for Equalize {
    fn measure(
        &self,
        target: &Target,
        input: Shape,
        strips: &mut dyn Iterator<Item = Result<DeviceImage>>,
    ) -> Result<Box<dyn Filter>> {
        if input.width.checked_mul(input.height).is_none() {
            return Err(Error::Image(format!(
                "a {input} image has too many pixels to equalize: scale it to under 2^32 first"
            )));
        }
        let queue = target.context().queue();
        let mut histogram = Histogram::new(target, Layout::new(1, 1, input.color)?)?;
        for strip in strips {
            let strip = strip?;
            histogram.add(queue, strip.blocks(), strip.layout())?;
        }
        histogram.make_table(queue)?;
        Ok(Box::new(Table::new(histogram.table)))
    }
}

/// The samples in 16 bytes, which a work-item loads at once.
fn lanes(layout: Layout) -> usize {
    16 / layout.sample_bytes()
}

/// The size of the work-groups that count.
fn counting_group(target: &Target) -> usize {
    match target.tuning() {
        Tuning::Gpu => 64,
        Tuning::Cpu => 1,
    }
}

fn options(target: &Target, layout: Layout) -> BuildOptions {
    (layout.build_options())
        .define("LANES", lanes(layout) as i32)
        .define("IS_ALONE", i32::from(counting_group(target) == 1))
}

/// A work-item for each run of [`lanes`] samples.
fn each_run(target: &Target, layout: Layout) -> NdRange {
    let across = layout.row_samples().div_ceil(lanes(layout));
    range(target, across, layout.height() as usize)
}

struct Histogram {
    count: kernels::CountLevels,
    make_table: kernels::MakeTable,
    count_range: NdRange,
    table_group: usize,
    colours: usize,
    counts: Buffer<u32>,
    table: Buffer<u16>,
}

impl Histogram {
    fn new(target: &Target, layout: Layout) -> Result<Self> {
        let (ctx, options) = (target.context(), options(target, layout));
        let group = counting_group(target);
        let colours = if layout.color().has_color() { 3 } else { 1 };
        let bins = if layout.sample_bytes() == 1 {
            256
        } else {
            65_536
        };
        let make_table = kernels::MakeTable::with_options(ctx, &options)?;
        Ok(Self {
            count: kernels::CountLevels::with_options(ctx, &options)?,
            count_range: NdRange::new(16 * ctx.device().compute_units() * group)
                .local_at_most(group),
            table_group: make_table.local_size(ctx.queue(), 256, 0)?,
            make_table,
            colours,
            counts: Buffer::zeroed(ctx, colours * bins)?,
            table: Buffer::zeroed(ctx, colours * bins)?,
        })
    }

    fn add(&mut self, queue: &Queue, src: &Slice<Uint4>, layout: Layout) -> cl_runtime::Result<()> {
        let (width, height) = layout.size();
        self.count.launch(
            queue,
            self.count_range,
            src,
            &mut self.counts,
            width,
            height,
        )
    }

    fn make_table(&mut self, queue: &Queue) -> cl_runtime::Result<()> {
        let range = NdRange::new(self.colours * self.table_group).local(self.table_group);
        self.make_table
            .launch(queue, range, &self.counts, &mut self.table)
    }
}

/// Replaces each colour by its entry in a table on the device.
#[derive(Debug)]
pub(crate) struct Table(Arc<Buffer<u16>>);

impl Table {
    /// `levels` holds, for each colour in turn, 256 entries for bytes and otherwise 65,536.
    pub(crate) fn new(levels: Buffer<u16>) -> Self {
        Self(Arc::new(levels))
    }
}

impl Filter for Table {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        let look_up = kernels::LookUp::with_options(target.context(), &options(target, layout))?;
        let (range, (width, height)) = (each_run(target, layout), layout.size());
        let table = Arc::clone(&self.0);
        Ok(stage(layout, layout, move |queue, src, dst| {
            look_up.launch(queue, range, src, dst, &table, width, height)
        }))
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(0)
    }
}
