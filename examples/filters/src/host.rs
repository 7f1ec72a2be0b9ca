//! Images in host memory.

use bytemuck::{Pod, cast_slice_mut};
use image::{ColorType, DynamicImage, ImageBuffer, Pixel};

use crate::error::{Error, Result};
use crate::shape::Shape;

/// An image of zeros, or an error if the host has no room for it.
pub(crate) fn blank(shape: Shape) -> Result<DynamicImage> {
    Ok(match shape.color {
        ColorType::L8 => DynamicImage::ImageLuma8(zeros(shape)?),
        ColorType::La8 => DynamicImage::ImageLumaA8(zeros(shape)?),
        ColorType::Rgb8 => DynamicImage::ImageRgb8(zeros(shape)?),
        ColorType::Rgba8 => DynamicImage::ImageRgba8(zeros(shape)?),
        ColorType::L16 => DynamicImage::ImageLuma16(zeros(shape)?),
        ColorType::La16 => DynamicImage::ImageLumaA16(zeros(shape)?),
        ColorType::Rgb16 => DynamicImage::ImageRgb16(zeros(shape)?),
        ColorType::Rgba16 => DynamicImage::ImageRgba16(zeros(shape)?),
        ColorType::Rgb32F => DynamicImage::ImageRgb32F(zeros(shape)?),
        ColorType::Rgba32F => DynamicImage::ImageRgba32F(zeros(shape)?),
        other => return Err(unsupported(other)),
    })
}

pub(crate) fn bytes_mut(image: &mut DynamicImage) -> Result<&mut [u8]> {
    Ok(match image {
        DynamicImage::ImageLuma8(image) => image,
        DynamicImage::ImageLumaA8(image) => image,
        DynamicImage::ImageRgb8(image) => image,
        DynamicImage::ImageRgba8(image) => image,
        DynamicImage::ImageLuma16(image) => cast_slice_mut(image),
        DynamicImage::ImageLumaA16(image) => cast_slice_mut(image),
        DynamicImage::ImageRgb16(image) => cast_slice_mut(image),
        DynamicImage::ImageRgba16(image) => cast_slice_mut(image),
        DynamicImage::ImageRgb32F(image) => cast_slice_mut(image),
        DynamicImage::ImageRgba32F(image) => cast_slice_mut(image),
        other => return Err(unsupported(other.color())),
    })
}

/// Whether any pixel is less than opaque.
pub(crate) fn is_translucent(image: &DynamicImage) -> bool {
    match image {
        DynamicImage::ImageLumaA8(image) => any_alpha_below::<_, 2>(image, u8::MAX),
        DynamicImage::ImageRgba8(image) => any_alpha_below::<_, 4>(image, u8::MAX),
        DynamicImage::ImageLumaA16(image) => any_alpha_below::<_, 2>(image, u16::MAX),
        DynamicImage::ImageRgba16(image) => any_alpha_below::<_, 4>(image, u16::MAX),
        DynamicImage::ImageRgba32F(image) => any_alpha_below::<_, 4>(image, 1.0),
        _ => false,
    }
}

fn any_alpha_below<T: Copy + PartialOrd, const CHANNELS: usize>(samples: &[T], opaque: T) -> bool {
    // Within a block there is no early exit, so that the loop is vectorised.
    let (pixels, _) = samples.as_chunks::<CHANNELS>();
    pixels.chunks(1024).any(|block| {
        let alphas = block.iter().map(|pixel| pixel[CHANNELS - 1]);
        alphas.fold(false, |found, alpha| found | (alpha < opaque))
    })
}

fn zeros<P: Pixel<Subpixel: Pod>>(shape: Shape) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
    (shape.width as usize)
        .checked_mul(shape.height as usize)
        .and_then(|pixels| pixels.checked_mul(P::CHANNEL_COUNT.into()))
        .and_then(|len| bytemuck::try_zeroed_vec(len).ok())
        .and_then(|samples| ImageBuffer::from_raw(shape.width, shape.height, samples))
        .ok_or_else(|| Error::Image(format!("the host has no room for a {shape} image")))
}

fn unsupported(color: ColorType) -> Error {
    Error::Image(format!("{color:?} images are not supported"))
}
