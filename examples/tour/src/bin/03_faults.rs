//! A bad index is an error with a line number, and the context goes on working.

use cl_runtime::prelude::*;

/// Has a bug: the last work-item reads one element too far.
#[cl_kernel]
fn differences(values: &[i32], out: &mut [i32]) {
    cl! {
        size_t i = get_global_id(0);
        out[i] = values[i + 1] - values[i];
    }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let values = Buffer::from_slice(&ctx, &[1, 4, 9, 16])?;
    let mut out = Buffer::zeroed(&ctx, 4)?;
    let differences = Differences::new(&ctx)?;

    differences.launch(ctx.queue(), 4, &values, &mut out)?;
    println!(
        "{}",
        ctx.queue()
            .read(&out)
            .expect_err("the read depends on the bad launch")
    );

    differences.launch(ctx.queue(), 3, &values, &mut out)?;
    assert_eq!(ctx.queue().read(&out.view(..3)?)?, [3, 5, 7]);
    Ok(())
}
