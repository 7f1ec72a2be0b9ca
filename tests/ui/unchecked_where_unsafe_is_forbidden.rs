use cl_runtime::prelude::*;

#[forbid(unsafe_code)]
mod safe {
    #[super::cl_kernel(unsafe(unchecked))]
    fn idle() {
        cl! {}
    }
}

fn main() {}
