//! NVIDIA Performance Primitives: the peer on an NVIDIA GPU. Borders are replicated.

use std::ffi::{c_int, c_uint, c_void};

use anyhow::{Result, ensure};
use cl_filters::Layout;
use cl_filters::image::{ColorType, DynamicImage};
use libloading::Library;

use crate::cuda::{self, Attribute, Cuda, Memory, call};

pub(crate) struct Npp {
    filters: Library,
    morphology: Library,
    geometry: Library,
    cuda: Cuda,
    stream: StreamContext,
}

/// An image on the device, with rows padded as `cudaMallocPitch` pads them. It has spare
/// rows above and below, because the median reads beyond the border.
pub(crate) struct Frame<'a> {
    memory: Memory<'a>,
    size: Pair,
    pitch: c_int,
    color: ColorType,
}

/// The weights of one axis or of a square, on the device.
pub(crate) struct Taps<'a>(Memory<'a>);

/// Which sample of a square is picked.
#[derive(Clone, Copy)]
pub(crate) enum Extreme {
    Smallest,
    Largest,
}

/// `NppiInterpolationMode`.
#[derive(Clone, Copy)]
pub(crate) enum Curve {
    Linear = 2,
    Lanczos = 16,
}

/// `NppiRect`.
#[repr(C)]
struct Rect(Pair, Pair);

/// `NppiSize` and `NppiPoint`.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
struct Pair(c_int, c_int);

/// `NppStreamContext`.
#[derive(Clone, Copy)]
#[repr(C)]
struct StreamContext {
    stream: *mut c_void,
    device: c_int,
    multiprocessors: c_int,
    threads_per_multiprocessor: c_int,
    threads_per_block: c_int,
    shared_memory_per_block: usize,
    capability_major: c_int,
    capability_minor: c_int,
    stream_flags: c_uint,
    reserved: c_int,
}

const BORDER_REPLICATE: c_int = 2;
const MASK_5_X_5: c_int = 201;
const PITCH_ALIGNMENT: usize = 512;
const SPARE_ROWS: usize = 128;

/// Calls a `...Border` filter, whose own arguments stand between the images and the border.
macro_rules! filter {
    ($npp:expr, [$name:expr]($src:expr, $dst:expr, $($value:expr => $type:ty),*)) => {
        filter!($npp, filters, [$name]($src, $dst, $($value => $type),*))
    };
    ($npp:expr, $library:ident, [$name:expr]($src:expr, $dst:expr, $($value:expr => $type:ty),*)) => {{
        ensure!($src.size == $dst.size, "the frames differ in size");
        call!($npp.$library, [$src.function($name, $dst)?](
            $src.start() => *mut c_void, $src.pitch => c_int,
            $src.size => Pair, Pair(0, 0) => Pair,
            $dst.start() => *mut c_void, $dst.pitch => c_int, $dst.size => Pair,
            $($value => $type,)*
            BORDER_REPLICATE => c_int, $npp.stream => StreamContext,
        ));
    }};
}

impl Npp {
    pub(crate) fn load() -> Result<Self> {
        let cuda = Cuda::load()?;
        let stream = StreamContext {
            stream: std::ptr::null_mut(),
            device: 0,
            multiprocessors: cuda.attribute(Attribute::Multiprocessors)?,
            threads_per_multiprocessor: cuda.attribute(Attribute::ThreadsPerMultiprocessor)?,
            threads_per_block: cuda.attribute(Attribute::ThreadsPerBlock)?,
            shared_memory_per_block: cuda.attribute(Attribute::SharedMemoryPerBlock)? as usize,
            capability_major: cuda.attribute(Attribute::CapabilityMajor)?,
            capability_minor: cuda.attribute(Attribute::CapabilityMinor)?,
            stream_flags: 0,
            reserved: 0,
        };
        Ok(Self {
            filters: cuda::load("nppif")?,
            morphology: cuda::load("nppim")?,
            geometry: cuda::load("nppig")?,
            cuda,
            stream,
        })
    }

