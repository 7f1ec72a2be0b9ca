use cl_runtime::prelude::*;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Flags {
    on: bool,
    counts: [usize; 2],
    name: &'static str,
}

fn main() {}
