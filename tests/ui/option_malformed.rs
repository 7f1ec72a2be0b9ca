use cl_runtime::prelude::*;

#[cl_kernel(
    unsafe(checked),
    name = "K",
    requires = true,
    define(A =),
    reqd_work_group_size(),
    uses(f32),
    file,
)]
fn k() { cl! {} }

fn main() {}
