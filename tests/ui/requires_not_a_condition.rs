use cl_runtime::prelude::*;

#[cl_kernel(requires(x.len()))]
fn k(x: &[f32]) { cl! {} }

fn main() {}
