//! An image in device memory.

use cl_runtime::bytemuck::{self, Pod};
use cl_runtime::{Buffer, Context, Queue, Slice, Uint4};
use image::{ColorType, DynamicImage, ImageBuffer, Pixel};

use crate::error::{Error, Result};
use crate::layout::Layout;

/// An image in device memory, with rows padded as its [`Layout`] says.
///
/// Whatever its colour type, it is stored as 16-byte blocks: the widest access that a GPU makes.
#[derive(Debug)]
pub struct DeviceImage {
    layout: Layout,
    blocks: Buffer<Uint4>,
}

impl DeviceImage {
    /// An image whose samples are all zero.
    pub fn zeroed(ctx: &Context, layout: Layout) -> Result<Self> {
        Ok(Self {
            layout,
            blocks: Buffer::zeroed(ctx, block_count(layout))?,
        })
    }

    /// Copies an image to the device.
    pub fn upload(ctx: &Context, image: &DynamicImage) -> Result<Self> {
        let layout = Layout::of(image)?;
        let row_bytes = layout.row_samples() * layout.sample_bytes();
        let mut blocks = vec![Uint4::default(); block_count(layout)];
        let padded: &mut [u8] = bytemuck::cast_slice_mut(&mut blocks);
        let rows = image.as_bytes().chunks_exact(row_bytes);
        for (to, from) in padded.chunks_exact_mut(layout.pitch_bytes()).zip(rows) {
            to[..row_bytes].copy_from_slice(from);
        }
        Ok(Self {
            layout,
            blocks: Buffer::from_slice(ctx, &blocks)?,
        })
    }

    /// Waits for the filters that write this image, and copies it to the host.
    pub fn download(&self, queue: &Queue) -> Result<DynamicImage> {
        let blocks = queue.read(&self.blocks)?;
        let layout = self.layout;
        Ok(match layout.color() {
            ColorType::L8 => DynamicImage::ImageLuma8(unpad(&blocks, layout)),
            ColorType::La8 => DynamicImage::ImageLumaA8(unpad(&blocks, layout)),
            ColorType::Rgb8 => DynamicImage::ImageRgb8(unpad(&blocks, layout)),
            ColorType::Rgba8 => DynamicImage::ImageRgba8(unpad(&blocks, layout)),
            ColorType::L16 => DynamicImage::ImageLuma16(unpad(&blocks, layout)),
            ColorType::La16 => DynamicImage::ImageLumaA16(unpad(&blocks, layout)),
            ColorType::Rgb16 => DynamicImage::ImageRgb16(unpad(&blocks, layout)),
            ColorType::Rgba16 => DynamicImage::ImageRgba16(unpad(&blocks, layout)),
            ColorType::Rgb32F => DynamicImage::ImageRgb32F(unpad(&blocks, layout)),
            ColorType::Rgba32F => DynamicImage::ImageRgba32F(unpad(&blocks, layout)),
            other => return Err(Error::Image(format!("{other:?} images are not supported"))),
        })
    }

    /// The size and the colour type.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The padded rows, for a kernel to read.
    pub fn blocks(&self) -> &Slice<Uint4> {
        &self.blocks
    }

    /// The padded rows, for a kernel to write.
    pub fn blocks_mut(&mut self) -> &mut Slice<Uint4> {
        &mut self.blocks
    }
}

fn block_count(layout: Layout) -> usize {
    layout.pitch_bytes() / size_of::<Uint4>() * layout.height() as usize
}

fn unpad<P>(blocks: &[Uint4], layout: Layout) -> ImageBuffer<P, Vec<P::Subpixel>>
where
    P: Pixel<Subpixel: Pod>,
{
    let mut image = ImageBuffer::<P, _>::new(layout.width(), layout.height());
    let padded: &[P::Subpixel] = bytemuck::cast_slice(blocks);
    let rows = padded.chunks_exact(layout.pitch_bytes() / layout.sample_bytes());
    for (to, from) in image.chunks_exact_mut(layout.row_samples()).zip(rows) {
        to.copy_from_slice(&from[..to.len()]);
    }
    image
}
