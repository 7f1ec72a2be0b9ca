use cl_runtime::prelude::*;

#[cl_kernel(file = "nowhere.cl", include = "no/folder")]
fn k();

fn main() {}
