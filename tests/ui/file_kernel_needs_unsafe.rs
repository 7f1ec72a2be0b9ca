use cl_runtime::prelude::*;

#[cl_program(file = "../../../../tests/ui/kernels/scale.cl")]
mod program {}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    program::Peek::new(&ctx)?.launch(ctx.queue(), 1, 0)
}
