use cl_runtime::prelude::*;

#[cl_kernel]
fn k(values: &mut [f32], local: f32) {
    cl! {
        size_t i = get_globl_id(0);
        valus[i] = local * TILE;
        int i = 0;
    }
}

fn main() {}
