//! Runs one of darktable's kernels through its generated launcher, and checks every value.

#![forbid(unsafe_code)]

use cl_runtime::prelude::*;
use launchers::gaussian::GaussianTranspose1c;

fn main() -> cl_runtime::Result<()> {
    let (width, height, block) = (37, 21, 8);
    let ctx = Context::new()?;
    let pixels: Vec<f32> = (0..width * height).map(|index| index as f32).collect();
    let mut input = Buffer::from_slice(&ctx, &pixels)?;
    let mut output = Buffer::<f32>::zeroed(&ctx, pixels.len())?;

    let range = NdRange::new([width, height])
        .local([block, block])
        .round_up();
    let tile = Local::new(block * (block + 1));
    let [w, h, b] = [width, height, block].map(|size| size as u32);
    GaussianTranspose1c::new(&ctx)?.launch(
        ctx.queue(),
        range,
        &mut input,
        &mut output,
        w,
        h,
        b,
        tile,
    )?;

    let expected: Vec<f32> = (0..pixels.len())
        .map(|at| pixels[at % height * width + at / height])
        .collect();
    assert_eq!(ctx.queue().read(&output)?, expected);
    println!(
        "gaussian_transpose_1c gives all {} values on {}",
        pixels.len(),
        ctx.device()
    );
    Ok(())
}
