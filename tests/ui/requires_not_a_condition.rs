use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked), requires(x.len()))]
fn k(x: &[f32]) { cl! {} }

fn main() {}
