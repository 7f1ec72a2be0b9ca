//! Kernels that read and write images.

use cl_runtime::prelude::*;

use crate::support::{ctx, fails, output, queue, upload};

#[cl_kernel]
fn sample(image: &Image2d<Float4>, sampler: &Sampler, xs: &[f32], out: &mut [f32]) {
    cl! {
        size_t i = get_global_id(0);
        out[i] = read_imagef(image, sampler, (float2)(xs[i], 0.5f)).x;
    }
}

#[cl_kernel]
fn sample_integers(image: &Image2d<Uint4>, sampler: &Sampler, out: &mut [u32]) {
    cl! { out[0] = read_imageui(image, sampler, (float2)(0.5f, 0.5f)).x; }
}

#[cl_kernel]
fn read_floats(
    unorm: &Image2d<Unorm<Uchar4>>,
    bgra: &Image2d<Bgra8>,
    halves: &Image2d<Half4>,
    out: &mut [Float4],
) {
    cl! {
        out[0] = read_imagef(unorm, (int2)(0, 0));
        out[1] = read_imagef(bgra, (int2)(0, 0));
        out[2] = read_imagef(halves, (int2)(0, 0));
    }
}

#[cl_kernel]
fn read_shapes(
    row: &Image1d<Int4>,
    rows: &Image1dArray<Int4>,
    pictures: &Image2dArray<Int4>,
    volume: &Image3d<Int4>,
    out: &mut [i32],
) {
    cl! {
        out[0] = read_imagei(row, 5).x;
        out[1] = read_imagei(rows, (int2)(1, 2)).x;
        out[2] = read_imagei(pictures, (int4)(1, 0, 1, 0)).x;
        out[3] = read_imagei(volume, (int4)(0, 1, 1, 0)).x;
    }
}

#[cl_kernel]
fn increment(from: &Image2d<Uint4>, to: &mut Image2d<Uint4>) {
    cl! {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imageui(to, at, read_imageui(from, at) + 1);
    }
}

#[test]
fn each_sampler_reads_between_and_beyond_the_pixels() {
    use Addressing::*;
    use Interpolation::{Linear, Nearest};

    let pixels = [10.0, 20.0, 30.0, 40.0].map(Float4::splat);
    let image = Image2d::from_slice(ctx(), [4, 1], &pixels).unwrap();
    let kernel = Sample::new(ctx()).unwrap();
    for (interpolation, addressing, xs, expected) in [
        (Nearest, ClampToEdge, [1.9, 7.0], [20.0, 40.0]),
        (Nearest, ClampToBorder, [1.9, 7.0], [20.0, 0.0]),
        (Linear, ClampToEdge, [2.0, -3.0], [25.0, 10.0]),
        (Linear, NormalizedClampToEdge, [0.5, 1.5], [25.0, 40.0]),
        (Nearest, NormalizedClampToBorder, [0.6, 1.1], [30.0, 0.0]),
        (Nearest, NormalizedRepeat, [0.6, 1.1], [30.0, 10.0]),
        (Nearest, NormalizedMirror, [0.6, 1.1], [30.0, 40.0]),
    ] {
        let sampler = Sampler::new(ctx(), interpolation, addressing).unwrap();
        let xs = upload(&xs);
        let seen = output(2, |out| {
            kernel.launch(queue(), 2, &image, &sampler, &xs, out)
        });
        assert_eq!(seen, expected, "{sampler:?}");
    }
}

#[test]
fn the_pixel_type_decides_what_a_kernel_sees() {
    let bytes = [Uchar4::new(255, 0, 0, 255)];
    let unorm = Image2d::from_slice(ctx(), [1, 1], &bytes).unwrap();
    let bgra = Image2d::from_slice(ctx(), [1, 1], &bytes).unwrap();
    let halves = Image2d::from_slice(ctx(), [1, 1], &[Half4::splat(f16::from_f32(-2.5))]).unwrap();
    let kernel = ReadFloats::new(ctx()).unwrap();
    let seen = output(3, |out| {
        kernel.launch(queue(), 1, &unorm, &bgra, &halves, out)
    });
    let expected = [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [-2.5; 4]];
    assert_eq!(seen, expected.map(Float4::from_array));
}

#[test]
fn a_kernel_reads_every_shape() {
    let pixels: Vec<_> = (0..12).map(|i| Int4::splat(-i)).collect();
    let row = Image1d::from_slice(ctx(), 12, &pixels).unwrap();
    let rows = Image1dArray::from_slice(ctx(), [4, 3], &pixels).unwrap();
    let pictures = Image2dArray::from_slice(ctx(), [3, 2, 2], &pixels).unwrap();
    let volume = Image3d::from_slice(ctx(), [3, 2, 2], &pixels).unwrap();
    let kernel = ReadShapes::new(ctx()).unwrap();
    let seen = output(4, |out| {
        kernel.launch(queue(), 1, &row, &rows, &pictures, &volume, out)
    });
    assert_eq!(seen, [-5, -9, -7, -9]);
}

#[test]
fn images_are_ordered_between_queues_and_start_as_zeros() {
    let [mut a, mut b] = [(); 2].map(|()| Image2d::zeroed(ctx(), [33, 7]).unwrap());
    let kernel = Increment::new(ctx()).unwrap();
    for queue in [ctx().queue(), ctx().transfer_queue()].repeat(10) {
        kernel.launch(queue, [33, 6], &a, &mut b).unwrap();
        std::mem::swap(&mut a, &mut b);
    }
    let expected = [vec![Uint4::splat(20); 33 * 6], vec![Uint4::splat(0); 33]].concat();
    assert_eq!(queue().read_image(&a).unwrap(), expected);
}

#[test]
fn a_launch_refuses_what_is_undefined_or_of_another_context() {
    let (kernel, other) = (SampleIntegers::new(ctx()).unwrap(), Context::new().unwrap());
    let image = |ctx| Image2d::from_slice(ctx, [1, 1], &[Uint4::splat(3)]).unwrap();
    let sampler = |ctx, how| Sampler::new(ctx, how, Addressing::ClampToEdge).unwrap();
    let (nearest, linear) = (Interpolation::Nearest, Interpolation::Linear);
    let mut out = upload(&[0]);
    let mut launch = |image, sampler| kernel.launch(queue(), 1, &image, &sampler, &mut out);
    fails(
        launch(image(ctx()), sampler(ctx(), linear)),
        &["`sampler`", "integer pixels"],
    );
    fails(
        launch(image(&other), sampler(ctx(), nearest)),
        &["`image`", "another context"],
    );
    fails(
        launch(image(ctx()), sampler(&other, nearest)),
        &["`sampler`", "another context"],
    );
    launch(image(ctx()), sampler(ctx(), nearest)).unwrap();
    assert_eq!(queue().read(&out).unwrap(), [3]);
}
