use cl_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Inner(f32);

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Outer(Inner);

fn main() {}
