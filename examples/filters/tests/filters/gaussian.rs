//! The Gaussian blur.

use cl_filters::image::{ColorType, ColorType::*, DynamicImage};
use cl_filters::{DeviceImage, Error, Filter, Gaussian, Layout, Pipeline, Target, Tuning};
use cl_runtime::DeviceKind;

use crate::common::{assert_blurred, assert_close, image_of, levels, noise};
use crate::kinds::{KINDS, cases, kinds};
use crate::support::{CONTEXT, apply};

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
    apply(tuning, &Gaussian::new(sigma).unwrap(), image)
}

fn check(tuning: Tuning, color: ColorType, sigma: f64, sizes: &[(u32, u32)]) {
    for &size in sizes {
        let image = noise(size, color);
        assert_blurred(&image, sigma, &blur(tuning, &image, sigma));
    }
}

#[test]
fn small_blurs_follow_the_curve() {
    let [gpu_l8, gpu_rgb8] = [L8, Rgb8].map(|color| (Tuning::Gpu, color));
    let gpu = [
        (gpu_l8, 0.3),
        (gpu_rgb8, 2.0),
        (KINDS[0], 0.6),
        (KINDS[2], 0.3),
    ];
    let cpu = [0.3, 0.6, 2.0].map(|sigma| [3, 4, 5].map(|kind| (KINDS[kind], sigma)));
    for ((tuning, color), sigma) in cases(&[&gpu, cpu.as_flattened()].concat()) {
        check(tuning, color, sigma, &SIZES);
    }
}

#[test]
fn gpu_tiles_meet_without_seams() {
    // Rows end just before, on and just after the end of a tile and of its halo.
    for (color, sigma, tile_width) in [
        (Rgba8, 0.6, 120),
        (Rgb8, 2.0, 154),
        (Rgba8, 3.0, 108),
        (Rgba8, 4.3, 224),
        (Rgb32F, 0.3, 168),
    ] {
        let widths = (tile_width - 2..tile_width + 16).chain([2 * tile_width + 1]);
        check(Tuning::Gpu, color, sigma, &[(5, 35)]);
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
fn large_blurs_follow_the_curve() {
    for (tuning, color) in kinds(&KINDS) {
        for sigma in [8.1, 20.0] {
            check(tuning, color, sigma, &SIZES);
        }
    }
}

#[test]
fn a_radius_may_dwarf_the_image() {
    for tuning in TUNINGS {
        check(tuning, Rgba8, 300.0, &SIZES);
        check(tuning, La16, 1e4, &[(1, 1), (2, 3), (23, 9)]);
        check(tuning, La16, 5e4, &[(5, 2)]);
    }
}

#[test]
fn an_endless_blur_is_the_mean_of_the_corners() {
    let image = noise((7, 5), Rgba8);
    let samples = levels(&image);
    let mean = |c: usize| {
        [0, 6, 28, 34]
            .map(|i| samples[4 * i + c] / 4.0)
            .iter()
            .sum()
    };
    let means = [0, 1, 2, 3].map(mean).repeat(35);
    for tuning in TUNINGS {
        for sigma in [1e12, 1e30, f64::MAX] {
            assert_close(&image, &blur(tuning, &image, sigma), &means, sigma);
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
        for (color, sigma) in [(Rgba8, 0.6), (Rgba8, 20.0), (La16, 1e3)] {
            let image = image_of((137, 29), color, |i| (i % 2) as f64);
            assert_eq!(blur(tuning, &image, sigma), image);
        }
    }
}

#[test]
fn more_rows_than_a_gpu_grid_has() {
    check(Target::new(&CONTEXT).tuning(), L8, 0.3, &[(1, 400_000)]);
}

#[test]
fn zero_and_tiny_sigmas_change_nothing() {
    let image = noise((37, 29), L8);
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
    let blur = Gaussian::new(0.3).unwrap();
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
    let (image, target) = (noise((37, 29), Rgba8), Target::new(&CONTEXT));
    let sigmas = [0.6, 9.0, 0.6];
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
