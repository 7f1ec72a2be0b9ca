//! Names that mean something in C, or in the generated Rust.

use cl_runtime::prelude::*;

use crate::support::{ctx, output, queue, upload};

#[test]
fn a_kernel_may_be_named_as_a_built_in_or_a_keyword() {
    #[cl_program]
    mod kernels {
        #[cl_kernel(requires(out.len() == 3))]
        pub(super) fn step(out: &mut [f32]) {
            cl! { out[0] = step(1.0f, 2.0f); }
        }

        #[cl_kernel(requires(out.len() == 3))]
        pub(super) fn local(out: &mut [f32]) {
            cl! { out[1] = 2; }
        }

        #[cl_kernel(name = Halved, requires(out.len() == 3))]
        pub(super) fn half(out: &mut [f32]) {
            cl! { out[2] = 3; }
        }
    }
    let out = output(3, |out| {
        kernels::Step::new(ctx())?.launch(queue(), 1, out)?;
        kernels::Local::new(ctx())?.launch(queue(), 1, out)?;
        kernels::Halved::new(ctx())?.launch(queue(), 1, out)
    });
    assert_eq!(out, [1.0, 2.0, 3.0]);
}

#[test]
fn a_parameter_may_be_named_as_a_built_in_or_a_keyword() {
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Settings {
        global: f32,
        step: f32,
    }

    #[cl_kernel(requires(!r#in.is_empty(), !local.is_empty(), global.len() == 4))]
    fn mix(
        r#in: &[f32],
        local: Local<f32>,
        global: &mut [f32],
        step: f32,
        mix: f32,
        half: f32,
        default: Settings,
    ) {
        cl! {
            local float shared[1];
            global float* out = global;
            shared[0] = local[0] = in[0] * half;
            out[0] = shared[0] + local[0] + len(local);
            global[1] = mix(0.0f, step, mix);
            global[2] = step(step, half * 100);
            global[3] = default.global + default.step;
        }
    }
    let settings = Settings {
        global: 5.0,
        step: 6.0,
    };
    let out = output(4, |out| {
        Mix::new(ctx())?.launch(
            queue(),
            1,
            &upload(&[8.0]),
            Local::new(2),
            out,
            4.0,
            0.25,
            0.5,
            settings,
        )
    });
    assert_eq!(out, [10.0, 1.0, 1.0, 11.0]);
}

#[test]
fn a_parameter_may_be_named_as_the_launcher_s_own() {
    #[cl_kernel(requires(range == 2, grid.len() == 1))]
    fn clash(queue: u32, range: u32, len: u32, _: u32, grid: &mut [u32]) {
        cl! { grid[0] = queue + 10 * range + 100 * len + 1000 * len(grid); }
    }
    assert_eq!(
        output(1, |out| Clash::new(ctx())?.launch(
            queue(),
            1,
            1,
            2,
            3,
            4,
            out
        )),
        [1321]
    );
}

#[test]
fn a_variable_may_be_named_len() {
    #[cl_kernel]
    fn count(out: &mut [u32]) {
        cl! {
            size_t len = len(out);
            if (len > 0) out[len - 1] = len(out);
        }
    }
    assert_eq!(
        output(2, |out| Count::new(ctx())?.launch(queue(), 1, out)),
        [0, 2]
    );
}

/// Nothing is imported here, and the runtime has another name.
mod re_exported {
    use cl_runtime as gpu;

    #[derive(Clone, Copy, gpu::ClType)]
    #[cl_type(crate = gpu)]
    #[repr(C)]
    struct Wrapped(u32);

    #[gpu::cl_kernel(crate = gpu, requires(out.len() == 1))]
    fn unwrap(wrapped: Wrapped, out: &mut [u32]) {
        cl! { out[0] = wrapped._0; }
    }

    #[test]
    fn the_macros_work_through_another_path() {
        assert_eq!(
            super::output(1, |out| Unwrap::new(super::ctx())?.launch(
                super::queue(),
                1,
                Wrapped(4),
                out
            )),
            [4]
        );
    }
}

/// Clippy would report any of these imports that the macro left unused.
mod imported_one_by_one {
    use cl_runtime::{Constant, cl, cl_kernel};

    #[cl_kernel(requires(table.len() == 1, out.len() == 1))]
    fn look_up(table: Constant<u32>, out: &mut [u32]) {
        cl! { out[0] = table[0]; }
    }

    #[test]
    fn no_import_is_unused() {
        let table = super::upload(&[4]);
        assert_eq!(
            super::output(1, |out| LookUp::new(super::ctx())?.launch(
                super::queue(),
                1,
                &table,
                out
            )),
            [4]
        );
    }
}
