use cl_runtime::prelude::*;

#[cl_kernel]
fn clear(x: &mut [f32]);

fn main() {}
