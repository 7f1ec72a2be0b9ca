//! The Gaussian blur.

mod cpu;
mod gpu;
mod weights;

use cl_runtime::Queue;

use crate::device_image::DeviceImage;
use crate::error::{Error, Result};
use crate::filter::{Filter, Stage, Target, Tuning};
use crate::layout::Layout;
use weights::Bell;

/// A Gaussian blur of radius ⌈3σ⌉, with the border pixels repeated outwards.
///
/// It works on the stored values, each channel by itself, and keeps the colour type. For any σ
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

impl Filter for Gaussian {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        let (ctx, bell) = (target.context(), Bell::new(self.sigma));
        let method = match target.tuning() {
            _ if bell.radius() == 0 => Method::Copy,
            Tuning::Cpu => Method::Bands(cpu::Bands::new(ctx, layout, bell)?),
            Tuning::Gpu if bell.radius() <= gpu::Tiles::MAX_RADIUS => {
                Method::Tiles(gpu::Tiles::new(ctx, layout, bell)?)
            }
            Tuning::Gpu => Method::TwoPasses(gpu::TwoPasses::new(ctx, layout, bell)?),
        };
        Ok(Box::new(Blur { layout, method }))
    }
}

struct Blur {
    layout: Layout,
    method: Method,
}

enum Method {
    Copy,
    Bands(cpu::Bands),
    Tiles(gpu::Tiles),
    TwoPasses(gpu::TwoPasses),
}

impl Stage for Blur {
    fn output(&self) -> Layout {
        self.layout
    }

    fn run(&mut self, queue: &Queue, src: &DeviceImage, dst: &mut DeviceImage) -> Result<()> {
        // The kernels are unchecked, and were built for this layout alone.
        self.layout.expect("source", src.layout())?;
        self.layout.expect("destination", dst.layout())?;
        let (src, dst) = (src.blocks(), dst.blocks_mut());
        Ok(match &mut self.method {
            Method::Copy => queue.copy(src, dst),
            Method::Bands(bands) => bands.run(queue, src, dst),
            Method::Tiles(tiles) => tiles.run(queue, src, dst),
            Method::TwoPasses(passes) => passes.run(queue, src, dst),
        }?)
    }
}
