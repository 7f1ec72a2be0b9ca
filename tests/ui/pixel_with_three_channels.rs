use cl_runtime::prelude::*;

fn takes<P: Pixel>() {}

fn main() {
    takes::<Unorm<Uchar3>>();
}
