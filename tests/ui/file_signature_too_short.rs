use cl_runtime::prelude::*;

#[cl_kernel(file = "../../../../tests/ui/kernels/scale.cl")]
fn scale(by: f32);

fn main() {}
