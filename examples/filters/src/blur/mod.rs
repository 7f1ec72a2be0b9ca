//! The Gaussian and the box blur, which differ only in their weights.

mod cpu;
mod gpu;
mod tiles;
mod weights;

use crate::error::{Error, Result};
use crate::filter::{Alpha, Filter, Reach, Stage, Target, Tuning};
use crate::kernel::{copy, stage};
use crate::layout::Layout;
use weights::Curve;

/// A Gaussian blur of radius ⌈3σ⌉, with the border pixels repeated outwards.
///
/// It works on the stored values, and keeps the colour type. For any σ
/// and size, the result is within one level of exact arithmetic. In a float image a level is
/// 1/65535 of the largest magnitude, and an infinity or a NaN spoils the pixels around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaussian {
    sigma: f64,
}

impl Gaussian {
    /// A blur whose standard deviation is `sigma` pixels. Zero leaves an image as it is.
    ///
    /// # Errors
    /// [`Error::Parameter`] if `sigma` is negative, infinite or NaN.
    pub fn new(sigma: f64) -> Result<Self> {
        if sigma.is_finite() && sigma >= 0.0 {
            return Ok(Self { sigma });
        }
        Err(Error::Parameter(format!(
            "a Gaussian's sigma must be a finite number of pixels, 0 or more, not {sigma}"
        )))
    }
}

/// The mean of the square of 2 × radius + 1 pixels a side, with the border pixels repeated
/// outwards. It is as accurate as a [`Gaussian`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxBlur {
    radius: u32,
}

impl BoxBlur {
    /// A blur of any radius. Zero leaves an image as it is.
    pub fn new(radius: u32) -> Self {
        Self { radius }
    }
}

macro_rules! blur_filter {
    ($filter:ident, $curve:expr) => {
        impl Filter for $filter {
            fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
                prepare($curve(self), target, layout)
            }

            fn alpha(&self) -> Alpha {
                match $curve(self).radius() {
                    0 => Alpha::Unaided,
                    _ => Alpha::Premultiply,
                }
            }

            fn reach(&self) -> Reach<'_> {
                Reach::rows($curve(self).radius().try_into().unwrap_or(u32::MAX))
            }
        }
    };
}
blur_filter!(Gaussian, |blur: &Gaussian| Curve::bell(blur.sigma));
blur_filter!(BoxBlur, |blur: &BoxBlur| Curve::flat(blur.radius));

fn prepare(curve: Curve, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
    let ctx = target.context();
    Ok(match target.tuning() {
        _ if curve.radius() == 0 => copy(layout),
        Tuning::Cpu => {
            let mut bands = cpu::Bands::new(ctx, layout, curve)?;
            stage(layout, layout, move |queue, src, dst| {
                bands.run(queue, src, dst)
            })
        }
        Tuning::Gpu if curve.is_flat() && curve.radius() <= 3 && layout.sample_bytes() == 1 => {
            gpu::small_box(target, layout, curve.radius())?
        }
        Tuning::Gpu => match tiles::prepare(target, layout, curve)? {
            Some(tiles) => tiles,
            None => {
                let mut passes = gpu::TwoPasses::new(ctx, layout, curve)?;
                stage(layout, layout, move |queue, src, dst| {
                    passes.run(queue, src, dst)
                })
            }
        },
    })
}
