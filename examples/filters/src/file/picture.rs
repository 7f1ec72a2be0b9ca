//! A decoded file.

use image::DynamicImage;

use super::change::Change;

/// An image, and what its file says about its colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// The pixels, upright.
    pub image: DynamicImage,
    /// The ICC colour profile, if there is one.
    pub icc_profile: Option<Vec<u8>>,
    /// How the image differs from the file that it was read from.
    pub changes: Vec<Change>,
    /// A PNG's other ways of describing its colours, as whole chunks.
    pub(super) png_colour_chunks: Vec<Vec<u8>>,
}

impl From<DynamicImage> for Picture {
    fn from(image: DynamicImage) -> Self {
        Self {
            image,
            icc_profile: None,
            changes: Vec::new(),
            png_colour_chunks: Vec::new(),
        }
    }
}
