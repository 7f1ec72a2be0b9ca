//! Both families of kernels against the blur's definition, on whatever device there is.
//!
//! A program is built for each colour type, and for tiles each radius, which is what takes the
//! time. So the cases pair those sparingly, and try many sizes with each.

mod common;

use std::sync::LazyLock;

use cl_filters::image::{ColorType, ColorType::*, DynamicImage};
use cl_filters::{DeviceImage, Error, Filter, Gaussian, Layout, Pipeline, Target, Tuning};
use cl_runtime::{Context, DeviceKind, Uint4};
use common::{assert_blurred, assert_close, image_of, levels, noise};

static CONTEXT: LazyLock<Context> = LazyLock::new(|| Context::new().unwrap());

const TUNINGS: [Tuning; 2] = [Tuning::Gpu, Tuning::Cpu];
const SIZES: [(u32, u32); 8] = [
    (1, 1),
    (2, 3),
    (1, 41),
    (41, 1),
    (16, 6),
    (64, 4),
    (37, 29),
    (131, 13),
];

fn blur(tuning: Tuning, image: &DynamicImage, sigma: f64) -> DynamicImage {
    let (ctx, queue) = (&*CONTEXT, CONTEXT.queue());
    let target = Target::new(ctx).with_tuning(tuning);
    let src = DeviceImage::upload(ctx, image).unwrap();
    let mut dst = DeviceImage::zeroed(ctx, src.layout()).unwrap();
    // All ones is white, or NaN: a sample that is never written shows.
    queue
        .fill(dst.blocks_mut(), Uint4::splat(u32::MAX))
        .unwrap();
    let mut stage = Gaussian::new(sigma)
        .unwrap()
        .prepare(&target, src.layout())
        .unwrap();
    stage.run(queue, &src, &mut dst).unwrap();
    dst.download(queue).unwrap()
}

fn check(tuning: Tuning, color: ColorType, sigma: f64, sizes: &[(u32, u32)]) {
    for &size in sizes {
        let image = noise(size, color);
        assert_blurred(&image, sigma, &blur(tuning, &image, sigma));
    }
}

#[test]
fn cpu_kernel_blurs_every_colour_type() {
    for color in [
        L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16, Rgb32F, Rgba32F,
    ] {
        for sigma in [0.3, 0.6, 3.0, 11.0] {
            check(Tuning::Cpu, color, sigma, &SIZES);
        }
    }
}

#[test]
fn gpu_tiles_blur_every_channel_count_and_depth() {
    let cases = [
        (L8, 1.0),
        (La8, 0.3),
        (Rgb8, 2.0),
        (Rgba8, 0.6),
        (La16, 0.6),
        (Rgb32F, 0.3),
    ];
    for (color, sigma) in cases {
        check(Tuning::Gpu, color, sigma, &SIZES);
    }
}

#[test]
fn gpu_tiles_meet_without_seams() {
    // Rows end just before, on and just after the end of a tile and of its halo.
    for (color, sigma, tile_width) in [(Rgba8, 0.6, 248), (Rgb8, 2.0, 320), (Rgba8, 3.0, 488)] {
        let widths = (tile_width - 2..tile_width + 14).chain([2 * tile_width + 1]);
        check(
            Tuning::Gpu,
            color,
            sigma,
            &widths.map(|width| (width, 7)).collect::<Vec<_>>(),
        );
    }
}

#[test]
fn gpu_tiles_reach_their_largest_radius() {
    check(Tuning::Gpu, L16, 8.0, &[(1, 1), (9, 60), (1000, 7)]);
}

#[test]
fn gpu_passes_blur_every_channel_count_and_depth() {
    for color in [L8, Rgb8, Rgba8, La16, Rgb32F] {
        for sigma in [8.1, 20.0] {
            check(Tuning::Gpu, color, sigma, &SIZES);
        }
    }
}

#[test]
fn a_radius_may_dwarf_the_image() {
    for tuning in TUNINGS {
        check(tuning, Rgb8, 300.0, &SIZES);
        check(tuning, La16, 1e4, &[(1, 1), (2, 3), (23, 9)]);
        check(tuning, La16, 5e4, &[(5, 2)]);
    }
}

