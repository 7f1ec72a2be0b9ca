use cl_runtime::prelude::*;

#[cl_kernel]
fn k<T: Scalar>(value: T) { cl! {} }

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let _: K<Float4>;
    ctx.queue().finish()
}
