use cl_runtime::prelude::*;

#[cl_kernel]
fn k(image: Image2d<f32>, sampler: Sampler) {
    cl! {
        
    }
}

fn main() {}