    pub(crate) fn upload(&self, image: &DynamicImage) -> Result<Frame<'_>> {
        let row = image.width() as usize * usize::from(image.color().bytes_per_pixel());
        let pitch = row.next_multiple_of(PITCH_ALIGNMENT);
        let mut padded = vec![0; pitch * (image.height() as usize + 2 * SPARE_ROWS)];
        for (to, from) in padded
            .chunks_exact_mut(pitch)
            .skip(SPARE_ROWS)
            .zip(image.as_bytes().chunks_exact(row))
        {
            to[..row].copy_from_slice(from);
        }
        let size = Pair(image.width().try_into()?, image.height().try_into()?);
        Ok(Frame {
            memory: self.cuda.upload(&padded)?,
            size,
            pitch: pitch.try_into()?,
            color: image.color(),
        })
    }

    /// A frame of zeros.
    pub(crate) fn blank(&self, layout: Layout) -> Result<Frame<'_>> {
        let row = layout.width() as usize * usize::from(layout.color().bytes_per_pixel());
        let (pitch, rows) = (
            row.next_multiple_of(PITCH_ALIGNMENT),
            layout.height() as usize,
        );
        Ok(Frame {
            memory: self.cuda.zeroed(pitch * (rows + 2 * SPARE_ROWS))?,
            size: Pair(layout.width().try_into()?, rows.try_into()?),
            pitch: pitch.try_into()?,
            color: layout.color(),
        })
    }

    pub(crate) fn taps(&self, weights: &[f32]) -> Result<Taps<'_>> {
        self.cuda.upload(weights).map(Taps)
    }

    pub(crate) fn finish(&self) -> Result<()> {
        self.cuda.finish()
    }

    /// The 5×5 Gaussian with NPP's own weights.
    pub(crate) fn gauss_5x5(&self, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: the types are those of NPP's header, and each frame has its stated size.
        unsafe { filter!(self, ["FilterGaussBorder"](src, dst, MASK_5_X_5 => c_int)) };
        Ok(())
    }

    pub(crate) fn gauss(&self, taps: &Taps, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss_5x5`, and there are `len` taps.
        unsafe {
            filter!(self, ["FilterGaussAdvancedBorder"](
                src, dst, taps.len() => c_int, taps.0.address() => *mut c_void
            ));
        }
        Ok(())
    }

    pub(crate) fn rows(&self, taps: &Taps, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss`.
        unsafe {
            filter!(self, ["FilterRowBorder32f"](
                src, dst,
                taps.0.address() => *mut c_void, taps.len() => c_int, taps.len() / 2 => c_int
            ));
        }
        Ok(())
    }

    pub(crate) fn columns(&self, taps: &Taps, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss`.
        unsafe {
            filter!(self, ["FilterColumnBorder32f"](
                src, dst,
                taps.0.address() => *mut c_void, taps.len() => c_int, taps.len() / 2 => c_int
            ));
        }
        Ok(())
    }

    pub(crate) fn box_blur(&self, side: usize, src: &Frame, dst: &mut Frame) -> Result<()> {
        let (size, centre) = square(side);
        // SAFETY: as for `gauss_5x5`.
        unsafe { filter!(self, ["FilterBoxBorder"](src, dst, size => Pair, centre => Pair)) };
        Ok(())
    }

    pub(crate) fn extreme(
        &self,
        extreme: Extreme,
        side: usize,
        src: &Frame,
        dst: &mut Frame,
    ) -> Result<()> {
        let family = match extreme {
            Extreme::Smallest => "FilterMinBorder",
            Extreme::Largest => "FilterMaxBorder",
        };
        let (size, centre) = square(side);
        // SAFETY: as for `gauss_5x5`.
        unsafe { filter!(self, [family](src, dst, size => Pair, centre => Pair)) };
        Ok(())
    }

    pub(crate) fn convolve(&self, matrix: &Taps, src: &Frame, dst: &mut Frame) -> Result<()> {
        let (size, centre) = square(matrix.len().isqrt() as usize);
        // SAFETY: as for `gauss_5x5`, and the matrix has at least that size.
        unsafe {
            filter!(self, ["FilterBorder32f"](
                src, dst, matrix.0.address() => *mut c_void, size => Pair, centre => Pair
            ));
        }
        Ok(())
    }

    pub(crate) fn sobel_x(&self, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss_5x5`.
        unsafe { filter!(self, ["FilterSobelVertBorder"](src, dst,)) };
        Ok(())
    }

    pub(crate) fn morphology(
        &self,
        extreme: Extreme,
        side: usize,
    ) -> Result<impl Fn(&Frame, &mut Frame) -> Result<()>> {
        let family = match extreme {
            Extreme::Smallest => "ErodeBorder",
            Extreme::Largest => "DilateBorder",
        };
        let (mask, (size, centre)) = (self.cuda.upload(&vec![1u8; side * side])?, square(side));
        Ok(move |src: &Frame, dst: &mut Frame| {
            // SAFETY: as for `gauss_5x5`, and the mask has that size.
            unsafe {
                filter!(self, morphology, [family](
                    src, dst, mask.address() => *mut c_void, size => Pair, centre => Pair
                ));
            }
            Ok(())
        })
    }

    /// The sigmas are those of colour and of space.
    pub(crate) fn bilateral(
        &self,
        radius: u32,
        sigmas: [f64; 2],
        src: &Frame,
        dst: &mut Frame,
    ) -> Result<()> {
        let [colour, space] = sigmas.map(|sigma| (sigma * sigma) as f32);
        // SAFETY: as for `gauss_5x5`.
        unsafe {
            filter!(self, ["FilterBilateralGaussBorder"](
                src, dst, radius.try_into()? => c_int, 1 => c_int, colour => f32, space => f32
            ));
        }
        Ok(())
    }

    pub(crate) fn resize(&self, curve: Curve, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss_5x5`.
        unsafe {
            call!(self.geometry, [src.function("Resize", dst)?](
                src.start() => *mut c_void, src.pitch => c_int, src.size => Pair, src.all() => Rect,
                dst.start() => *mut c_void, dst.pitch => c_int, dst.size => Pair, dst.all() => Rect,
                curve as c_int => c_int, self.stream => StreamContext,
            ));
        }
        Ok(())
    }

    /// `map` takes a pixel of `dst` to its place in `src`. Pixels from beyond it are not written.
    pub(crate) fn warp(&self, map: &[[f64; 3]; 2], src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss_5x5`, and it reads six coefficients.
        unsafe {
            call!(self.geometry, [src.function("WarpAffineBack", dst)?](
                src.start() => *mut c_void, src.size => Pair, src.pitch => c_int, src.all() => Rect,
                dst.start() => *mut c_void, dst.pitch => c_int, dst.all() => Rect,
                map.as_ptr() => *const [f64; 3], Curve::Linear as c_int => c_int,
                self.stream => StreamContext,
            ));
        }
        Ok(())
    }

    /// A median for frames of the size and colour type of `like`.
    pub(crate) fn median(
        &self,
        side: usize,
        like: &Frame,
    ) -> Result<impl Fn(&Frame, &mut Frame) -> Result<()> + use<'_>> {
        ensure!(
            side / 2 < SPARE_ROWS,
            "the median reaches beyond the spare rows"
        );
        let (frame, (size, centre), mut bytes) = (like.size, square(side), 0);
        // SAFETY: the types are those of NPP's header, and it writes one `Npp32u`.
        unsafe {
            call!(self.filters, [like.function("FilterMedianGetBufferSize", like)?](
                frame => Pair, size => Pair, &mut bytes => *mut c_uint, self.stream => StreamContext
            ));
        }
        let color = like.color;
        let scratch = self.cuda.upload(&vec![0u8; bytes.max(1) as usize])?;
        Ok(move |src: &Frame, dst: &mut Frame| {
            ensure!(
                src.size == frame && dst.size == frame && src.color == color,
                "the frames differ in size or colour type"
            );
            // SAFETY: the scratch is as large as NPP asked, and the spare rows hold the border.
            unsafe {
                call!(self.filters, [src.function("FilterMedian", dst)?](
                    src.start() => *mut c_void, src.pitch => c_int,
                    dst.start() => *mut c_void, dst.pitch => c_int, frame => Pair,
                    size => Pair, centre => Pair, scratch.address() => *mut c_void,
                    self.stream => StreamContext,
                ));
            }
            Ok(())
        })
    }
}

