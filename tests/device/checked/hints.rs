//! Pragmas and attributes keep their meaning in the rewritten C.

use super::build;
use crate::support::{output, queue};

#[test]
fn hints_may_name_typedefs_and_constants() {
    let program = build(
        "typedef float4 real4;
        kernel __attribute__((vec_type_hint(real4))) void k(global int* out, int n) {
            const int N = 2, disable = 7;
            #pragma clang loop unroll_count(N) vectorize(disable)
            for (int i = 0; i < n; i++) out[i] = disable;
        }",
    );
    let launch = |out: &mut _| program.kernel("k")?.launch(queue(), 1, (out, 2));
    assert_eq!(output::<i32>(2, launch), [7, 7]);
}

#[test]
fn a_pragma_for_a_block_holds_past_the_loop_that_follows_it() {
    // Fused, the sum would keep the last bit of the product.
    let program = build(
        "float unfused(global float* out, int n) {
            #pragma OPENCL FP_CONTRACT OFF
            for (int i = 0, step = 1; i < n; i += step) out[1] = 5;
            float x = 1 + n * 0x1p-12f, y = -(1 + n * 0x1p-11f);
            return x * x + y;
        }
        kernel void k(global float* out, int n) { *out = unfused(out, n); barrier(CLK_GLOBAL_MEM_FENCE); }",
    );
    let launch = |out: &mut _| program.kernel("k")?.launch(queue(), 1, (out, 1));
    assert_eq!(output::<f32>(2, launch), [0.0, 5.0]);
}
