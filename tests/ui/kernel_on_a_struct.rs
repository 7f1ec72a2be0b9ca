use cl_runtime::prelude::*;

#[cl_kernel]
struct NotAFunction;

fn main() {}
