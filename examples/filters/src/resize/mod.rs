//! Resizing.

mod axis;
mod cpu;
mod gpu;
mod tiles;

use crate::error::{Error, Result};
use crate::filter::{Alpha, Filter, Needs, Reach, Stage, Target, Tuning, Warp};
use crate::layout::Layout;
use crate::shape::{Rect, Shape};
use axis::Axis;
pub use axis::Interpolation;
use tiles::Tiles;

/// Scales an image, without aliasing: when it shrinks, every pixel of the input counts.
///
/// The interpolation is [`Lanczos`](Interpolation::Lanczos) unless [another](Self::with) is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resize {
    size: Size,
    interpolation: Interpolation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Exact(u32, u32),
    Width(u32),
    Height(u32),
    Factor(f64),
}

impl Resize {
    /// To exactly `width` × `height`.
    ///
    /// # Errors
    /// [`Error::Parameter`] if either is 0.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Ok(Self::to(Size::Exact(side(width)?, side(height)?)))
    }

    /// To this width, in proportion. It fails as [`new`](Self::new) does.
    pub fn to_width(width: u32) -> Result<Self> {
        Ok(Self::to(Size::Width(side(width)?)))
    }

    /// To this height, in proportion. It fails as [`new`](Self::new) does.
    pub fn to_height(height: u32) -> Result<Self> {
        Ok(Self::to(Size::Height(side(height)?)))
    }

    /// Both sides times `factor`, rounded, and at least one pixel.
    ///
    /// # Errors
    /// [`Error::Parameter`] unless `factor` is finite and above 0.
    pub fn by(factor: f64) -> Result<Self> {
        if factor.is_finite() && factor > 0.0 {
            return Ok(Self::to(Size::Factor(factor)));
        }
        Err(Error::Parameter(format!(
            "a scale must be a finite number above 0, not {factor}"
        )))
    }

    /// Chooses the interpolation.
    #[must_use]
    pub fn with(self, interpolation: Interpolation) -> Self {
        Self {
            interpolation,
            ..self
        }
    }

    fn to(size: Size) -> Self {
        Self {
            size,
            interpolation: Interpolation::default(),
        }
    }

    fn axes(&self, input: Shape) -> Result<(Axis, Axis)> {
        let (output, interpolation) = (self.output(input)?, self.interpolation);
        let axis = |from, to| Axis {
            interpolation,
            from,
            to,
        };
        Ok((
            axis(input.width, output.width),
            axis(input.height, output.height),
        ))
    }
}

fn side(pixels: u32) -> Result<u32> {
    match pixels {
        0 => Err(Error::Parameter(
            "an image must be at least 1 pixel wide and high, not 0".into(),
        )),
        _ => Ok(pixels),
    }
}

impl Filter for Resize {
    fn prepare(&self, target: &Target, input: Layout) -> Result<Box<dyn Stage>> {
        self.prepare_part(target, input.into(), &self.output(input.into())?.all())
    }

    fn alpha(&self) -> Alpha {
        Alpha::Premultiply
    }

    fn reach(&self) -> Reach<'_> {
        Reach(Needs::Warp(self))
    }
}

impl Warp for Resize {
    fn output(&self, input: Shape) -> Result<Shape> {
        let scaled = |side: u32, factor: f64| {
            u32::try_from((f64::from(side) * factor).round().max(1.0) as u64).map_err(|_| {
                Error::Image(format!("a {input} image is too large to scale by {factor}"))
            })
        };
        let ratio = |to: u32, from: u32| f64::from(to) / f64::from(from);
        let (width, height) = match self.size {
            Size::Exact(width, height) => (width, height),
            Size::Width(width) => (width, scaled(input.height, ratio(width, input.width))?),
            Size::Height(height) => (scaled(input.width, ratio(height, input.height))?, height),
            Size::Factor(factor) => (scaled(input.width, factor)?, scaled(input.height, factor)?),
        };
        Ok(Shape {
            width,
            height,
            ..input
        })
    }

    fn source(&self, input: Shape, part: &Rect) -> Result<Rect> {
        let (x, y) = self.axes(input)?;
        Ok(Rect {
            x: x.source(&part.x),
            y: y.source(&part.y),
        })
    }

    fn prepare_part(&self, target: &Target, input: Shape, part: &Rect) -> Result<Box<dyn Stage>> {
        let from = input.cropped(&self.source(input, part)?).layout()?;
        let to = input.cropped(part).layout()?;
        let (ctx, (x, y)) = (target.context(), self.axes(input)?);
        let (x, y) = (x.taps(ctx, &part.x)?, y.taps(ctx, &part.y)?);
        match target.tuning() {
            Tuning::Cpu => cpu::prepare(target, from, to, x, y),
            Tuning::Gpu => match Tiles::new(target, from, &x, &y)? {
                Some(tiles) => Ok(tiles.stage(from, to, x, y)),
                None => gpu::prepare(target, from, to, x, y),
            },
        }
    }
}
