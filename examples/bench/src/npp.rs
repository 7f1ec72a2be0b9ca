//! NVIDIA Performance Primitives: the peer on an NVIDIA GPU. RGBA8, with a replicated border.

use std::ffi::{c_int, c_uint, c_void};

use anyhow::{Result, ensure};
use cl_filters::image::RgbaImage;
use libloading::Library;

use crate::cuda::{self, Attribute, Cuda, Memory, call};

pub(crate) struct Npp {
    filters: Library,
    cuda: Cuda,
    stream: StreamContext,
}

/// An image on the device, with rows padded as `cudaMallocPitch` pads them.
pub(crate) struct Frame<'a> {
    memory: Memory<'a>,
    size: Pair,
    pitch: c_int,
}

/// The weights of one axis, on the device.
pub(crate) struct Taps<'a>(Memory<'a>);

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

/// Calls a `...Border` filter, whose own arguments stand between the images and the border.
macro_rules! filter {
    ($npp:expr, $name:ident($src:expr, $dst:expr, $($value:expr => $type:ty),*)) => {{
        ensure!($src.size == $dst.size, "the frames differ in size");
        call!($npp.filters, $name(
            $src.memory.address() => *mut c_void, $src.pitch => c_int,
            $src.size => Pair, Pair(0, 0) => Pair,
            $dst.memory.address() => *mut c_void, $dst.pitch => c_int, $dst.size => Pair,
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
            cuda,
            stream,
        })
    }

    pub(crate) fn upload(&self, image: &RgbaImage) -> Result<Frame<'_>> {
        let row = image.width() as usize * 4;
        let pitch = row.next_multiple_of(PITCH_ALIGNMENT);
        let mut padded = vec![0; pitch * image.height() as usize];
        for (to, from) in padded.chunks_exact_mut(pitch).zip(image.chunks_exact(row)) {
            to[..row].copy_from_slice(from);
        }
        let size = Pair(image.width().try_into()?, image.height().try_into()?);
        Ok(Frame {
            memory: self.cuda.upload(&padded)?,
            size,
            pitch: pitch.try_into()?,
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
        unsafe { filter!(self, nppiFilterGaussBorder_8u_C4R_Ctx(src, dst, MASK_5_X_5 => c_int)) };
        Ok(())
    }

    pub(crate) fn gauss(&self, taps: &Taps, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss_5x5`, and there are `len` taps.
        unsafe {
            filter!(self, nppiFilterGaussAdvancedBorder_8u_C4R_Ctx(
                src, dst, taps.len() => c_int, taps.0.address() => *mut c_void
            ));
        }
        Ok(())
    }

    pub(crate) fn rows(&self, taps: &Taps, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss`.
        unsafe {
            filter!(self, nppiFilterRowBorder32f_8u_C4R_Ctx(
                src, dst,
                taps.0.address() => *mut c_void, taps.len() => c_int, taps.len() / 2 => c_int
            ));
        }
        Ok(())
    }

    pub(crate) fn columns(&self, taps: &Taps, src: &Frame, dst: &mut Frame) -> Result<()> {
        // SAFETY: as for `gauss`.
        unsafe {
            filter!(self, nppiFilterColumnBorder32f_8u_C4R_Ctx(
                src, dst,
                taps.0.address() => *mut c_void, taps.len() => c_int, taps.len() / 2 => c_int
            ));
        }
        Ok(())
    }
}

impl Frame<'_> {
    /// The samples, without the padding.
    pub(crate) fn download(&self) -> Result<Vec<u8>> {
        let padded = self.memory.download()?;
        let rows = padded.chunks_exact(self.pitch as usize);
        Ok(rows
            .flat_map(|row| &row[..self.size.0 as usize * 4])
            .copied()
            .collect())
    }
}

impl Taps<'_> {
    fn len(&self) -> c_int {
        (self.0.size() / size_of::<f32>()) as c_int
    }
}
