use cl_runtime::prelude::*;

#[cl_kernel(verbatim)]
fn k() {
    cl! {
        
    }
}

fn main() {}
