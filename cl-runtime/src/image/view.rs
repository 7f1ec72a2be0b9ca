//! Borrowed pixels.

use std::fmt;
use std::marker::PhantomData;

use super::shape::sealed::Coordinates;
use super::{Area, ImageShape};
use crate::context::Context;
use crate::error::Result;

/// A box of pixels in device memory: to an [`Image`](crate::Image) and its views what
/// [`Slice`](crate::Slice) is to a buffer and its views. Transfers take it; kernels take whole images.
#[repr(transparent)]
pub struct Pixels<S, P> {
    marker: PhantomData<(S, P)>,
    /// Exactly one. Being unsized stops `mem::swap` from moving a view's area into an image.
    area: [Area],
}

/// A part of an image, borrowed for reading. It derefs to [`Pixels`].
pub struct ImageView<'a, S, P> {
    area: Area,
    borrow: PhantomData<&'a (S, P)>,
}

/// A part of an image, borrowed for writing. It derefs to [`Pixels`].
pub struct ImageViewMut<'a, S, P> {
    area: Area,
    borrow: PhantomData<&'a mut (S, P)>,
}

impl<S: ImageShape, P> Pixels<S, P> {
    /// The size, in the form that the image was made with. It is a valid range for a launch.
    pub fn size(&self) -> S::Size {
        S::Size::first_of(self.area().extent.size)
    }

    /// The number of pixels in a row.
    pub fn width(&self) -> usize {
        self.area().extent.size[0]
    }

    /// The number of rows in a picture: 1 for a 1D image or an array of them.
    pub fn height(&self) -> usize {
        match S::LAYOUT.kind {
            cl_syntax::ImageKind::Image1dArray => 1,
            _ => self.area().extent.size[1],
        }
    }

    /// The number of pixels.
    pub fn len(&self) -> usize {
        self.area().len()
    }

    /// Whether there are no pixels, which only a view can have.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The context that the image belongs to.
    pub fn context(&self) -> Context {
        Context::of(self.area().context())
    }

    /// Borrows the box of this size whose first pixel is at `origin`.
    pub fn view(&self, origin: S::Size, size: S::Size) -> Result<ImageView<'_, S, P>> {
        Ok(ImageView {
            area: self.area().part(origin.padded(0), size.padded(1))?,
            borrow: PhantomData,
        })
    }

    /// Borrows a box for writing.
    pub fn view_mut(&mut self, origin: S::Size, size: S::Size) -> Result<ImageViewMut<'_, S, P>> {
        Ok(ImageViewMut {
            area: self.area().part(origin.padded(0), size.padded(1))?,
            borrow: PhantomData,
        })
    }
}

impl<S, P> Pixels<S, P> {
    pub(crate) fn area(&self) -> &Area {
        &self.area[0]
    }

    pub(super) fn of(area: &Area) -> &Self {
        let one = std::ptr::from_ref(std::slice::from_ref(area));
        // SAFETY: `Pixels` is a transparent wrapper of `[Area]`.
        unsafe { &*(one as *const Self) }
    }

    pub(super) fn of_mut(area: &mut Area) -> &mut Self {
        let one = std::ptr::from_mut(std::slice::from_mut(area));
        // SAFETY: `Pixels` is a transparent wrapper of `[Area]`.
        unsafe { &mut *(one as *mut Self) }
    }
}

impl<S, P> fmt::Debug for Pixels<S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.area(), f)
    }
}

/// Makes a type with an `area` field deref to `Pixels`, and print like them.
macro_rules! deref_to_pixels {
    (mut $owner:ty) => {
        deref_to_pixels!($owner);

        impl<S, P> std::ops::DerefMut for $owner {
            fn deref_mut(&mut self) -> &mut Self::Target {
                $crate::image::Pixels::of_mut(&mut self.area)
            }
        }
    };
    ($owner:ty) => {
        impl<S, P> std::ops::Deref for $owner {
            type Target = $crate::image::Pixels<S, P>;

            fn deref(&self) -> &Self::Target {
                $crate::image::Pixels::of(&self.area)
            }
        }

        impl<S, P> std::fmt::Debug for $owner {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }
    };
}
pub(super) use deref_to_pixels;

deref_to_pixels!(ImageView<'_, S, P>);
deref_to_pixels!(mut ImageViewMut<'_, S, P>);
