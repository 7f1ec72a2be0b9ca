use cl_runtime::prelude::*;

cl! { float one() { return 1.0f; } }

fn main() {}
