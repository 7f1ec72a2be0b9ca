use cl_runtime::prelude::*;

#[cl_kernel]
unsafe fn idle() {
    cl! {}
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    Idle::new(&ctx)?.launch(ctx.queue(), 1)
}
