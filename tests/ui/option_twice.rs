use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked), name = A, name = B)]
fn k() { cl! {} }

fn main() {}
