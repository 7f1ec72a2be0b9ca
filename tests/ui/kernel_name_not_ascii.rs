use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked))]
fn größe() { cl! {} }

fn main() {}
