//! What every filter is.

use std::fmt::Debug;

use cl_runtime::{Context, DeviceKind, Queue};

use crate::device_image::DeviceImage;
use crate::error::Result;
use crate::layout::Layout;

/// An operation on images, with its parameters. It belongs to no device and no image size.
pub trait Filter: Debug + Send + Sync {
    /// Builds the kernels and allocates the memory for images of the layout `input`.
    fn prepare(&self, target: &Target, input: Layout) -> Result<Box<dyn Stage>>;
}

/// A [`Filter`] made ready for one device and one layout. Running it only queues work.
pub trait Stage: Send {
    /// The layout of the images that it writes.
    fn output(&self) -> Layout;

    /// Queues the filtering of `src` into `dst`.
    ///
    /// # Errors
    /// [`Error::Image`](crate::Error::Image) if `src` is not of the layout that this stage was
    /// prepared for, or `dst` is not of its [`output`](Self::output) layout.
    fn run(&mut self, queue: &Queue, src: &DeviceImage, dst: &mut DeviceImage) -> Result<()>;
}

/// Which family of kernels to use. Either runs on any device, to the same accuracy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tuning {
    /// Many small work-items that share local memory.
    Gpu,
    /// A few long work-items, vectorised by hand.
    Cpu,
}

/// Where filters run, and with which kernels.
#[derive(Clone)]
pub struct Target {
    ctx: Context,
    tuning: Tuning,
}

impl Target {
    /// The context's first device, with the kernels that suit it.
    pub fn new(ctx: &Context) -> Self {
        let is_cpu = ctx.device().kind() == DeviceKind::Cpu;
        Self {
            ctx: ctx.clone(),
            tuning: if is_cpu { Tuning::Cpu } else { Tuning::Gpu },
        }
    }

    /// Chooses the kernels by hand: to test a GPU's kernels on a CPU, for one.
    #[must_use]
    pub fn with_tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// The family of kernels.
    pub fn tuning(&self) -> Tuning {
        self.tuning
    }
}
