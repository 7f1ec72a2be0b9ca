//! An image in device memory.

use cl_runtime::{Buffer, Context, Queue, Slice, Uint4};
use image::DynamicImage;

use crate::error::Result;
use crate::host;
use crate::layout::Layout;
use crate::shape::{Rect, Shape};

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
        let mut uploaded = Self::zeroed(ctx, Layout::of(image)?)?;
        uploaded.write(ctx.queue(), image, &Shape::of(image).all())?;
        Ok(uploaded)
    }

    /// Waits for the filters that write this image, and copies it to the host.
    pub fn download(&self, queue: &Queue) -> Result<DynamicImage> {
        let shape = Shape::from(self.layout);
        let mut image = host::blank(shape)?;
        self.read(queue, 0, &mut image, &shape.all())?;
        Ok(image)
    }

    /// Fills this image from `rect` of `image`, which is of its size and colour type.
    pub(crate) fn write(&mut self, queue: &Queue, image: &DynamicImage, rect: &Rect) -> Result<()> {
        let (start, pitch, row_bytes) = placement(image, rect);
        let mut blocks = vec![Uint4::default(); block_count(self.layout)];
        let padded: &mut [u8] = bytemuck::cast_slice_mut(&mut blocks);
        let rows = image.as_bytes()[start..].chunks(pitch);
        for (to, from) in padded.chunks_exact_mut(self.layout.pitch_bytes()).zip(rows) {
            to[..row_bytes].copy_from_slice(&from[..row_bytes]);
        }
        Ok(queue.write(&mut self.blocks, &blocks)?)
    }

    /// Fills `rect` of `image` from the rows that start at `first_row`.
    pub(crate) fn read(
        &self,
        queue: &Queue,
        first_row: u32,
        image: &mut DynamicImage,
        rect: &Rect,
    ) -> Result<()> {
        let (start, pitch, row_bytes) = placement(image, rect);
        let blocks = queue.read(&self.blocks)?;
        let padded: &[u8] = bytemuck::cast_slice(&blocks);
        let rows = padded.chunks_exact(self.layout.pitch_bytes());
        let rows = rows.skip(first_row as usize).take(rect.y.len());
        for (to, from) in host::bytes_mut(image)?[start..].chunks_mut(pitch).zip(rows) {
            to[..row_bytes].copy_from_slice(&from[..row_bytes]);
        }
        Ok(())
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

/// Where `rect` starts in the bytes of `image`, how far apart its rows are, and how long.
fn placement(image: &DynamicImage, rect: &Rect) -> (usize, usize, usize) {
    let pixel = usize::from(image.color().bytes_per_pixel());
    let pitch = image.width() as usize * pixel;
    let start = rect.y.start as usize * pitch + rect.x.start as usize * pixel;
    (start, pitch, rect.x.len() * pixel)
}
