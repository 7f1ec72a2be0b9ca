//! Making an image fit what a file format can hold.

use std::borrow::Cow;
use std::fmt;

use image::{ColorType, DynamicImage, ImageFormat};

/// Something that an output's format could not hold, and what was done about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The image was laid over white.
    Flattened,
    /// Samples were rounded to this many bits.
    DepthReduced(u8),
    /// A grey image was stored as RGB.
    GreyAsColour,
    /// The colours were reduced to a palette, and transparency to all or nothing.
    Palette,
    /// The ICC profile was left out.
    ProfileDropped,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flattened => {
                write!(
                    f,
                    "the format has no transparency, so the image was laid over white"
                )
            }
            Self::DepthReduced(bits) => {
                write!(
                    f,
                    "the format holds {bits} bits a sample, so the samples were rounded"
                )
            }
            Self::GreyAsColour => write!(f, "the grey image was stored as RGB in this format"),
            Self::Palette => write!(
                f,
                "the format holds 256 colours and no partial transparency"
            ),
            Self::ProfileDropped => write!(f, "the ICC profile does not fit, so it was left out"),
        }
    }
}

/// The nearest image that `format` can hold, and how it differs.
pub(super) fn fit(
    image: &DynamicImage,
    format: ImageFormat,
) -> (Cow<'_, DynamicImage>, Vec<Change>) {
    let from = image.color();
    let from_bits = 8 * (from.bytes_per_pixel() / from.channel_count());
    let bits = from_bits.min(match format {
        ImageFormat::Tiff => 32,
        ImageFormat::Png => 16,
        _ => 8,
    });
    let alpha = from.has_alpha() && format != ImageFormat::Jpeg;
    let colour = from.has_color()
        || match format {
            ImageFormat::Png | ImageFormat::Jpeg => false,
            ImageFormat::Tiff | ImageFormat::Bmp => alpha,
            _ => true,
        };

    let flattened = if from.has_alpha() && !alpha {
        over_white(image)
    } else {
        None
    };
    let changes = [
        (flattened.is_some(), Change::Flattened),
        (bits < from_bits, Change::DepthReduced(bits)),
        (colour && !from.has_color(), Change::GreyAsColour),
        (format == ImageFormat::Gif, Change::Palette),
    ];
    let changes = changes
        .into_iter()
        .filter_map(|(made, change)| made.then_some(change))
        .collect();
    let image = flattened.map_or(Cow::Borrowed(image), Cow::Owned);
    (convert(image, colour, alpha, bits), changes)
}

fn convert(
    image: Cow<'_, DynamicImage>,
    colour: bool,
    alpha: bool,
    bits: u8,
) -> Cow<'_, DynamicImage> {
    let (to, convert): (_, fn(&DynamicImage) -> DynamicImage) = match (colour, alpha, bits) {
        (false, false, 8) => (ColorType::L8, |image| image.to_luma8().into()),
        (false, true, 8) => (ColorType::La8, |image| image.to_luma_alpha8().into()),
        (true, false, 8) => (ColorType::Rgb8, |image| image.to_rgb8().into()),
        (true, true, 8) => (ColorType::Rgba8, |image| image.to_rgba8().into()),
        (true, false, 16) => (ColorType::Rgb16, |image| image.to_rgb16().into()),
        (true, true, 16) => (ColorType::Rgba16, |image| image.to_rgba16().into()),
        // Nothing is ever converted to 16-bit grey or to floats: the image is so already.
        _ => return image,
    };
    if image.color() == to {
        image
    } else {
        Cow::Owned(convert(&image))
    }
}

/// The image over a white ground, or `None` if it is opaque everywhere.
fn over_white(image: &DynamicImage) -> Option<DynamicImage> {
    let mut rgba = image.to_rgba8();
    if rgba.pixels().all(|pixel| pixel[3] == u8::MAX) {
        return None;
    }
    for pixel in rgba.pixels_mut() {
        let alpha = u32::from(std::mem::replace(&mut pixel[3], u8::MAX));
        for sample in &mut pixel.0[..3] {
            *sample = ((u32::from(*sample) * alpha + 255 * (255 - alpha) + 127) / 255) as u8;
        }
    }
    Some(rgba.into())
}
