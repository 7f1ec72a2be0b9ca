//! JPEG.

use std::io::{BufRead, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, RgbImage};
use jpeg_rusturbo::{ChromaSubsampling, JpegEncoder};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::{ZByteReaderTrait, ZCursor};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::error::Cause;
use crate::file::cmyk;
use crate::file::picture::Picture;

/// From this quality up, colour keeps its full resolution, as in ImageMagick and libvips.
const FULL_COLOUR_QUALITY: u8 = 90;

pub(super) fn size(reader: impl BufRead + Seek) -> Result<(u32, u32), Cause> {
    Ok(header(reader)?.1)
}

fn header<R: ZByteReaderTrait>(reader: R) -> Result<(JpegDecoder<R>, (u32, u32)), Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(reader, options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().ok_or("there is no frame header")?;
    Ok((decoder, (width as u32, height as u32)))
}

pub(super) fn decode(bytes: &[u8], mut samples: Vec<u8>) -> Result<(Picture, Orientation), Cause> {
    if !is_whole(bytes) {
        return Err("cut short".into());
    }
    let (mut decoder, (width, height)) = header(ZCursor::new(bytes))?;
    let space = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => ColorSpace::CMYK,
        _ => ColorSpace::RGB,
    };
    // Oddities between the headers harm no pixel. An error among the pixels does.
    let options = decoder.options().set_strict_mode(true);
    decoder.set_options(options.jpeg_set_out_colorspace(space));

    // Cleared, so that no decoder's slip can show one picture in another.
    samples.clear();
    samples.resize(width as usize * height as usize * space.num_components(), 0);
    decoder.decode_into(&mut samples)?;

    let mut profile = decoder.icc_profile();
    let mut change = None;
    if space == ColorSpace::CMYK {
        // JPEG files store inks inverted.
        samples.iter_mut().for_each(|ink| *ink = !*ink);
        let (rgb, how) = cmyk::to_rgb8(&samples, profile.take().as_deref());
        (samples, change) = (rgb, Some(how));
    }
    let image = match space {
        ColorSpace::Luma => GrayImage::from_raw(width, height, samples).map(DynamicImage::from),
        _ => RgbImage::from_raw(width, height, samples).map(DynamicImage::from),
    };
    let mut picture = Picture::from(image.ok_or("samples are missing")?);
    picture.icc_profile = profile;
    picture.changes.extend(change);
    let orientation = decoder
        .exif()
        .and_then(|exif| Orientation::from_exif_chunk(exif));
    Ok((picture, orientation.unwrap_or(Orientation::NoTransforms)))
}

/// Whether the end-of-image marker is there. Without it, whole scans may be missing.
fn is_whole(mut bytes: &[u8]) -> bool {
    while let Some(marker) = memchr::memchr(0xff, bytes) {
        bytes = &bytes[marker + 1..];
        match bytes {
            [0xd9, ..] => return true,
            // A segment is skipped whole, since it may hold a thumbnail with an end of its own.
            [0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                bytes = bytes.get(1 + length..).unwrap_or_default();
            }
            _ => {}
        }
    }
    false
}

pub(super) fn encode(
    image: &DynamicImage,
    profile: Option<&[u8]>,
    quality: u8,
) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    encoder.set_icc_profile(profile.map(<[u8]>::to_vec));
    encoder.set_subsampling(if quality >= FULL_COLOUR_QUALITY {
        ChromaSubsampling::Yuv444
    } else {
        ChromaSubsampling::Yuv420
    });
    if image.color().has_color() {
        encoder.encode_rgb(image.as_bytes(), image.width(), image.height())?;
    } else {
        encoder.encode_grayscale(image.as_bytes(), image.width(), image.height())?;
    }
    Ok(bytes)
}
