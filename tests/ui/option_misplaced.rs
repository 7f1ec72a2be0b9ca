use cl_runtime::prelude::*;

#[cl_program(unsafe(unchecked), requires(true))]
mod program {
    #[cl_kernel(define(TILE = 16))]
    fn k() { cl! {} }
}

fn main() {}
