//! Reading a TIFF's first page, whatever its colour type.

use std::io::{Cursor, Read, Seek};

use image::metadata::Orientation;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::adapt::adapt;
use super::samples::{Model, Page};
use crate::error::Cause;
use crate::file::change::Change;
use crate::file::picture::Picture;

const PREMULTIPLIED_ALPHA: u16 = 1;
const STRAIGHT_ALPHA: u16 = 2;
const PREVIEW_FLAG: u32 = 1;

/// No picture has more, and the pixel limit would not bound the memory of one that did.
const MAX_CHANNELS: usize = 16;

pub(in crate::file::codec) fn size(reader: impl Read + Seek) -> Result<(u32, u32), Cause> {
    Ok(Decoder::new(reader)?.dimensions()?)
}

pub(in crate::file::codec) fn decode(mut bytes: Vec<u8>) -> Result<(Picture, Orientation), Cause> {
    let palette = adapt(&mut bytes)?;
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = usize::MAX;
    let mut decoder = Decoder::new(Cursor::new(&bytes))?.with_limits(limits.clone());
    if is_preview(&mut decoder) {
        return Err("camera raw files are not supported, and its first page is a preview".into());
    }
    let page = describe(&mut decoder, palette)?;
    // Damaged metadata is no reason to refuse good pixels.
    let orientation = decoder.get_tag_unsigned(Tag::Orientation).ok();
    let profile = match decoder.get_tag_u8_vec(Tag::IccProfile) {
        Err(TiffError::IoError(_)) => return Err("cut short".into()),
        profile => profile.ok(),
    };

    limits.decoding_buffer_size = decoder.image_buffer_layout()?.complete_len;
    decoder = decoder.with_limits(limits);
    let mut samples = DecodingResult::U8(Vec::new());
    let planes = decoder.read_image_to_buffer(&mut samples)?.planes;
    let mut picture = page.picture(samples, planes, profile)?;
    if decoder.more_images() {
        picture.changes.push(Change::FirstFrameOnly);
    }
    let orientation = orientation.and_then(Orientation::from_exif);
    Ok((picture, orientation.unwrap_or(Orientation::NoTransforms)))
}

fn is_preview(decoder: &mut Decoder<impl Read + Seek>) -> bool {
    let flags = decoder.get_tag_u32(Tag::NewSubfileType);
    flags.is_ok_and(|flags| flags & PREVIEW_FLAG != 0) && decoder.get_tag(Tag::SubIfd).is_ok()
}

fn describe(
    decoder: &mut Decoder<impl Read + Seek>,
    palette: Option<Vec<u16>>,
) -> Result<Page, Cause> {
    let color = decoder.colortype()?;
    let extra = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?;
    let extra = extra.and_then(|kinds| kinds.first().copied());
    let has_alpha = matches!(extra, Some(PREMULTIPLIED_ALPHA | STRAIGHT_ALPHA));
    let channels = usize::from(color.num_samples());
    let (model, has_alpha) = match color {
        ColorType::Gray(_) => (palette.map_or(Model::Grey, Model::Palette), false),
        ColorType::Multiband { .. } if channels <= MAX_CHANNELS && (has_alpha || channels == 2) => {
            (palette.map_or(Model::Grey, Model::Palette), true)
        }
        ColorType::RGB(_) => (Model::Rgb, false),
        ColorType::RGBA(_) => (Model::Rgb, true),
        ColorType::CMYK(_) => (Model::Cmyk, false),
        ColorType::CMYKA(_) => (Model::Cmyk, true),
        ColorType::YCbCr(8) => (Model::YCbCr, false),
        _ => return Err(format!("the colour type {color:?} is not supported").into()),
    };
    Ok(Page {
        size: decoder.dimensions()?,
        model,
        bits: color.bit_depth(),
        channels,
        has_alpha,
        premultiplied: extra == Some(PREMULTIPLIED_ALPHA),
    })
}
