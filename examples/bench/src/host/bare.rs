//! The peer: a queue of its own, used through opencl3 and the C calls under it.

use std::ptr::{null, null_mut};

use anyhow::{Context as _, Result, anyhow, ensure};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

const SOURCE: &str = "
kernel void axpy(global const float* x, global float* y, float a, uint n) {
    size_t i = get_global_id(0);
    if (i < n) y[i] += a * x[i];
}
kernel void copy(global const uint4* from, global uint4* to) { to[get_global_id(0)] = from[get_global_id(0)]; }";

pub(super) struct Bare {
    pub(super) axpy: Kernel,
    pub(super) copy: Kernel,
    pub(super) queue: CommandQueue,
    context: Context,
}

impl Bare {
    /// In the same context, so that the driver treats both sides alike.
    pub(super) fn new(ctx: &cl_runtime::Context) -> Result<Self> {
        // SAFETY: the context is alive, and the wrapper releases this reference.
        unsafe { cl3::context::retain_context(ctx.as_raw()) }.map_err(ClError)?;
        let context = Context::new(ctx.as_raw(), &[ctx.device().as_raw()]);
        let program = Program::create_and_build_from_source(&context, SOURCE, "")
            .map_err(|log| anyhow!(log))?;
        Ok(Self {
            axpy: Kernel::create(&program, "axpy")?,
            copy: Kernel::create(&program, "copy")?,
            queue: CommandQueue::create_default(&context, 0)?,
            context,
        })
    }

    pub(super) fn buffer(&self, flags: u64, len: usize) -> Result<Buffer<f32>> {
        // SAFETY: there is no host pointer.
        Ok(unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE | flags, len, null_mut()) }?)
    }

    pub(super) fn filled(&self, len: usize, value: f32) -> Result<Buffer<f32>> {
        let mut buffer = self.buffer(0, len)?;
        self.write(&mut buffer, &vec![value; len]).map(|()| buffer)
    }

    pub(super) fn write(&self, to: &mut Buffer<f32>, from: &[f32]) -> Result<()> {
        // SAFETY: the call blocks.
        unsafe {
            self.queue
                .enqueue_write_buffer(to, CL_BLOCKING, 0, from, &[])
        }?;
        self.finish()
    }

    pub(super) fn read(&self, from: &Buffer<f32>, to: &mut [f32]) -> Result<()> {
        // SAFETY: the call blocks.
        unsafe {
            self.queue
                .enqueue_read_buffer(from, CL_BLOCKING, 0, to, &[])
        }?;
        Ok(())
    }

    /// With no event and no local size.
    ///
    /// # Safety
    /// The kernel's arguments must be set, and hold `items` elements.
    pub(super) unsafe fn enqueue(&self, kernel: &Kernel, items: usize) -> Result<()> {
        let library = cl3::load_library()
            .as_ref()
            .ok()
            .context("no OpenCL library")?;
        let status = library.clEnqueueNDRangeKernel(
            self.queue.get(),
            kernel.get(),
            1,
            null(),
            &raw const items,
            null(),
            0,
            null(),
            null_mut(),
        );
        ensure!(
            status == Some(0),
            "clEnqueueNDRangeKernel returned {status:?}"
        );
        Ok(())
    }

    pub(super) fn finish(&self) -> Result<()> {
        Ok(self.queue.finish()?)
    }
}
