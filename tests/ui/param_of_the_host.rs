use cl_runtime::prelude::*;

#[cl_kernel]
fn k(
    list: Vec<f32>,
    pointer: *mut f32,
    text: &str,
    pair: (f32, f32),
    buffer: &Buffer<f32>,
) { cl! {} }

fn main() {}
