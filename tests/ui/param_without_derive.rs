use cl_runtime::prelude::*;

struct Particle {
    mass: f32,
}

#[cl_kernel]
fn k(particles: &[Particle]) { cl! {} }

fn main() {}
