use cl_runtime::prelude::*;

#[cl_kernel]
fn k(
    flag: bool,
    count: usize,
    offsets: &[isize],
    letters: Local<char>,
    wide: u128,
) { cl! {} }

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    K::new(&ctx)?.launch(ctx.queue(), 1, true, 1, (), (), 1)
}
