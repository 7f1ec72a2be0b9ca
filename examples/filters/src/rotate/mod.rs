//! Rotation.

use std::ops::Range;

use cl_runtime::{Int2, Long2};

use crate::error::{Error, Result};
use crate::filter::{Alpha, Filter, Needs, Reach, Stage, Target, Tuning, Warp};
use crate::kernel::{range, stage};
use crate::layout::Layout;
use crate::shape::{Rect, Shape};

#[cl_runtime::cl_program(
    file = "src/rotate/rotate.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, ROWS = 4, QUARTER = 0)
)]
mod kernels {}

/// One pixel, in the kernel's fixed-point positions.
const PIXEL: i64 = 1 << 32;

/// The longest side that leaves those positions room.
const MAX_SIDE: u32 = 1 << 28;

/// Turns an image clockwise about its centre, on a canvas that grows to hold all of it.
///
/// Multiples of 90° are exact. Other angles interpolate bilinearly, weighting colours by their
/// alpha, and leave the corners transparent, or black if the image has no alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotate {
    cos: i64,
    sin: i64,
}

impl Rotate {
    /// A turn by `degrees`. A negative one is anticlockwise.
    ///
    /// # Errors
    /// [`Error::Parameter`] if `degrees` is infinite or NaN.
    pub fn new(degrees: f64) -> Result<Self> {
        if !degrees.is_finite() {
            return Err(Error::Parameter(format!(
                "an angle must be a finite number of degrees, not {degrees}"
            )));
        }
        let (sin, cos) = (degrees % 360.0).to_radians().sin_cos();
        let fixed = |value: f64| (value * PIXEL as f64).round() as i64;
        Ok(Self {
            cos: fixed(cos),
            sin: fixed(sin),
        })
    }

    fn is_by_quarters(&self) -> bool {
        self.cos == 0 || self.sin == 0
    }

    /// Where in the input the pixel (`x`, `y`) of the output comes from.
    fn position(&self, input: Shape, output: Shape, x: u32, y: u32) -> [i64; 2] {
        // From the centre, in half pixels.
        let dx = 2 * i64::from(x) + 1 - i64::from(output.width);
        let dy = 2 * i64::from(y) + 1 - i64::from(output.height);
        let from_corner = |offset: i64, len: u32| (offset + (i64::from(len) - 1) * PIXEL) >> 1;
        [
            from_corner(dx * self.cos + dy * self.sin, input.width),
            from_corner(dy * self.cos - dx * self.sin, input.height),
        ]
    }
}

impl Filter for Rotate {
    fn prepare(&self, target: &Target, input: Layout) -> Result<Box<dyn Stage>> {
        self.prepare_part(target, input.into(), &self.output(input.into())?.all())
    }

    fn alpha(&self) -> Alpha {
        if self.is_by_quarters() {
            Alpha::Unaided
        } else {
            Alpha::Introduces
        }
    }

    fn reach(&self) -> Reach<'_> {
        Reach(Needs::Warp(self))
    }
}

impl Warp for Rotate {
    fn output(&self, input: Shape) -> Result<Shape> {
        if input.width.max(input.height) > MAX_SIDE {
            return Err(Error::Image(format!(
                "a {input} image is too long to rotate: a side may have {MAX_SIDE} pixels"
            )));
        }
        let span = |along: u32, across: u32| {
            let span = i64::from(along) * self.cos.abs() + i64::from(across) * self.sin.abs();
            // Rounds up, but an excess of under 1/1024 of a pixel adds no row or column.
            ((span - PIXEL / 1024) / PIXEL + 1) as u32
        };
        Ok(Shape {
            width: span(input.width, input.height),
            height: span(input.height, input.width),
            ..input
        })
    }

    fn source(&self, input: Shape, part: &Rect) -> Result<Rect> {
        let output = self.output(input)?;
        if *part == output.all() {
            return Ok(input.all());
        }
        let (xs, ys) = (
            [part.x.start, part.x.end - 1],
            [part.y.start, part.y.end - 1],
        );
        let corners = xs.map(|x| ys.map(|y| self.position(input, output, x, y)));
        let bounds = |axis: usize, len: u32| -> Range<u32> {
            let pixels = corners
                .as_flattened()
                .iter()
                .map(|corner| corner[axis] >> 32);
            let (first, last) =
                pixels.fold((i64::MAX, i64::MIN), |(a, b), at| (a.min(at), b.max(at)));
            let inside = |pixel: i64| pixel.clamp(0, i64::from(len) - 1) as u32;
            inside(first)..inside(last + 1) + 1
        };
        Ok(Rect {
            x: bounds(0, input.width),
            y: bounds(1, input.height),
        })
    }

    fn prepare_part(&self, target: &Target, input: Shape, part: &Rect) -> Result<Box<dyn Stage>> {
        let (output, source) = (self.output(input)?, self.source(input, part)?);
        let (from, to) = (
            input.cropped(&source).layout()?,
            output.cropped(part).layout()?,
        );
        let [x, y] = self.position(input, output, part.x.start, part.y.start);
        let origin = Long2::from([
            x - i64::from(source.x.start) * PIXEL,
            y - i64::from(source.y.start) * PIXEL,
        ]);
        let step = Long2::from([self.cos, -self.sin]);
        let src_size = Int2::from(<[i32; 2]>::from(from.size()));

        let rows = match target.tuning() {
            Tuning::Gpu if from.sample_bytes() == 4 => 2,
            Tuning::Gpu => 8,
            Tuning::Cpu => 1,
        };
        let options = (from.build_options())
            .define("ROWS", rows as i32)
            .define("QUARTER", i32::from(self.is_by_quarters()));
        let kernel = kernels::Turn::with_options(target.context(), &options)?;
        let (width, height) = to.size();
        let range = range(target, width as usize, (height as usize).div_ceil(rows));
        Ok(stage(from, to, move |queue, src, dst| {
            kernel.launch(
                queue, range, src, dst, origin, step, src_size, width, height,
            )
        }))
    }
}
