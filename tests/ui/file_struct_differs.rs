use cl_runtime::prelude::*;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
pub struct Body {
    position: [f32; 3],
    mass: f32,
}

#[cl_program(file = "../../../../tests/ui/kernels/scale.cl", types(Body = crate::Body))]
mod program {}

fn main() {}
