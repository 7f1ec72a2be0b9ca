use cl_runtime::prelude::*;

type Flag = bool;

#[cl_kernel(unsafe(unchecked))]
fn k(flag: Flag) { cl! {} }

fn main() {}
