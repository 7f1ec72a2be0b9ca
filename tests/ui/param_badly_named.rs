use cl_runtime::prelude::*;

#[cl_kernel]
fn k(x: f32, x: f32, [a, b]: Float2) { cl! {} }

fn main() {}
