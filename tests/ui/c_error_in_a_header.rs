use cl_runtime::prelude::*;

#[cl_program(file = "../../../../tests/ui/kernels/includes_broken.cl")]
mod program {}

fn main() {}
