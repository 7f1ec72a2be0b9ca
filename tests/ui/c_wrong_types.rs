use cl_runtime::prelude::*;

#[cl_kernel]
fn k(v: Float2, out: &mut [Float4], scratch: Local<f32>) {
    cl! {
        out[0] = clamp(out[1], 0.0f);
        out[0].x = v.z;
        out[0] = v;
        global float* p = scratch;
    }
}

fn main() {}
