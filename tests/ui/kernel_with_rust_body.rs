use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked))]
fn clear(x: &mut [f32]) {
    x[0] = 0.0;
}

fn main() {}
