use cl_runtime::prelude::*;

#[cl_kernel(unsafe(unchecked))]
unsafe fn idle() { cl! {} }

fn main() {}
