use cl_runtime::prelude::*;

#[cl_kernel]
fn clear(x: &mut [f32]) {
    x[0] = 0.0;
}

fn main() {}
