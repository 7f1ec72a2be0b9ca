//! A kernel, declared once and launched with no `unsafe`.

#![forbid(unsafe_code)]
use cl_runtime::prelude::*;

/// Adds `a * x` to `y`.
#[cl_kernel(requires(x.len() == y.len()))]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    cl! {
        size_t i = get_global_id(0);
        y[i] += a * x[i];
    }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let x = Buffer::from_slice(&ctx, &[1.0, 2.0, 3.0])?;
    let mut y = Buffer::<f32>::zeroed(&ctx, 3)?;
    let saxpy = Saxpy::new(&ctx)?;
    saxpy.launch(queue, y.len(), 2.0, &x, &mut y)?;
    assert_eq!(queue.read(&y)?, [2.0, 4.0, 6.0]);
    Ok(())
}
