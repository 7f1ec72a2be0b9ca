//! As much of CUDA's runtime as NPP needs. It is loaded when asked for, so building needs no CUDA.

use std::ffi::{c_int, c_void};

use anyhow::{Result, anyhow, ensure};
use cl_runtime::bytemuck::{self, Pod};
use libloading::Library;

/// Calls a C function of a library, and fails unless it returns the status 0.
///
/// The caller's `unsafe` vouches for the argument types, which are spelled out, and their values.
macro_rules! call {
    ($library:expr, $name:ident($($arguments:tt)*)) => {
        call!($library, [stringify!($name)]($($arguments)*))
    };
    ($library:expr, [$name:expr]($($value:expr => $type:ty),* $(,)?)) => {{
        let name: &str = &$name;
        let function = $library.get::<unsafe extern "C" fn($($type),*) -> std::ffi::c_int>(name)?;
        let status = function($($value),*);
        anyhow::ensure!(status == 0, "{name} failed with status {status}");
    }};
}
pub(crate) use call;

/// Loads one of CUDA's libraries, from the linker's search path or the toolkit's usual folder.
pub(crate) fn load(name: &str) -> Result<Library> {
    let file = format!("lib{name}.so");
    let places = [
        format!("{file}.13"),
        format!("{file}.12"),
        format!("/usr/local/cuda/lib64/{file}"),
    ];
    // SAFETY: CUDA's libraries may be loaded at any time.
    let library = places
        .iter()
        .find_map(|place| unsafe { Library::new(place.as_str()) }.ok());
    library.ok_or_else(|| anyhow!("{file} was not found; install the CUDA toolkit, 12 or 13"))
}

/// CUDA's runtime, on its first device.
pub(crate) struct Cuda(Library);

/// Memory on that device.
pub(crate) struct Memory<'a> {
    cuda: &'a Cuda,
    address: *mut c_void,
    size: usize,
}

/// The values of `cudaDeviceAttr` that are asked for.
#[derive(Clone, Copy)]
pub(crate) enum Attribute {
    ThreadsPerBlock = 1,
    SharedMemoryPerBlock = 8,
    Multiprocessors = 16,
    ThreadsPerMultiprocessor = 39,
    CapabilityMajor = 75,
    CapabilityMinor = 76,
}

const HOST_TO_DEVICE: c_int = 1;
const DEVICE_TO_HOST: c_int = 2;

impl Cuda {
    pub(crate) fn load() -> Result<Self> {
        let (library, mut devices) = (load("cudart")?, 0);
        // SAFETY: it writes one `int`.
        unsafe { call!(library, cudaGetDeviceCount(&mut devices => *mut c_int)) };
        ensure!(
            devices == 1,
            "CUDA sees {devices} GPUs; pick one with CUDA_VISIBLE_DEVICES"
        );
        Ok(Self(library))
    }

    pub(crate) fn attribute(&self, attribute: Attribute) -> Result<c_int> {
        let mut value = 0;
        // SAFETY: it writes one `int`.
        unsafe {
            call!(self.0, cudaDeviceGetAttribute(
                &mut value => *mut c_int, attribute as c_int => c_int, 0 => c_int
            ));
        }
        Ok(value)
    }

    fn allocate(&self, size: usize) -> Result<Memory<'_>> {
        let mut address = std::ptr::null_mut();
        // SAFETY: it writes one pointer.
        unsafe { call!(self.0, cudaMalloc(&mut address => *mut *mut c_void, size => usize)) };
        Ok(Memory {
            cuda: self,
            address,
            size,
        })
    }

    pub(crate) fn zeroed(&self, size: usize) -> Result<Memory<'_>> {
        let memory = self.allocate(size)?;
        // SAFETY: the allocation has that many bytes.
        unsafe {
            call!(self.0, cudaMemset(memory.address => *mut c_void, 0 => c_int, size => usize))
        };
        Ok(memory)
    }

    pub(crate) fn upload<T: Pod>(&self, data: &[T]) -> Result<Memory<'_>> {
        let bytes = bytemuck::cast_slice::<T, u8>(data);
        let memory = self.allocate(bytes.len())?;
        // SAFETY: both sides have that many bytes.
        unsafe {
            call!(self.0, cudaMemcpy(
                memory.address => *mut c_void, bytes.as_ptr() => *const u8,
                bytes.len() => usize, HOST_TO_DEVICE => c_int,
            ));
        }
        Ok(memory)
    }

    pub(crate) fn finish(&self) -> Result<()> {
        // SAFETY: it takes no arguments.
        unsafe { call!(self.0, cudaDeviceSynchronize()) };
        Ok(())
    }
}

impl Memory<'_> {
    pub(crate) fn address(&self) -> *mut c_void {
        self.address
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn download(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.size];
        // SAFETY: both sides have that many bytes.
        unsafe {
            call!(self.cuda.0, cudaMemcpy(
                bytes.as_mut_ptr() => *mut u8, self.address => *mut c_void,
                self.size => usize, DEVICE_TO_HOST => c_int,
            ));
        }
        Ok(bytes)
    }

    fn free(&mut self) -> Result<()> {
        // SAFETY: the address came from `cudaMalloc`, and only `drop` frees it.
        unsafe { call!(self.cuda.0, cudaFree(self.address => *mut c_void)) };
        Ok(())
    }
}

impl Drop for Memory<'_> {
    fn drop(&mut self) {
        // A failure here repeats one that an earlier call has reported.
        let _ = self.free();
    }
}
