//! Image filters that run on an OpenCL device, and stay there from one filter to the next.
//!
//! ```
//! use cl_filters::image::{DynamicImage, GrayImage};
//! use cl_filters::{Gaussian, Pipeline, Target};
//! use cl_runtime::Context;
//!
//! let ctx = Context::new()?;
//! let edge = DynamicImage::from(GrayImage::from_raw(4, 1, vec![0, 0, 255, 255]).unwrap());
//!
//! let pipeline = Pipeline::new().then(Gaussian::new(1.0)?);
//! let blurred = pipeline.run(&Target::new(&ctx), &edge)?;
//! assert_eq!(blurred.as_bytes(), [15, 77, 178, 240]);
//! # Ok::<(), cl_filters::Error>(())
//! ```
//!
//! For many frames of one size, [prepare](Filter::prepare) a filter once and [run](Stage::run) it
//! on images that you keep. [`file`](mod@file) reads and writes image files.

mod alpha;
mod bilateral;
mod blur;
mod convolve;
mod device_image;
mod equalize;
mod error;
#[cfg(feature = "files")]
pub mod file;
mod filter;
mod host;
mod kernel;
mod layout;
mod pipeline;
mod rank;
mod resize;
mod rotate;
mod shape;
mod tone;

pub use image;

pub use bilateral::Bilateral;
pub use blur::{BoxBlur, Gaussian};
pub use convolve::{Convolve, Sharpen, Sobel};
pub use device_image::DeviceImage;
pub use equalize::Equalize;
pub use error::{Error, Result};
pub use filter::{Alpha, Filter, Reach, Stage, Target, Tuning};
pub use layout::Layout;
pub use pipeline::{Pipeline, Profile};
pub use rank::{Dilate, Erode, Median};
pub use resize::{Interpolation, Resize};
pub use rotate::Rotate;
pub use tone::{Gamma, Grayscale, Invert, Threshold};
