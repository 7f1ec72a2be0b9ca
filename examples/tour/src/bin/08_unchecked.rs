//! The two ways to do without bounds checks. `CL_CHECK_ALL=1` brings them back, for debugging.

use cl_runtime::prelude::*;

// The author vouches once: under this condition every index is in range. The launch is safe.
#[cl_kernel(unsafe(unchecked), requires(range.end(0) <= data.len()))]
fn negate(data: &mut [i32]) {
    cl! { data[get_global_id(0)] *= -1; }
}

// No condition can speak for the contents of `order`, so each caller has to.
#[cl_kernel(requires(range.end(0) <= order.len().min(to.len())))]
unsafe fn gather(from: &[i32], order: &[u32], to: &mut [i32]) {
    cl! { to[get_global_id(0)] = from[order[get_global_id(0)]]; }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let mut data = Buffer::from_slice(&ctx, &[10, 20, 30])?;
    Negate::new(&ctx)?.launch(ctx.queue(), 3, &mut data)?;

    let (order, mut gathered) = (Buffer::from_slice(&ctx, &[2, 0])?, Buffer::zeroed(&ctx, 2)?);
    // SAFETY: 2 and 0 are indexes into `data`.
    unsafe { Gather::new(&ctx)?.launch(ctx.queue(), 2, &data, &order, &mut gathered)? };
    assert_eq!(ctx.queue().read(&gathered)?, [-30, -10]);
    Ok(())
}
