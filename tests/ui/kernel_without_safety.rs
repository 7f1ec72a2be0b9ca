use cl_runtime::prelude::*;

#[cl_kernel]
fn idle() { cl! {} }

fn main() {}
