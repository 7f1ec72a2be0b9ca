use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked), require(true))]
fn k() { cl! {} }

fn main() {}
