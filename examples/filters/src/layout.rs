//! How an image lies in device memory.

use std::fmt;

use cl_runtime::BuildOptions;
use image::{ColorType, DynamicImage};

use crate::error::{Error, Result};

/// The samples that a kernel handles as one vector.
pub(crate) const CHUNK: usize = 16;

/// Rows are padded to a multiple of this many samples, so that an odd width needs no slow path.
pub(crate) const ROW_ALIGNMENT: u64 = 64;

/// Kernels round the height up to a multiple of this, and must still be able to index with `int`.
const STRIP_ROWS: u64 = 4;

/// An image's size and colour type.
///
/// On the device, pixels are interleaved as on the host, and each row is padded to a multiple of
/// 64 samples. The padding holds no particular values. A layout is never empty, and takes less
/// than 2 GiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    width: u32,
    height: u32,
    color: ColorType,
}

impl Layout {
    /// The layout of a `width` × `height` image.
    ///
    /// # Errors
    /// [`Error::Image`] if it has no pixels, or would take 2 GiB or more.
    pub fn new(width: u32, height: u32, color: ColorType) -> Result<Self> {
        let layout = Self {
            width,
            height,
            color,
        };
        if width == 0 || height == 0 {
            return Err(Error::Image(format!("a {layout} image has no pixels")));
        }
        let row_bytes = layout.padded_samples() * layout.sample_bytes() as u64;
        if row_bytes.saturating_mul(u64::from(height).next_multiple_of(STRIP_ROWS)) >= 1 << 31 {
            return Err(Error::Image(format!(
                "a {layout} image takes 2 GiB or more on the device: scale it down or split it first"
            )));
        }
        Ok(layout)
    }

    /// The layout of an image on the host. It fails as [`new`](Self::new) does.
    pub fn of(image: &DynamicImage) -> Result<Self> {
        Self::new(image.width(), image.height(), image.color())
    }

    /// The pixels in a row.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The channels and their depth.
    pub fn color(self) -> ColorType {
        self.color
    }

    /// The bytes from the start of one row to the start of the next, on the device.
    pub fn pitch_bytes(self) -> usize {
        self.padded_samples() as usize * self.sample_bytes()
    }

    pub(crate) fn channels(self) -> usize {
        self.color.channel_count().into()
    }

    pub(crate) fn sample_bytes(self) -> usize {
        usize::from(self.color.bytes_per_pixel()) / self.channels()
    }

    /// The samples in a row, without the padding.
    pub(crate) fn row_samples(self) -> usize {
        self.width as usize * self.channels()
    }

    /// The chunks in a row, with the padding.
    pub(crate) fn pitch_chunks(self) -> usize {
        self.padded_samples() as usize / CHUNK
    }

    /// The width and the height, as kernels take them.
    pub(crate) fn size(self) -> (i32, i32) {
        (self.width as i32, self.height as i32)
    }

    /// The width, the height and the pitch in chunks, as kernels take them.
    pub(crate) fn kernel_arguments(self) -> (i32, i32, i32) {
        (
            self.width as i32,
            self.height as i32,
            self.pitch_chunks() as i32,
        )
    }

    /// The options that specialise a kernel for this colour type.
    pub(crate) fn build_options(self) -> BuildOptions {
        // Without `-w`, drivers print counts of harmless warnings on the user's terminal.
        BuildOptions::new()
            .flag("-w")
            .define("CHANNELS", self.channels() as i32)
            .define("SAMPLE_BYTES", self.sample_bytes() as i32)
    }

    /// Fails unless `actual` is this layout.
    pub(crate) fn expect(self, role: &str, actual: Self) -> Result<()> {
        if self == actual {
            return Ok(());
        }
        Err(Error::Image(format!(
            "the {role} image is {actual}, but the filter was prepared for {self}: \
             prepare it once for each layout"
        )))
    }

    fn padded_samples(self) -> u64 {
        (u64::from(self.width) * self.channels() as u64).next_multiple_of(ROW_ALIGNMENT)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} {:?}", self.width, self.height, self.color)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_padded_to_64_samples() {
        let pitch = |width, color| Layout::new(width, 1, color).unwrap().pitch_bytes();
        assert_eq!(pitch(1, ColorType::L8), 64);
        assert_eq!(pitch(16, ColorType::Rgba8), 64);
        assert_eq!(pitch(22, ColorType::Rgb16), 256);
    }

    #[test]
    fn empty_and_huge_images_are_refused() {
        let error = |w, h| {
            Layout::new(w, h, ColorType::Rgba32F)
                .unwrap_err()
                .to_string()
        };
        assert!(error(0, 5).contains("no pixels"));
        assert!(error(u32::MAX, u32::MAX).contains("2 GiB"));
        assert!(error(16_384, 8_192).contains("2 GiB"));
        assert!(Layout::new(16_384, 8_188, ColorType::Rgba32F).is_ok());
    }
}
