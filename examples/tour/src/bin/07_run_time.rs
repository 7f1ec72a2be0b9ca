//! Source that is made at run time. Try it with an expression in `x`, such as `sin(x) + 1`.

use cl_runtime::prelude::*;

fn main() -> cl_runtime::Result<()> {
    let expression = std::env::args()
        .nth(1)
        .unwrap_or_else(|| "x * x".to_owned());
    let ctx = Context::new()?;
    let program = Program::from_generator(
        &ctx,
        &format!("map 1: {expression}"),
        &BuildOptions::new(),
        || {
            println!("No cache has this program yet.");
            format!(
                "kernel void map(global float* data) {{
                float x = data[get_global_id(0)];
                data[get_global_id(0)] = {expression};
            }}"
            )
        },
    )?;

    let mut data = Buffer::from_slice(&ctx, &[0f32, 1.0, 2.0, 3.0])?;
    program
        .kernel("map")?
        .launch(ctx.queue(), data.len(), (&mut data,))?;
    println!("{expression}: {:?}", ctx.queue().read(&data)?);
    Ok(())
}
