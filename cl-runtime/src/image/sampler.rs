//! How a kernel reads between and beyond the pixels of an image.

use std::fmt;
use std::sync::Arc;

use opencl3::memory as cl;

use crate::context::Context;
use crate::driver::SamplerHandle;
use crate::error::Result;
use crate::queue::Shared;

/// What a read between the centres of pixels gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// The nearest pixel.
    Nearest,
    /// A blend of the pixels around. Only for float coordinates, and pixels that are read as `f32`.
    Linear,
}

/// What coordinates mean, and what a read outside the image gives.
///
/// Normalised coordinates are floats that run from 0 to 1 across the image. OpenCL defines repeating
/// only for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Addressing {
    /// Coordinates count pixels. Outside is the nearest pixel of the edge.
    ClampToEdge,
    /// Coordinates count pixels. Outside is zero, with an alpha of one if the pixels have none.
    ClampToBorder,
    /// Normalised coordinates. Outside is the nearest pixel of the edge.
    NormalizedClampToEdge,
    /// Normalised coordinates. Outside is zero, with an alpha of one if the pixels have none.
    NormalizedClampToBorder,
    /// Normalised coordinates. The image repeats.
    NormalizedRepeat,
    /// Normalised coordinates. The image repeats, and every other copy is mirrored.
    NormalizedMirror,
}

/// A `sampler_t`: how a kernel reads between and beyond the pixels of an image. Cloning one is cheap.
#[derive(Clone)]
pub struct Sampler(Arc<Inner>);

struct Inner {
    handle: SamplerHandle,
    interpolation: Interpolation,
    addressing: Addressing,
    context: Arc<Shared>,
}

impl Sampler {
    /// A sampler for the kernels of `ctx`.
    pub fn new(
        ctx: &Context,
        interpolation: Interpolation,
        addressing: Addressing,
    ) -> Result<Self> {
        if let Some(device) = ctx.devices().iter().find(|device| !device.has_images()) {
            return Err(device.lacks("images or samplers"));
        }
        let (normalized, outside) = match addressing {
            Addressing::ClampToEdge => (false, cl::CL_ADDRESS_CLAMP_TO_EDGE),
            Addressing::ClampToBorder => (false, cl::CL_ADDRESS_CLAMP),
            Addressing::NormalizedClampToEdge => (true, cl::CL_ADDRESS_CLAMP_TO_EDGE),
            Addressing::NormalizedClampToBorder => (true, cl::CL_ADDRESS_CLAMP),
            Addressing::NormalizedRepeat => (true, cl::CL_ADDRESS_REPEAT),
            Addressing::NormalizedMirror => (true, cl::CL_ADDRESS_MIRRORED_REPEAT),
        };
        let between = match interpolation {
            Interpolation::Nearest => cl::CL_FILTER_NEAREST,
            Interpolation::Linear => cl::CL_FILTER_LINEAR,
        };
        let context = Arc::clone(ctx.shared());
        Ok(Self(Arc::new(Inner {
            handle: SamplerHandle::new(&context.handle, normalized, outside, between)?,
            interpolation,
            addressing,
            context,
        })))
    }

    /// What a read between the centres of pixels gives.
    pub fn interpolation(&self) -> Interpolation {
        self.0.interpolation
    }

    /// What coordinates mean, and what a read outside the image gives.
    pub fn addressing(&self) -> Addressing {
        self.0.addressing
    }

    pub(crate) fn handle(&self) -> &SamplerHandle {
        &self.0.handle
    }

    pub(crate) fn owner(&self) -> &Arc<Shared> {
        &self.0.context
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Sampler({:?}, {:?})",
            self.interpolation(),
            self.addressing()
        )
    }
}
