use cl_runtime::prelude::*;

#[cl_kernel(name = A, name = B)]
fn k() { cl! {} }

fn main() {}
