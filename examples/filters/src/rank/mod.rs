//! Filters that pick one of a pixel's neighbours: the median, the largest or the smallest.

mod planes;

use cl_runtime::cl_program;

use crate::device_image::DeviceImage;
use crate::error::{Error, Result};
use crate::filter::{Filter, Reach, Stage, Target, Tuning};
use crate::kernel::{Tile, Window, chain, copy, each_vector, options, range, stage};
use crate::layout::Layout;

#[cl_program(
    file = "src/rank/any.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, LANES = 4, HISTOGRAM = 1)
)]
mod any {}

#[cl_program(
    file = "src/rank/median.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        LANES = 4,
        RADIUS = 1,
        ROWS = 2,
        ON_GPU = 1
    )
)]
mod median {}

#[cl_program(
    file = "src/rank/extreme.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        LANES = 4,
        RADIUS = 1,
        ROWS = 2,
        ON_GPU = 1,
        LARGEST = 1
    )
)]
mod extreme {}

/// The median of each channel over the square of 2 × radius + 1 pixels a side, with the border
/// pixels repeated outwards. It is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Median {
    radius: u32,
}

impl Median {
    /// The largest radius whose square's pixels can be counted in 32 bits.
    const MAX_RADIUS: u32 = 32_767;

    /// A radius of 1 is 3×3. Zero leaves an image as it is.
    ///
    /// # Errors
    /// [`Error::Parameter`] if `radius` is over 32,767.
    pub fn new(radius: u32) -> Result<Self> {
        if radius <= Self::MAX_RADIUS {
            return Ok(Self { radius });
        }
        Err(Error::Parameter(format!(
            "a median's radius must be at most {}, not {radius}",
            Self::MAX_RADIUS
        )))
    }
}

impl Filter for Median {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        match self.radius {
            0 => Ok(copy(layout)),
            radius @ 1..=2 => small_median(target, layout, radius as usize),
            radius => planes::prepare(target, layout, radius as usize)?
                .map_or_else(|| any_median(target, layout, radius as i32), Ok),
        }
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(self.radius)
    }
}

fn small_median(target: &Target, layout: Layout, radius: usize) -> Result<Box<dyn Stage>> {
    let window = Window {
        radius,
        gpu: Tile {
            lanes: 16 / radius,
            rows: 8,
        },
        wide_rows: 4 * radius,
        cpu_rows: 8,
    };
    window.stage(
        target,
        layout,
        layout.build_options(),
        median::MedianSmall::with_options,
        |kernel, (queue, range, src, dst, width, height)| {
            kernel.launch(queue, range, src, dst, width, height)
        },
    )
}

fn any_median(target: &Target, layout: Layout, radius: i32) -> Result<Box<dyn Stage>> {
    // A histogram does not fit a GPU's registers, so it pays there only for large squares.
    let slides = layout.sample_bytes() == 1 && (target.tuning() == Tuning::Cpu || radius > 7);
    let options = options(target, layout).define("HISTOGRAM", u8::from(slides));
    let kernel = any::MedianAny::with_options(target.context(), &options)?;
    let (width, height) = layout.size();
    // Long enough that filling the histogram is the smaller part of the work.
    let band = (4 * radius).max(32);
    let bands = layout.height().div_ceil(band as u32) as usize;
    let range = if slides {
        range(target, layout.row_samples(), bands)
    } else {
        each_vector(target, layout)
    };
    Ok(stage(layout, layout, move |queue, src, dst| {
        kernel.launch(queue, range, src, dst, radius, band, width, height)
    }))
}

/// The largest value of each channel in the square of 2 × radius + 1 pixels a side: bright areas
/// grow. It is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dilate {
    radius: u32,
}

impl Dilate {
    /// A dilation of any radius. Zero leaves an image as it is.
    pub fn new(radius: u32) -> Self {
        Self { radius }
    }
}

impl Filter for Dilate {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        Extreme::Largest.prepare(target, layout, self.radius)
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(self.radius)
    }
}

/// The smallest value of each channel in the square of 2 × radius + 1 pixels a side: dark areas
/// grow. It is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Erode {
    radius: u32,
}

impl Erode {
    /// An erosion of any radius. Zero leaves an image as it is.
    pub fn new(radius: u32) -> Self {
        Self { radius }
    }
}

impl Filter for Erode {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        Extreme::Smallest.prepare(target, layout, self.radius)
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(self.radius)
    }
}

#[derive(Clone, Copy)]
enum Extreme {
    Smallest,
    Largest,
}

impl Extreme {
    /// The largest radius of `extreme.cl`.
    const ONE_PASS: u32 = 3;
    /// This bounds the launches of [`in_steps`](Self::in_steps).
    const IN_STEPS: u32 = 48;

    fn prepare(self, target: &Target, layout: Layout, radius: u32) -> Result<Box<dyn Stage>> {
        match radius {
            0 => Ok(copy(layout)),
            1..=Self::ONE_PASS => self.in_one_pass(target, layout, radius as usize),
            ..=Self::IN_STEPS if target.tuning() == Tuning::Gpu => {
                self.in_steps(target, layout, radius)
            }
            _ => self.in_two_passes(
                target,
                layout,
                radius.min(layout.width().max(layout.height())) as i32,
            ),
        }
    }

    fn in_one_pass(self, target: &Target, layout: Layout, radius: usize) -> Result<Box<dyn Stage>> {
        let window = Window {
            radius,
            gpu: Tile { lanes: 16, rows: 6 },
            wide_rows: if radius > 2 { 8 } else { 4 },
            cpu_rows: 8,
        };
        let options = layout.build_options().define("LARGEST", self as i32);
        window.stage(
            target,
            layout,
            options,
            extreme::ExtremeSmall::with_options,
            |kernel, (queue, range, src, dst, width, height)| {
                kernel.launch(queue, range, src, dst, width, height)
            },
        )
    }

    /// Dilating by one radius and then by another is dilating by their sum, and so for erosion.
    fn in_steps(self, target: &Target, layout: Layout, radius: u32) -> Result<Box<dyn Stage>> {
        let steps = radius.div_ceil(Self::ONE_PASS);
        let step = |index| self.in_one_pass(target, layout, ((radius + index) / steps) as usize);
        let stages = (0..steps).map(step).collect::<Result<_>>()?;
        chain(target.context(), layout, stages)
    }

    fn in_two_passes(self, target: &Target, layout: Layout, radius: i32) -> Result<Box<dyn Stage>> {
        let (ctx, options) = (target.context(), options(target, layout));
        let down = any::ExtremeDown::with_options(ctx, &options)?;
        let across = any::ExtremeAcross::with_options(ctx, &options)?;
        let mut between = DeviceImage::zeroed(ctx, layout)?;
        let (range, largest, (width, height)) =
            (each_vector(target, layout), self as i32, layout.size());
        Ok(stage(layout, layout, move |queue, src, dst| {
            down.launch(
                queue,
                range,
                src,
                between.blocks_mut(),
                largest,
                radius,
                width,
                height,
            )?;
            across.launch(
                queue,
                range,
                between.blocks(),
                dst,
                largest,
                radius,
                width,
                height,
            )
        }))
    }
}
