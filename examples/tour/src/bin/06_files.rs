//! An existing `.cl` file gets a launcher and a Rust struct, and a define is chosen at run time.

use cl_runtime::prelude::*;

#[cl_program(file = "kernels/mandelbrot.cl", define(LIMIT = 100))]
mod mandelbrot {}

fn main() -> cl_runtime::Result<()> {
    let (width, height, shades) = (72, 25, b" .,:;-=+*%#");
    let ctx = Context::new()?;
    let options = BuildOptions::new().define("LIMIT", 2 * (shades.len() - 1));
    let kernel = mandelbrot::EscapeTimes::with_options(&ctx, &options)?;

    let window = mandelbrot::Window {
        corner: Float2::new(-2.2, -1.2),
        step: Float2::new(0.042, 0.1),
    };
    let mut times = Buffer::zeroed(&ctx, width * height)?;
    kernel.launch(ctx.queue(), [width, height], window, &mut times)?;

    for row in ctx.queue().read(&times)?.chunks(width) {
        println!(
            "{}",
            String::from_iter(
                row.iter()
                    .map(|&time| char::from(shades[usize::from(time / 2)]))
            )
        );
    }
    Ok(())
}
