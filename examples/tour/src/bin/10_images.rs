//! Enlarges a picture of four pixels, letting a sampler blend between them.

use cl_runtime::prelude::*;

/// Four bytes a pixel, which a kernel reads and writes as floats from 0 to 1.
type Rgba8 = Unorm<Uchar4>;

#[cl_kernel]
fn resize(from: &Image2d<Rgba8>, sampler: &Sampler, to: &mut Image2d<Rgba8>) {
    cl! {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        float2 centre = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(to));
        write_imagef(to, at, read_imagef(from, sampler, centre));
    }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let small = Image2d::from_slice(&ctx, [2, 2], &[0, 255, 255, 0].map(Uchar4::splat))?;
    let mut large = Image2d::zeroed(&ctx, [48, 16])?;
    let sampler = Sampler::new(
        &ctx,
        Interpolation::Linear,
        Addressing::NormalizedClampToEdge,
    )?;
    Resize::new(&ctx)?.launch(queue, large.size(), &small, &sampler, &mut large)?;

    let shade = |pixel: &Uchar4| char::from(b" .:-=+*#"[usize::from(pixel[0] / 32)]);
    queue.map_image(&large, |rows| {
        for row in rows {
            println!("{}", row.iter().map(shade).collect::<String>());
        }
    })
}
