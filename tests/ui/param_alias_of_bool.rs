use cl_runtime::prelude::*;

type Flag = bool;

#[cl_kernel]
fn k(flag: Flag) { cl! {} }

fn main() {}
