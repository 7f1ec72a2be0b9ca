//! Image files: PNG, JPEG, TIFF, WebP, BMP and GIF.

mod fit;
mod read;
mod write;

use image::DynamicImage;

pub use fit::Change;
pub use read::read;
pub use write::Output;

/// An image, and what its file says about its colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The pixels, upright.
    pub image: DynamicImage,
    /// The ICC colour profile, if there is one.
    pub icc_profile: Option<Vec<u8>>,
}

impl From<DynamicImage> for Picture {
    fn from(image: DynamicImage) -> Self {
        Self {
            image,
            icc_profile: None,
        }
    }
}

const FORMATS: &str = "PNG, JPEG, TIFF, WebP, BMP or GIF";
