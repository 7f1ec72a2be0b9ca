use cl_runtime::gl::{GlBuffer, GlContext, GlObjects};
use cl_runtime::prelude::*;

fn without_acquiring(mut objects: impl GlObjects) {
    objects.lend();
}

fn after_releasing(gl: &GlContext, queue: &Queue, data: &GlBuffer<u32>) -> cl_runtime::Result<()> {
    let kept = gl.acquire(queue, data, |data| Ok(data))?;
    queue.read(kept).map(drop)
}

fn main() {}
