//! Modules of kernels with shared helpers.

use crate::support::{ctx, output, queue, upload};

#[cl_runtime::cl_program(define(STRENGTH = 8.0f), uses(Probe))]
mod physics {
    use cl_runtime::prelude::*;

    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    pub(super) struct Probe {
        pub(super) distance: f32,
    }

    pub(super) const MAX_LEN: usize = 2;

    cl! {
        float falloff(float r) { return STRENGTH / (r * r); }
        float felt_by(Probe probe) { return falloff(probe.distance); }
    }

    #[cl_kernel(requires(r.len() <= MAX_LEN, range.end(0) <= r.len().min(f.len())))]
    pub(super) fn pull(r: &[f32], f: &mut [f32]) {
        cl! { f[get_global_id(0)] = falloff(r[get_global_id(0)]); }
    }

    #[cl_kernel(requires(f.len() == 1))]
    pub(super) fn measure<T: Scalar>(probe: Probe, f: &mut [T]) {
        cl! { f[0] = (T)felt_by(probe); }
    }

    #[cfg(any())]
    #[cl_kernel]
    fn left_out(missing: Missing) {
        cl! {}
    }
}

#[test]
fn kernels_share_helpers() {
    let r = upload(&[1.0, 2.0]);
    assert_eq!(
        output(2, |f| physics::Pull::new(ctx())?.launch(queue(), 2, &r, f)),
        [8.0, 2.0]
    );
    let probe = physics::Probe { distance: 0.5 };
    assert_eq!(
        output(1, |f| physics::Measure::<u8>::new(ctx())?.launch(
            queue(),
            1,
            probe,
            f
        )),
        [32]
    );
}

#[test]
fn other_options_make_another_program() {
    let pull = |strength: f32| {
        let options = cl_runtime::BuildOptions::new().define("STRENGTH", strength);
        output(1, |f| {
            physics::Pull::with_options(ctx(), &options)?.launch(queue(), 1, &upload(&[1.0]), f)
        })[0]
    };
    assert_eq!([pull(1.0), pull(2.0), pull(1.0)], [1.0, 2.0, 1.0]);
}
