use cl_runtime::prelude::*;

#[cl_kernel(flags = "-cl-fast-relaxed-math")]
fn k() {
    cl! {
        
    }
}

fn main() {}
