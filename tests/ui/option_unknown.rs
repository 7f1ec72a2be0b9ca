use cl_runtime::prelude::*;

#[cl_kernel(require(true))]
fn k() { cl! {} }

fn main() {}
