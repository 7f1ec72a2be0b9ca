//! An image in device memory.

use cl_runtime::{Buffer, Context, Queue, Rect as Bytes, Slice, Uint4};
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
        let (on_device, on_host) = self.rectangles(0, image, rect);
        let (mut to, from) = (self.blocks.cast_mut::<u8>()?, image.as_bytes());
        Ok(queue.write_rect(&mut to, on_device, from, on_host)?)
    }

    /// Fills `rect` of `image` from the rows that start at `first_row`.
    pub(crate) fn read(
        &self,
        queue: &Queue,
        first_row: u32,
        image: &mut DynamicImage,
        rect: &Rect,
    ) -> Result<()> {
        let (on_device, on_host) = self.rectangles(first_row, image, rect);
        let (from, to) = (self.blocks.cast::<u8>()?, host::bytes_mut(image)?);
        Ok(queue.read_rect(&from, on_device, to, on_host)?)
    }

    /// The bytes of the rows from `first_row` on, and those of `rect` of `image`.
    fn rectangles(&self, first_row: u32, image: &DynamicImage, rect: &Rect) -> (Bytes, Bytes) {
        let pixel = usize::from(image.color().bytes_per_pixel());
        let bytes = Bytes::new([rect.x.len() * pixel, rect.y.len()]);
        let corner = [rect.x.start as usize * pixel, rect.y.start as usize];
        (
            bytes
                .at([0, first_row as usize])
                .row_pitch(self.layout.pitch_bytes()),
            bytes.at(corner).row_pitch(image.width() as usize * pixel),
        )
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
