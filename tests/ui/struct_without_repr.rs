use cl_runtime::prelude::*;

#[derive(Clone, Copy, ClType)]
struct Pair {
    a: f32,
    b: f32,
}

#[cl_kernel(unsafe(unchecked))]
fn k(pair: Pair) { cl! {} }

fn main() {}
