use cl_runtime::prelude::*;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Particle {
    position: Float3,
    velocity: Float3,
    mass: f32,
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Gaps(u8, u32, u16);

fn main() {}
