//! Launchers for kernels in `.cl` files.

use cl_runtime::prelude::*;
use cl_runtime::{Addressing, Interpolation};

use crate::support::{ctx, fails, output, queue, read, upload};

#[cl_program(
    file = "device/kernels/scene.cl",
    include = "device/kernels/include",
    define(SCALE = 3)
)]
mod scene {
    /// The C has no `const`, but never writes `in`.
    #[cl_kernel(requires(r#in.len() == out.len()))]
    pub(super) fn map_square(r#in: &[i32], out: &mut [i32]);

    #[cl_kernel]
    pub(super) fn kind_of(bodies: &[Body], mode: Mode, out: &mut [u32]) {
        cl! {
            Body first = bodies[0];
            out[0] = square(first.kind) + mode;
        }
    }
}

#[test]
fn a_file_s_structs_unions_and_enums_become_rust_types() {
    let mut body = scene::Body {
        kind: 3,
        velocity: Float3::new(1.0, 2.0, 3.0),
        ..Default::default()
    };
    body.tag.set_real(1.0);
    assert_eq!(
        (size_of::<scene::Body>(), size_of::<scene::Step>()),
        (80, 12)
    );

    let mut bodies = upload(&[body; 2]);
    let step = scene::Step {
        mode: scene::MODE_BACK,
        dt: 0.5,
        ..Default::default()
    };
    scene::Advance::new(ctx())
        .unwrap()
        .launch(queue(), 2, &mut bodies, step)
        .unwrap();
    let moved = read(&bodies)[1];
    assert_eq!(moved.position, Float3::new(-0.5, -1.0, -1.5));
    assert_eq!(
        (moved.history[1][2], moved.tag.bits()),
        (1f32.to_bits() + 1, 1f32.to_bits())
    );
    assert_eq!(
        output(1, |out| scene::KindOf::new(ctx())?.launch(
            queue(),
            1,
            &bodies,
            scene::MODE_BACK,
            out
        )),
        [16]
    );
}

#[test]
fn a_packed_struct_and_a_void_pointer() {
    let packed = scene::Packed {
        small: 1,
        pair: [0, 20],
        inner: scene::Packed_inner { value: 100 },
    };
    let bytes = output(8, |out| {
        scene::Unpack::new(ctx())?.launch(queue(), 1, &upload(&[packed]), &mut out.view_mut(4..)?)
    });
    assert_eq!(bytes[4..], 121i32.to_ne_bytes());
}

#[test]
fn kernels_may_come_from_macros_and_be_redeclared() {
    let scaled = output(1, |out| {
        scene::MapScale::new(ctx())?.launch(queue(), 1, &mut upload(&[2.0]), out)
    });
    assert_eq!(scaled, [6.0]);
    let (square, input) = (scene::MapSquare::new(ctx()).unwrap(), upload(&[1, 2, 3]));
    assert_eq!(
        output(2, |out| square.launch(queue(), 2, &input.view(1..)?, out)),
        [4, 9]
    );
    fails(
        square.launch(queue(), 1, &input, &mut upload(&[0])),
        &["requires"],
    );
}

#[test]
fn pointers_to_arrays_and_to_every_address_space() {
    let (rows, weight) = (
        upload(&[[9.0; 3], [1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]),
        upload(&[2.0]),
    );
    let sums = output(2, |sums| {
        scene::RowSums::new(ctx())?.launch(
            queue(),
            2,
            &rows.view(1..)?,
            &weight,
            Local::new(2),
            sums,
        )
    });
    assert_eq!(sums, [12.0, 30.0]);
}

#[test]
fn an_image_parameter_takes_any_pixel_of_its_sample_class() {
    let kernel = scene::FirstPixel::new(ctx()).unwrap();
    let sampler = Sampler::new(ctx(), Interpolation::Nearest, Addressing::ClampToEdge).unwrap();
    let bytes = Image2d::<Unorm<Uchar4>>::from_slice(ctx(), [1, 1], &[Uchar4::splat(255)]).unwrap();
    let floats = Image2d::<Float4>::from_slice(ctx(), [1, 1], &[Float4::splat(2.5)]).unwrap();
    assert_eq!(
        output(1, |out| kernel.launch(queue(), 1, &bytes, &sampler, out)),
        [Float4::splat(1.0)]
    );
    assert_eq!(
        output(1, |out| kernel.launch(queue(), 1, &floats, &sampler, out)),
        [Float4::splat(2.5)]
    );
}

#[test]
fn a_header_that_only_a_run_time_define_reaches_is_embedded() {
    // Nothing is read from disk any more.
    crate::support::with_environment(&[], || {
        std::env::set_current_dir(std::env::temp_dir()).unwrap();
        let variant = |options| {
            output(1, |out| {
                scene::Variant::with_options(ctx(), &options)?.launch(queue(), 1, out)
            })
        };
        assert_eq!(
            [
                variant(BuildOptions::new()),
                variant(BuildOptions::new().define("FAST", 1))
            ],
            [[1], [2]]
        );
    });
}

#[test]
fn a_file_s_struct_maps_to_the_user_s_own() {
    assert_eq!(
        output(1, |bodies| {
            let step = Interval {
                mode: 0,
                dt: 1.0,
                last: 0,
                _pad0: [0; 3],
            };
            queue().fill(
                bodies,
                mapped::Body {
                    velocity: Float3::splat(2.0),
                    ..Default::default()
                },
            )?;
            mapped::Advance::new(ctx())?.launch(queue(), 1, bodies, step)
        })[0]
            .position,
        Float3::splat(2.0)
    );
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Interval {
    mode: i32,
    dt: f32,
    last: i8,
    _pad0: [u8; 3],
}

#[cl_program(file = "device/kernels/scene.cl", include = "device/kernels/include", define(SCALE = 1), types(Step = super::Interval))]
mod mapped {}

#[test]
fn files_are_joined() {
    #[cl_kernel(file = ["device/kernels/include/maths.h", "device/kernels/second.cl"])]
    fn sum_of_squares(values: &[i32], out: &mut [i32]);

    assert_eq!(
        output(1, |out| SumOfSquares::new(ctx())?.launch(
            queue(),
            1,
            &upload(&[3, 4]),
            out
        )),
        [25]
    );
}

#[test]
fn a_type_that_the_macro_cannot_see_is_compared_when_the_kernel_is_built() {
    type Real = f32;
    #[cl_kernel(file = ["device/kernels/include/maths.h", "device/kernels/second.cl"])]
    fn sum_of_squares(values: &[Real], out: &mut [i32]);

    fails(
        SumOfSquares::new(ctx()),
        &["parameter `in` is `global const int*` in C", "`&[f32]`"],
    );
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    #[cl_kernel(file = "device\\kernels/as saved/windows file.cl")]
    fn answer(out: &mut [i32]);

    #[cl_kernel(name = Verbatim, file = "device/kernels/as saved/windows file.cl", verbatim, unsafe(unchecked), requires(!out.is_empty()))]
    fn answer(out: &mut [i32]);

    assert_eq!(
        output(1, |out| Answer::new(ctx())?.launch(queue(), 1, out)),
        [42]
    );
    assert_eq!(
        output(1, |out| Verbatim::new(ctx())?.launch(queue(), 1, out)),
        [42]
    );
}

#[test]
fn verbatim_c_bypasses_the_front_end_and_still_takes_views() {
    #[cl_kernel(file = "device/kernels/raw.cl", verbatim, unsafe(unchecked), requires(range.end(0) <= values.len().min(out.len())))]
    fn count_bits(values: &[u32], out: &mut [u32]);

    #[cl_kernel(verbatim, unsafe(unchecked))]
    fn count_in_place(data: &mut [u32]) {
        cl! { for (size_t i = 0; i < len(data); i++) data[i] = __builtin_popcount(data[i]); }
    }

    let values = upload(&[0, 7, 15]);
    let counts = output(4, |out| {
        queue().fill(out, 255)?;
        CountBits::new(ctx())?.launch(queue(), 2, &values.view(1..)?, &mut out.view_mut(1..3)?)?;
        CountInPlace::new(ctx())?.launch(queue(), 1, &mut out.view_mut(3..)?)
    });
    assert_eq!(counts, [255, 3, 4, 8]);
}

#[test]
fn the_driver_s_own_errors_point_at_the_rust_line() {
    #[cl_kernel(verbatim)]
    unsafe fn broken() {
        cl! { nowhere = 1; }
    }
    let line = line!() - 2;
    fails(
        Broken::new(ctx()),
        &[&format!("{}:{line}:15", file!()), "nowhere"],
    );
}
