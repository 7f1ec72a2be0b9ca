use cl_runtime::prelude::*;

#[cl_program(file = "../../../../tests/ui/kernels/scale.cl", types(Bdoy = u32))]
mod program {}

fn main() {}
