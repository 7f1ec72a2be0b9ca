use cl_runtime::prelude::*;

#[derive(ClType)]
#[repr(C)]
struct Pair(f32, f32);

fn main() {}
