//! A struct with one layout on both sides, in a program whose kernels share a helper.

use cl_runtime::prelude::*;

#[derive(Clone, Copy, Debug, Default, ClType)]
#[repr(C)]
struct Particle {
    position: Float3,
    velocity: Float3,
}

#[cl_program(define(STIFFNESS = 4.0f))]
mod spring {
    use super::Particle;

    cl! { float3 force(float3 position) { return -STIFFNESS * position; } }

    #[cl_kernel]
    pub(crate) fn advance(particles: &mut [Particle], dt: f32) {
        cl! {
            global Particle* p = &particles[get_global_id(0)];
            p->velocity += dt * force(p->position);
            p->position += dt * p->velocity;
        }
    }

    #[cl_kernel(requires(particles.len() == out.len()))]
    pub(crate) fn energy(particles: &[Particle], out: &mut [f32]) {
        cl! {
            Particle p = particles[get_global_id(0)];
            out[get_global_id(0)] = (dot(p.velocity, p.velocity) - dot(force(p.position), p.position)) / 2;
        }
    }
}

fn main() -> cl_runtime::Result<()> {
    let ctx = Context::new()?;
    let stretched = Particle {
        position: Float3::new(1.0, 0.0, 0.0),
        ..Particle::default()
    };
    let mut particles = Buffer::from_slice(&ctx, &[stretched; 1000])?;
    let advance = spring::Advance::new(&ctx)?;
    for _ in 0..100 {
        advance.launch(ctx.queue(), particles.len(), &mut particles, 0.001)?;
    }

    let mut energies = Buffer::zeroed(&ctx, particles.len())?;
    spring::Energy::new(&ctx)?.launch(ctx.queue(), particles.len(), &particles, &mut energies)?;
    let energy = ctx.queue().read(&energies)?[0];
    println!("{:?} has energy {energy}", ctx.queue().read(&particles)?[0]);
    assert!((energy - 2.0).abs() < 0.01);
    Ok(())
}
