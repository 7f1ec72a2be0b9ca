use cl_runtime::prelude::*;

#[cl_program]
mod program {
    cl! {
        #define HALF(x) (x / tow)
        float halve(float x) { return HALF(x); }
    }

    #[cl_kernel]
    fn k(out: &mut [f32]) {
        cl! { out[0] = halve(1.0f, 2.0f); }
    }
}

fn main() {}
