use cl_runtime::prelude::*;

#[cl_kernel]
fn first(x: f32) { cl! {} }

#[cl_kernel]
fn second(x: &[f32]) { cl! {} }

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let _ = First { kernel: Second::new(&ctx)?.kernel };
    Ok(())
}
