//! Image filters that run on an OpenCL device, and stay there from one filter to the next.
//!
//! ```
//! use cl_filters::image::{DynamicImage, GrayImage};
//! use cl_filters::{DeviceImage, Gaussian, Pipeline, Target};
//! use cl_runtime::Context;
//!
//! let ctx = Context::new()?;
//! let edge = DynamicImage::from(GrayImage::from_raw(4, 1, vec![0, 0, 255, 255]).unwrap());
//!
//! let pipeline = Pipeline::new().then(Gaussian::new(1.0)?);
//! let blurred = pipeline.apply(&Target::new(&ctx), DeviceImage::upload(&ctx, &edge)?)?;
//! assert_eq!(blurred.download(ctx.queue())?.as_bytes(), [15, 77, 178, 240]);
//! # Ok::<(), cl_filters::Error>(())
//! ```
//!
//! For many frames of one size, [prepare](Filter::prepare) a filter once and [run](Stage::run) it
//! on images that you keep. [`file`](mod@file) reads and writes image files.

mod device_image;
mod error;
pub mod file;
mod filter;
mod gaussian;
mod layout;
mod pipeline;

pub use image;

pub use device_image::DeviceImage;
pub use error::{Error, Result};
pub use filter::{Filter, Stage, Target, Tuning};
pub use gaussian::Gaussian;
pub use layout::Layout;
pub use pipeline::Pipeline;
