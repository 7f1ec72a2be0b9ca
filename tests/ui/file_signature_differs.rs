use cl_runtime::prelude::*;

#[cl_kernel(file = "../../../../tests/ui/kernels/scale.cl")]
fn scale(by: f64, weights: &[f32], src: &mut [Float4], dst: &[Float4]);

fn main() {}
