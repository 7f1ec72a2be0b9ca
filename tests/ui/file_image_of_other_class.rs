use cl_runtime::prelude::*;

#[cl_program(file = "../../../../tests/ui/kernels/scale.cl")]
mod program {}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let mut image = Image2d::<Uchar4>::zeroed(&ctx, [1, 1])?;
    program::Clear::new(&ctx)?.launch(ctx.queue(), [1, 1], &mut image)
}
