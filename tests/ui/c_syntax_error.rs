use cl_runtime::prelude::*;

#[cl_kernel]
fn k(out: &mut [f32]) {
    cl! {
        float x = 1.0f
        out[0] = x;
    }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    K::new(&ctx)?.launch(ctx.queue(), 1, &mut Buffer::zeroed(&ctx, 1)?)
}
