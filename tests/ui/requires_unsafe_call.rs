use cl_runtime::prelude::*;

#[cl_kernel(requires(x.unchecked_add(1) > 0))]
fn k(x: u32) { cl! {} }

fn main() {}