#[test]
fn an_endless_blur_is_the_mean_of_the_corners() {
    let image = noise((7, 5), L8);
    let samples = levels(&image);
    let mean = (samples[0] + samples[6] + samples[28] + samples[34]) / 4.0;
    for tuning in TUNINGS {
        for sigma in [1e12, 1e30, f64::MAX] {
            assert_close(&image, &blur(tuning, &image, sigma), &[mean; 35], sigma);
        }
    }
}

#[test]
fn thousands_of_taps_do_not_drift() {
    // Sums of like terms round the same way each time, and do so most near white.
    let nearly_white = |size| image_of(size, La16, |i| [0.999, 1.0][i % 2]);
    for tuning in TUNINGS {
        for image in [nearly_white((5000, 1)), nearly_white((1, 5000))] {
            assert_close(&image, &blur(tuning, &image, 1e5), &levels(&image), 1e5);
        }
        check(tuning, La16, 150.0, &[(700, 2), (2, 700)]);
    }
}

#[test]
fn black_and_white_stay_exact() {
    for tuning in TUNINGS {
        for (color, sigma) in [(Rgba8, 0.6), (Rgba8, 20.0), (La16, 0.6), (La16, 20.0)] {
            let image = image_of((37, 29), color, |i| (i % 2) as f64);
            assert_eq!(blur(tuning, &image, sigma), image);
        }
    }
}

#[test]
fn more_rows_than_a_gpu_grid_has() {
    check(Target::new(&CONTEXT).tuning(), L8, 1.0, &[(1, 400_000)]);
}

#[test]
fn zero_and_tiny_sigmas_change_nothing() {
    let image = noise((37, 29), La8);
    for tuning in TUNINGS {
        for sigma in [0.0, -0.0, 5e-324, 1e-30, 0.07] {
            assert_eq!(
                blur(tuning, &image, sigma),
                image,
                "{tuning:?}, sigma {sigma}"
            );
        }
    }
}

#[test]
fn bad_sigmas_are_refused() {
    for sigma in [-1.0, f64::NAN, f64::INFINITY] {
        let message = Gaussian::new(sigma).unwrap_err().to_string();
        assert!(message.contains("0 or more") && message.ends_with(&format!("not {sigma}")));
    }
}

#[test]
fn a_stage_refuses_images_of_another_layout() {
    let image = |width| DeviceImage::zeroed(&CONTEXT, Layout::new(width, 4, L8).unwrap()).unwrap();
    let blur = Gaussian::new(1.0).unwrap();
    let mut stage = blur
        .prepare(&Target::new(&CONTEXT), image(100).layout())
        .unwrap();
    for (src, dst, role) in [(10, 100, "source"), (100, 10, "destination")] {
        let error = stage
            .run(CONTEXT.queue(), &image(src), &mut image(dst))
            .unwrap_err();
        assert!(
            error
                .to_string()
                .contains(&format!("{role} image is 10x4 L8")),
            "{error}"
        );
    }
}

#[test]
fn an_empty_image_is_refused() {
    let result = DeviceImage::upload(&CONTEXT, &DynamicImage::new(0, 3, L8));
    assert!(matches!(result, Err(Error::Image(_))));
}

#[test]
fn a_pipeline_equals_its_filters_one_by_one() {
    let (image, target) = (noise((37, 29), L8), Target::new(&CONTEXT));
    let sigmas = [1.0, 9.0, 1.0];
    let filters = sigmas.map(|sigma| Gaussian::new(sigma).unwrap());
    let pipeline = filters.into_iter().fold(Pipeline::new(), Pipeline::then);
    let chained = pipeline
        .apply(&target, DeviceImage::upload(&CONTEXT, &image).unwrap())
        .unwrap();
    let apart = sigmas
        .into_iter()
        .fold(image, |image, sigma| blur(target.tuning(), &image, sigma));
    assert_eq!(chained.download(CONTEXT.queue()).unwrap(), apart);
}

#[test]
fn the_kernels_suit_the_device() {
    let is_cpu = CONTEXT.device().kind() == DeviceKind::Cpu;
    assert_eq!(Target::new(&CONTEXT).tuning() == Tuning::Cpu, is_cpu);
}
