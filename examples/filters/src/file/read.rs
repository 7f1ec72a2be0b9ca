//! Decoding a file.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use image::codecs::tiff::TiffDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::{FORMATS, Picture};
use crate::error::{Cause, Error, Result};
use crate::layout::Layout;

/// Reads an image, whose format is told by its content, and turns it as its EXIF orientation says.
///
/// # Errors
/// [`Error::Read`] if the file is missing, foreign, damaged, or too large for a [`Layout`].
pub fn read(path: impl AsRef<Path>) -> Result<Picture> {
    let path = path.as_ref();
    read_file(path).map_err(|source| Error::Read {
        path: path.to_owned(),
        source,
    })
}

fn read_file(path: &Path) -> Result<Picture, Cause> {
    // The start alone tells a foreign file, however large it is.
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(32).read_to_end(&mut bytes)?;
    let format = match image::guess_format(&bytes) {
        Ok(format) if format.reading_enabled() => format,
        _ if bytes.is_empty() => return Err("the file is empty".into()),
        _ => return Err(format!("it is not a {FORMATS} image").into()),
    };
    file.read_to_end(&mut bytes)?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(&bytes) {
        return Err("the JPEG data is cut short".into());
    }
    decode(&bytes, format)
}

fn decode(bytes: &[u8], format: ImageFormat) -> Result<Picture, Cause> {
    // Room for the largest layout, and for a decoder's own copy of it.
    let mut limits = Limits::default();
    limits.max_alloc = Some(1 << 32);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;

    let (width, height) = decoder.dimensions();
    Layout::new(width, height, decoder.color_type())?;

    // Damaged metadata is no reason to refuse good pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let icc_profile = match format {
        // Under limits, this decoder loses a profile that is large beside the pixels.
        ImageFormat::Tiff => TiffDecoder::new(Cursor::new(bytes))?.icc_profile(),
        _ => decoder.icc_profile(),
    }
    .unwrap_or(None);
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(Picture { image, icc_profile })
}

/// Whether the end-of-image marker is there. The decoder would fill what is missing with grey.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [0xff, 0xd9, ..] => return true,
            // A segment is skipped whole, since it may hold a thumbnail with an end of its own.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => bytes
                .get(2 + usize::from(u16::from_be_bytes([*high, *low]))..)
                .unwrap_or(&[]),
            [_, rest @ ..] => rest,
            [] => return false,
        };
    }
}
