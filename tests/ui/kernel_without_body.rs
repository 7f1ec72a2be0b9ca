use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked))]
fn clear(x: &mut [f32]);

fn main() {}
