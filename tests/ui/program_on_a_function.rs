use cl_runtime::prelude::*;

#[cl_program]
fn not_a_module() {}

fn main() {}
