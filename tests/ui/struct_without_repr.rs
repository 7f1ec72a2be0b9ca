use cl_runtime::prelude::*;

#[derive(Clone, Copy, ClType)]
struct Pair {
    a: f32,
    b: f32,
}

#[cl_kernel]
fn k(pair: Pair) { cl! {} }

fn main() {}
