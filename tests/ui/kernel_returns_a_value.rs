use cl_runtime::prelude::*;

#[cl_kernel]
fn one() -> f32 { cl! {} }

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    One::new(&ctx)?.launch(ctx.queue(), 1)
}
