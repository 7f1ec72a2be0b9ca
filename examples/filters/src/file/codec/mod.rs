//! The codecs. JPEG has its own for speed, and TIFF for its many colour types.

mod bmp;
mod jpeg;
mod others;
pub(super) mod png;
mod tiff;

use std::io::{BufRead, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};

use super::format::Format;
use super::picture::Picture;
use crate::error::Cause;

/// The width and the height, from the header alone.
pub(super) fn size(format: Format, reader: impl BufRead + Seek) -> Result<(u32, u32), Cause> {
    match format {
        Format::Jpeg => jpeg::size(reader),
        Format::Tiff => tiff::size(reader),
        _ => others::size(image_format(format), reader),
    }
}

/// The picture as it is stored, and how to turn it.
pub(super) fn decode(
    format: Format,
    bytes: Vec<u8>,
    spare: Vec<u8>,
) -> Result<(Picture, Orientation), Cause> {
    if format == Format::Jpeg {
        return jpeg::decode(&bytes, spare);
    }
    drop(spare);
    match format {
        Format::Tiff => tiff::decode(bytes),
        _ => others::decode(image_format(format), &bytes),
    }
}

/// Encodes an image that has been fitted to the format.
pub(super) fn encode(
    format: Format,
    image: &DynamicImage,
    profile: Option<&[u8]>,
    quality: u8,
) -> Result<Vec<u8>, Cause> {
    match format {
        Format::Jpeg => jpeg::encode(image, profile, quality),
        Format::Tiff => tiff::encode(image, profile),
        _ => others::encode(image_format(format), image, profile),
    }
}

/// Puts a decoder's complaint in a user's terms. They share no error type, hence the text search.
pub(super) fn explain(format: Format, cause: Cause) -> Cause {
    let text = cause.to_string();
    let lowercase = text.to_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| lowercase.contains(word));
    let text = without_jargon(&text);
    if mentions(&[
        "cut short",
        "end of file",
        "eof",
        "fill whole buffer",
        "not enough bytes",
    ]) {
        format!("the {format} data is cut short")
    } else if mentions(&["unsupported", "not support", "cannot yet", "power of two"]) {
        format!("this kind of {format} cannot be read: {text}")
    } else {
        format!("the {format} data is damaged: {text}")
    }
    .into()
}

/// Drops the preambles, and leaves `IDAT` of `ChunkType { type: IDAT, critical: true, … }`.
fn without_jargon(text: &str) -> String {
    let text = text.trim().trim_matches('"').trim_end_matches('.');
    let text = match text.split_once(": ") {
        Some((preamble, rest)) if preamble.contains("ormat error") => rest,
        _ => text.trim_start_matches("unsupported error: "),
    };
    let chunk = text
        .split_once("ChunkType { type: ")
        .and_then(|(before, rest)| {
            let (name, after) = (rest.split_once(", critical")?.0, rest.split_once(" }")?.1);
            Some(format!("{before}{name}{after}"))
        });
    chunk.unwrap_or_else(|| text.to_owned())
}

fn image_format(format: Format) -> ImageFormat {
    match format {
        Format::Png => ImageFormat::Png,
        Format::Jpeg => ImageFormat::Jpeg,
        Format::Tiff => ImageFormat::Tiff,
        Format::WebP => ImageFormat::WebP,
        Format::Bmp => ImageFormat::Bmp,
        Format::Gif => ImageFormat::Gif,
    }
}
