//! Filters that change each pixel by itself.

use cl_runtime::Buffer;
use image::ColorType;

use crate::equalize::Table;
use crate::error::{Error, Result};
use crate::filter::{Filter, Reach, Stage, Target};
use crate::kernel::{copy, each_pixel, each_vector, options, stage};
use crate::layout::Layout;

#[cl_runtime::cl_program(
    file = "src/tone/tone.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, LANES = 4)
)]
mod kernels {}

/// The negative: white less each colour. Alpha stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invert;

impl Invert {
    /// The filter.
    pub fn new() -> Self {
        Self
    }
}

impl Filter for Invert {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        Curve::Invert.prepare(target, layout, 0.0)
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(0)
    }
}

/// Raises each colour, from 0 to 1, to the power 1/γ. Alpha stays as it is, and a negative float
/// keeps its sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamma {
    gamma: f64,
}

impl Gamma {
    /// A `gamma` above 1 brightens, and one below darkens.
    ///
    /// # Errors
    /// [`Error::Parameter`] unless `gamma` is from 0.01 to 100.
    pub fn new(gamma: f64) -> Result<Self> {
        if (0.01..=100.0).contains(&gamma) {
            return Ok(Self { gamma });
        }
        Err(Error::Parameter(format!(
            "gamma must be from 0.01 to 100, not {gamma}"
        )))
    }
}

impl Filter for Gamma {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        let white = match layout.sample_bytes() {
            1 => u16::from(u8::MAX),
            2 => u16::MAX,
            _ => return Curve::Power.prepare(target, layout, self.gamma.recip() as f32),
        };
        // On a CPU, a table is many times as fast as `pow`.
        let raise = |level| (f64::from(level) / f64::from(white)).powf(self.gamma.recip());
        let levels: Vec<u16> = (0..=white)
            .map(|level| (raise(level) * f64::from(white)).round() as u16)
            .collect();
        let table = Buffer::from_slice(target.context(), &levels.repeat(3))?;
        Table::new(table).prepare(target, layout)
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(0)
    }
}

/// Sets each colour that is above a level to its maximum, and the others to zero. Alpha stays as
/// it is. For black and white, put [`Grayscale`] first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    level: f64,
}

impl Threshold {
    /// `level` is on a scale where white is 255, whatever the image's depth.
    ///
    /// # Errors
    /// [`Error::Parameter`] unless `level` is from 0 to 255.
    pub fn new(level: f64) -> Result<Self> {
        if (0.0..=255.0).contains(&level) {
            return Ok(Self { level });
        }
        Err(Error::Parameter(format!(
            "a threshold must be from 0 to 255, not {level}"
        )))
    }
}

impl Filter for Threshold {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        let level = match layout.sample_bytes() {
            1 => self.level.floor(),
            2 => (self.level * 257.0).floor(),
            _ => self.level / 255.0,
        };
        Curve::Threshold.prepare(target, layout, level as f32)
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(0)
    }
}

#[derive(Clone, Copy)]
enum Curve {
    Invert,
    Power,
    Threshold,
}

impl Curve {
    fn prepare(self, target: &Target, layout: Layout, parameter: f32) -> Result<Box<dyn Stage>> {
        let kernel = kernels::ApplyCurve::with_options(target.context(), &options(target, layout))?;
        let (range, (width, height)) = (each_vector(target, layout), layout.size());
        Ok(stage(layout, layout, move |queue, src, dst| {
            kernel.launch(
                queue,
                range,
                src,
                dst,
                self as i32,
                parameter,
                width,
                height,
            )
        }))
    }
}

/// Turns colour into grey, with the weights of Rec. 709 on the stored values. Alpha stays as it
/// is. There is no grey type of floats, so those get three equal colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grayscale;

impl Grayscale {
    /// The filter.
    pub fn new() -> Self {
        Self
    }
}

impl Filter for Grayscale {
    fn prepare(&self, target: &Target, input: Layout) -> Result<Box<dyn Stage>> {
        let color = match input.color() {
            ColorType::Rgb8 => ColorType::L8,
            ColorType::Rgba8 => ColorType::La8,
            ColorType::Rgb16 => ColorType::L16,
            ColorType::Rgba16 => ColorType::La16,
            floats @ (ColorType::Rgb32F | ColorType::Rgba32F) => floats,
            _ => return Ok(copy(input)),
        };
        let output = Layout::new(input.width(), input.height(), color)?;
        let kernel = kernels::ToGrey::with_options(target.context(), &options(target, input))?;
        let (range, (width, height)) = (each_pixel(target, input), input.size());
        Ok(stage(input, output, move |queue, src, dst| {
            kernel.launch(queue, range, src, dst, width, height)
        }))
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(0)
    }
}
