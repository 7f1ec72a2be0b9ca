use cl_runtime::prelude::*;

#[cl_program]
mod empty {}

fn main() {}
