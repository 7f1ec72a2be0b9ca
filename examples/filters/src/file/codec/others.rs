//! PNG, WebP, BMP and GIF, through the `image` crate.

use std::io::{BufRead, Cursor, Seek};

use image::codecs::bmp::BmpEncoder;
use image::codecs::gif::{GifDecoder, GifEncoder};
use image::codecs::png::PngEncoder;
use image::codecs::webp::{WebPDecoder, WebPEncoder};
use image::metadata::Orientation;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageEncoder};
use image::{ImageFormat, ImageReader, Limits};

use super::{bmp, png};
use crate::error::Cause;
use crate::file::change::Change;
use crate::file::picture::Picture;

/// What a decoder may allocate besides the image itself, for metadata and rows.
const WORKING_BYTES: u64 = 512 << 20;

pub(super) fn size(format: ImageFormat, reader: impl BufRead + Seek) -> Result<(u32, u32), Cause> {
    Ok(ImageReader::with_format(reader, format).into_dimensions()?)
}

pub(super) fn decode(format: ImageFormat, bytes: &[u8]) -> Result<(Picture, Orientation), Cause> {
    if format == ImageFormat::WebP && !riff_is_whole(bytes) {
        return Err("cut short".into());
    }
    let (width, height) = size(format, Cursor::new(bytes))?;
    let mut limits = Limits::no_limits();
    let pixels = u64::from(width) * u64::from(height);
    limits.max_alloc = Some(pixels.saturating_mul(16).saturating_add(WORKING_BYTES));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;

    // Damaged metadata is no reason to refuse good pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let profile = match format {
        ImageFormat::Bmp => bmp::icc_profile(bytes),
        _ => decoder.icc_profile().unwrap_or(None),
    };
    let mut picture = Picture::from(DynamicImage::from_decoder(decoder)?);
    // A palette is these formats' only way to store grey.
    if format == ImageFormat::Gif || format == ImageFormat::Bmp && bmp::has_palette(bytes) {
        picture.image = without_idle_channels(picture.image, profile.is_none());
    }
    picture.icc_profile = profile;
    if format == ImageFormat::Png {
        picture.png_colour_chunks = png::colour_chunks(bytes);
    }
    if is_animated(format, bytes, limits)? {
        picture.changes.push(Change::FirstFrameOnly);
    }
    Ok((picture, orientation))
}

/// Whether the file is as long as its header says, give or take a byte of padding.
fn riff_is_whole(bytes: &[u8]) -> bool {
    let length = bytes.get(4..).and_then(<[u8]>::first_chunk).copied();
    length.is_some_and(|length| u64::from(u32::from_le_bytes(length)) + 7 <= bytes.len() as u64)
}

fn is_animated(format: ImageFormat, bytes: &[u8], limits: Limits) -> Result<bool, Cause> {
    Ok(match format {
        ImageFormat::Png => png::is_animated(bytes),
        ImageFormat::WebP => WebPDecoder::new(Cursor::new(bytes))?.has_animation(),
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
            decoder.set_limits(limits)?;
            decoder.into_frames().nth(1).transpose()?.is_some()
        }
        _ => false,
    })
}

/// Drops the colour if all is grey, and the alpha if all is opaque.
fn without_idle_channels(image: DynamicImage, may_be_grey: bool) -> DynamicImage {
    let rgba = image.into_rgba8();
    let grey = may_be_grey && rgba.pixels().all(|p| p[0] == p[1] && p[1] == p[2]);
    let opaque = rgba.pixels().all(|p| p[3] == u8::MAX);
    let image = DynamicImage::from(rgba);
    match (grey, opaque) {
        (true, true) => image.into_luma8().into(),
        (true, false) => image.into_luma_alpha8().into(),
        (false, true) => image.into_rgb8().into(),
        (false, false) => image,
    }
}

pub(super) fn encode(
    format: ImageFormat,
    image: &DynamicImage,
    profile: Option<&[u8]>,
) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let out = &mut bytes;
    match format {
        ImageFormat::WebP => encode_with(WebPEncoder::new_lossless(out), image, profile),
        ImageFormat::Bmp => encode_with(BmpEncoder::new(out), image, profile),
        ImageFormat::Gif => encode_with(GifEncoder::new_with_speed(out, 10), image, profile),
        _ => encode_with(PngEncoder::new(out), image, profile),
    }?;
    Ok(bytes)
}

fn encode_with(
    mut encoder: impl ImageEncoder,
    image: &DynamicImage,
    profile: Option<&[u8]>,
) -> Result<(), Cause> {
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile.to_vec())?;
    }
    let (width, height) = (image.width(), image.height());
    Ok(encoder.write_image(image.as_bytes(), width, height, image.color().into())?)
}
