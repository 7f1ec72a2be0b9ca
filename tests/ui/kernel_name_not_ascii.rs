use cl_runtime::prelude::*;

#[cl_kernel]
fn größe() { cl! {} }

fn main() {}
