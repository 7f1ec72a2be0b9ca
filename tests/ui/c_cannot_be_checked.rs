use cl_runtime::prelude::*;

#[cl_kernel]
fn k(out: &mut [f32], n: u32) {
    cl! {
        if (get_global_id(0) >= n) return;
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[0] = 1;
    }
}

fn main() {}
