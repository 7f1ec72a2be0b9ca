use cl_runtime::prelude::*;

#[cl_kernel]
fn k(values: &[f32], image: &Image2d<f32>) {
    cl! {
        values[0] = 1.0f;
        write_imagef(image, (int2)0, (float4)0);
    }
}

fn main() {}
