use cl_runtime::prelude::*;

#[cl_kernel]
fn k(out: &mut [f32]) {
    r"
    out[0] = 0x1.8p3f;
    out[1] = sqr(2.0f);
    "
}

fn main() {}
