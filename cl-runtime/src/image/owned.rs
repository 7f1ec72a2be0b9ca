//! Images that own their memory.

use std::marker::PhantomData;

use super::area::{Area, Description};
use super::shape::sealed::Coordinates;
use super::shape::{D1, D1Array, D2, D2Array, D3};
use super::view::deref_to_pixels;
use super::{ImageShape, Pixel};
use crate::context::Context;
use crate::error::Result;

/// An image in device memory, of the shape `S`, with [pixels](Pixel) of the type `P`. Name it by
/// an alias such as [`Image2d`].
///
/// It derefs to its [`Pixels`](crate::Pixels), and may be dropped while queued work still uses it.
pub struct Image<S, P> {
    pub(super) area: Area,
    marker: PhantomData<(S, P)>,
}

/// A row of pixels: `image1d_t`.
pub type Image1d<P> = Image<D1, P>;
/// A picture of `[width, height]` pixels: `image2d_t`.
pub type Image2d<P> = Image<D2, P>;
/// A volume of `[width, height, depth]` pixels: `image3d_t`.
pub type Image3d<P> = Image<D3, P>;
/// Rows of one width, `[width, layers]`: `image1d_array_t`.
pub type Image1dArray<P> = Image<D1Array, P>;
/// Pictures of one size, `[width, height, layers]`: `image2d_array_t`.
pub type Image2dArray<P> = Image<D2Array, P>;

impl<S: ImageShape, P: Pixel> Image<S, P> {
    /// An image that holds a copy of `pixels`, row after row with no gaps.
    pub fn from_slice(ctx: &Context, size: S::Size, pixels: &[P::Stored]) -> Result<Self> {
        let bytes = bytemuck::cast_slice(pixels);
        Area::allocate(ctx.shared(), Self::description(size), Some(bytes)).map(Self::new)
    }

    /// An image whose channels are all zero.
    pub fn zeroed(ctx: &Context, size: S::Size) -> Result<Self> {
        Area::allocate(ctx.shared(), Self::description(size), None).map(Self::new)
    }

    /// Whether the context has images of this shape and pixel type.
    pub fn is_supported(ctx: &Context) -> Result<bool> {
        if !ctx.devices().iter().all(|device| device.has_images()) {
            return Ok(false);
        }
        let formats = ctx.shared().handle.image_formats(S::LAYOUT.image_type)?;
        Ok(formats.contains(&P::ENCODING.format))
    }

    pub(super) fn description(size: S::Size) -> Description {
        Description {
            layout: S::LAYOUT,
            encoding: P::ENCODING,
            size: size.padded(1),
        }
    }

    pub(super) fn new(area: Area) -> Self {
        Self {
            area,
            marker: PhantomData,
        }
    }
}

deref_to_pixels!(mut Image<S, P>);
