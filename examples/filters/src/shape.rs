//! Images of any size, and the parts of them that fit on a device.

use std::fmt;
use std::ops::Range;

use image::{ColorType, DynamicImage};

use crate::error::Result;
use crate::layout::{Layout, ROW_ALIGNMENT};

/// An image's size and colour type. Unlike a [`Layout`], it may be too large for any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) color: ColorType,
}

/// A rectangle of pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub(crate) x: Range<u32>,
    pub(crate) y: Range<u32>,
}

impl Shape {
    pub(crate) fn of(image: &DynamicImage) -> Self {
        Self {
            width: image.width(),
            height: image.height(),
            color: image.color(),
        }
    }

    pub(crate) fn layout(self) -> Result<Layout> {
        Layout::new(self.width, self.height, self.color)
    }

    pub(crate) fn all(self) -> Rect {
        Rect {
            x: 0..self.width,
            y: 0..self.height,
        }
    }

    pub(crate) fn cropped(self, rect: &Rect) -> Self {
        Self {
            width: rect.x.len() as u32,
            height: rect.y.len() as u32,
            ..self
        }
    }

    /// The device memory that it takes as floats, which no filter's buffers exceed.
    pub(crate) fn float_bytes(self) -> u64 {
        let samples = u64::from(self.width) * u64::from(self.color.channel_count());
        let row = 4 * samples.next_multiple_of(ROW_ALIGNMENT);
        row.saturating_mul(u64::from(self.height).next_multiple_of(4))
    }
}

impl From<Layout> for Shape {
    fn from(layout: Layout) -> Self {
        Self {
            width: layout.width(),
            height: layout.height(),
            color: layout.color(),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} {:?}", self.width, self.height, self.color)
    }
}
