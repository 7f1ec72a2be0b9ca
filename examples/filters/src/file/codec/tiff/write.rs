//! Writing a TIFF, uncompressed.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, Pixel};
use tiff::TiffResult;
use tiff::encoder::colortype::{ColorType, Gray8, Gray16, RGB8, RGB16, RGB32Float};
use tiff::encoder::{TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard, TiffValue};
use tiff::tags::{ExtraSamples, Tag, Type};

use crate::error::Cause;

/// Past this, 32-bit offsets may not reach the end of the file.
const CLASSIC_BYTES: usize = 4_000_000_000;

pub(in crate::file::codec) fn encode(
    image: &DynamicImage,
    profile: Option<&[u8]>,
) -> Result<Vec<u8>, Cause> {
    if image.as_bytes().len() <= CLASSIC_BYTES {
        encode_as::<TiffKindStandard>(image, profile)
    } else {
        encode_as::<TiffKindBig>(image, profile)
    }
}

fn encode_as<K: TiffKind>(image: &DynamicImage, profile: Option<&[u8]>) -> Result<Vec<u8>, Cause> {
    Ok(match image {
        DynamicImage::ImageLuma8(image) => write::<K, Gray8, _>(image, profile),
        DynamicImage::ImageLumaA8(image) => write::<K, Gray8, _>(image, profile),
        DynamicImage::ImageRgb8(image) => write::<K, RGB8, _>(image, profile),
        DynamicImage::ImageRgba8(image) => write::<K, RGB8, _>(image, profile),
        DynamicImage::ImageLuma16(image) => write::<K, Gray16, _>(image, profile),
        DynamicImage::ImageLumaA16(image) => write::<K, Gray16, _>(image, profile),
        DynamicImage::ImageRgb16(image) => write::<K, RGB16, _>(image, profile),
        DynamicImage::ImageRgba16(image) => write::<K, RGB16, _>(image, profile),
        DynamicImage::ImageRgb32F(image) => write::<K, RGB32Float, _>(image, profile),
        DynamicImage::ImageRgba32F(image) => write::<K, RGB32Float, _>(image, profile),
        _ => return Err(format!("{:?} images are not supported", image.color()).into()),
    }?)
}

/// `C` is the colour type without its alpha.
fn write<K: TiffKind, C: ColorType, P: Pixel<Subpixel = C::Inner>>(
    image: &ImageBuffer<P, Vec<C::Inner>>,
    profile: Option<&[u8]>,
) -> TiffResult<Vec<u8>>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::<_, K>::new_generic(&mut bytes)?;
    let mut page = file.new_image::<C>(image.width(), image.height())?;
    if P::HAS_ALPHA {
        page.extra_samples(&[ExtraSamples::UnassociatedAlpha])?;
    }
    if let Some(profile) = profile {
        let entry = page.encoder().write_entry_bytes(Type::UNDEFINED, profile)?;
        let tags = [(Tag::IccProfile, entry)].into_iter().collect();
        page.encoder().extend_from(&tags);
    }
    page.write_data(image.as_raw())?;
    Ok(bytes.into_inner())
}