/// The size and the anchor of a square mask.
fn square(side: usize) -> (Pair, Pair) {
    let side = side as c_int;
    (Pair(side, side), Pair(side / 2, side / 2))
}

impl Frame<'_> {
    /// The name of the function of this `family` that writes such a frame to `dst`. Those of one
    /// family differ only in the type of their samples.
    fn function(&self, family: &str, dst: &Self) -> Result<String> {
        ensure!(self.color == dst.color, "the frames differ in colour type");
        let channels = self.color.channel_count();
        let sample = match self.color.bytes_per_pixel() / channels {
            1 => "8u",
            2 => "16u",
            _ => "32f",
        };
        // Where the samples are floats, that the weights are too goes without saying.
        let family = family.strip_suffix(sample).unwrap_or(family);
        Ok(format!("nppi{family}_{sample}_C{channels}R_Ctx"))
    }

    fn all(&self) -> Rect {
        Rect(Pair(0, 0), self.size)
    }

    fn start(&self) -> *mut c_void {
        self.memory
            .address()
            .wrapping_byte_add(SPARE_ROWS * self.pitch as usize)
    }

    /// The samples, without the padding.
    pub(crate) fn download(&self) -> Result<Vec<u8>> {
        let padded = self.memory.download()?;
        let rows = padded.chunks_exact(self.pitch as usize);
        let rows = rows.skip(SPARE_ROWS).take(self.size.1 as usize);
        let len = self.size.0 as usize * usize::from(self.color.bytes_per_pixel());
        Ok(Vec::from_iter(rows.map(|row| &row[..len])).concat())
    }
}

impl Taps<'_> {
    fn len(&self) -> c_int {
        (self.0.size() / size_of::<f32>()) as c_int
    }
}
