use cl_runtime::prelude::*;

#[cl_kernel]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    cl! { y[0] += a * x[0]; }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let mut y = Buffer::<f32>::zeroed(&ctx, 3)?;
    Saxpy::new(&ctx)?.launch(ctx.queue(), 3, 2.0, &y, &mut y)
}
