//! Filters of a pixel's neighbours.

use cl_filters::image::ColorType::*;
use cl_filters::{
    Bilateral, BoxBlur, Convolve, Dilate, Erode, Filter, Median, Sharpen, Sobel, Tuning,
};

use crate::common::image_of;
use crate::kinds::{KINDS, Kind, cases, kinds};
use crate::support::{EXACT, ROUNDED, SIZES, Samples, apply, assert_defined, check};

fn median(input: &Samples, x: i64, y: i64, channel: usize, radius: u32) -> f64 {
    let mut square = input.square(x, y, channel, radius.into());
    let middle = square.len() / 2;
    *square.select_nth_unstable_by(middle, f64::total_cmp).1
}

fn check_median(kind: Kind, radius: u32, sizes: &[(u32, u32)]) {
    check(
        kind,
        &Median::new(radius).unwrap(),
        sizes,
        EXACT,
        |input, x, y, c| median(input, x, y, c, radius),
    );
}

fn check_dilate(kind: Kind, radius: u32, sizes: &[(u32, u32)]) {
    check(
        kind,
        &Dilate::new(radius),
        sizes,
        EXACT,
        |input, x, y, c| {
            let radius = i64::from(radius).min(input.width.max(input.height));
            input
                .square(x, y, c, radius)
                .into_iter()
                .fold(f64::MIN, f64::max)
        },
    );
}

fn check_erode(kind: Kind, radius: u32, sizes: &[(u32, u32)]) {
    check(kind, &Erode::new(radius), sizes, EXACT, |input, x, y, c| {
        input
            .square(x, y, c, radius.into())
            .into_iter()
            .fold(f64::MAX, f64::min)
    });
}

fn weighted(
    input: &Samples,
    (x, y, channel): (i64, i64, usize),
    columns: usize,
    weights: &[f32],
) -> f64 {
    let (columns, rows) = (columns as i64, (weights.len() / columns) as i64);
    let term = |(i, &weight): (i64, &f32)| {
        f64::from(weight)
            * input.at(
                x + i % columns - columns / 2,
                y + i / columns - rows / 2,
                channel,
            )
    };
    (0..).zip(weights).map(term).sum()
}

fn check_convolve(kind: Kind, (columns, rows): (usize, usize), sizes: &[(u32, u32)]) {
    // Of both signs, so that some sums saturate at each end.
    let mut rng = fastrand::Rng::with_seed(7);
    let scale = 2.0 / ((columns * rows) as f32).sqrt();
    let weights: Vec<f32> = (0..columns * rows)
        .map(|_| (rng.f32() - 0.45) * scale)
        .collect();
    let filter = Convolve::new(columns, rows, weights.clone()).unwrap();
    check(kind, &filter, sizes, ROUNDED, |input, x, y, c| {
        weighted(input, (x, y, c), columns, &weights)
    });
}

fn check_sobel(kind: Kind, sobel: Sobel, sizes: &[(u32, u32)]) {
    check(kind, &sobel, sizes, ROUNDED, |input, x, y, c| {
        let across = weighted(
            input,
            (x, y, c),
            3,
            &[-1., 0., 1., -2., 0., 2., -1., 0., 1.],
        );
        let down = weighted(
            input,
            (x, y, c),
            3,
            &[-1., -2., -1., 0., 0., 0., 1., 2., 1.],
        );
        match sobel {
            Sobel::X => across,
            Sobel::Y => down,
            _ => across.hypot(down),
        }
    });
}

#[test]
fn box_blurs_are_means() {
    for (kind, radius) in cases(&[
        (KINDS[0], 2),
        (KINDS[0], 25),
        (KINDS[3], 0),
        (KINDS[3], 2),
        (KINDS[4], 25),
    ]) {
        check(
            kind,
            &BoxBlur::new(radius),
            &SIZES[..6],
            ROUNDED,
            |input, x, y, c| {
                let square = input.square(x, y, c, radius.into());
                square.iter().sum::<f64>() / square.len() as f64
            },
        );
    }
    check(
        KINDS[3],
        &BoxBlur::new(u32::MAX),
        &[(5, 4)],
        ROUNDED,
        |input, _, _, c| {
            (input.at(0, 0, c) + input.at(4, 0, c) + input.at(0, 3, c) + input.at(4, 3, c)) / 4.0
        },
    );
}

/// Rows that end at every place in a vector, and more than one work-group's width.
fn ragged_sizes() -> Vec<(u32, u32)> {
    (1..=34)
        .map(|width| (width, 3))
        .chain(SIZES)
        .chain([(700, 9)])
        .collect()
}

#[test]
fn small_boxes_of_bytes_round_to_nearest() {
    for (color, radius) in [(Rgba8, 2), (Rgb8, 3)] {
        let (kind, blur) = ((Tuning::Gpu, color), BoxBlur::new(radius));
        check(kind, &blur, &ragged_sizes(), 0.5, |input, x, y, c| {
            let square = input.square(x, y, c, radius.into());
            square.iter().sum::<f64>() / square.len() as f64
        });
        let white = image_of((37, 9), color, |_| 1.0);
        assert_eq!(apply(Tuning::Gpu, &blur, &white), white);
    }
}

#[test]
fn small_medians_are_exact() {
    for (kind, radius) in cases(&[
        (KINDS[0], 1),
        (KINDS[0], 2),
        (KINDS[1], 1),
        ((Tuning::Gpu, L8), 2),
        (KINDS[3], 1),
        (KINDS[5], 2),
    ]) {
        check_median(kind, radius, &ragged_sizes());
    }
}

#[test]
fn small_dilations_and_erosions_are_exact() {
    // The packed window differs with the number of channels.
    let [l8, la8, rgb8] = [L8, La8, Rgb8].map(|color| (Tuning::Gpu, color));
    for (kind, radius) in cases(&[(l8, 1), (rgb8, 3), (KINDS[0], 2), (KINDS[4], 3)]) {
        check_dilate(kind, radius, &ragged_sizes());
    }
    let rgba16 = (Tuning::Gpu, Rgba16);
    for (kind, radius) in cases(&[(la8, 2), (rgba16, 2), (KINDS[2], 3), (KINDS[3], 2)]) {
        check_erode(kind, radius, &ragged_sizes());
    }
}

#[test]
fn small_matrices_are_centred_in_a_square() {
    for (kind, matrices) in cases(&[
        (KINDS[0], [(5, 5), (4, 1)]),
        (KINDS[2], [(3, 3), (2, 2)]),
        (KINDS[3], [(5, 5), (2, 5)]),
    ]) {
        for matrix in matrices {
            check_convolve(kind, matrix, &ragged_sizes());
        }
    }
}

#[test]
fn medians_of_any_radius_are_exact() {
    for kind in kinds(&KINDS) {
        check_median(kind, 0, &[(5, 3)]);
        check_median(kind, 3, &SIZES);
        check_median(kind, 3, &[(3, 70)]);
        check_median(kind, 30, &[(1, 1), (6, 5)]);
    }
}

#[test]
fn medians_by_planes_are_exact_across_work_groups() {
    // Three, two and one of a square's columns to a word.
    for (kind, radius) in cases(&[(KINDS[0], 4), (KINDS[1], 7), ((Tuning::Gpu, L8), 15)]) {
        check_median(kind, radius, &[(1, 1), (3, 70), (131, 18)]);
    }
}

#[test]
fn the_largest_median_counts_without_overflow() {
    let image = image_of((3, 1), Rgb8, |i| [0.2, 0.9, 0.5][i / 3]);
    let output = apply(Tuning::Cpu, &Median::new(32_767).unwrap(), &image);
    assert_eq!(output, image_of((3, 1), Rgb8, |i| [0.2, 0.5, 0.5][i / 3]));
}

#[test]
fn small_windows_order_infinities() {
    let (up, down) = (f64::INFINITY, f64::NEG_INFINITY);
    let row = |levels: [f64; 5]| image_of((5, 1), Rgb32F, |i| levels[i / 3]);
    let image = row([up, up, 0.5, down, down]);
    let gpu = |filter: &dyn Filter| apply(Tuning::Gpu, filter, &image);
    assert_eq!(gpu(&Median::new(1).unwrap()), image);
    assert_eq!(gpu(&Dilate::new(1)), row([up, up, up, 0.5, down]));
    assert_eq!(gpu(&Erode::new(1)), row([up, 0.5, down, down, down]));
}

#[test]
fn medians_order_negative_floats() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (tuning, color) in [KINDS[2], KINDS[5]] {
        let image = image_of((9, 7), color, |_| rng.f64() * 8.0 - 4.0);
        let input = Samples::of(&image);
        let output = apply(tuning, &Median::new(3).unwrap(), &image);
        assert_defined("signed", &output, EXACT, |x, y, c| {
            median(&input, x, y, c, 3)
        });
    }
}

#[test]
fn dilation_and_erosion_of_any_radius_are_exact() {
    for kind in kinds(&KINDS) {
        check_dilate(kind, 0, &[(5, 3)]);
        check_dilate(kind, 4, &SIZES);
        check_dilate(kind, 7, &[(37, 21)]);
        check_erode(kind, 4, &SIZES);
        check_dilate(kind, u32::MAX, &[(1, 1), (13, 4)]);
    }
}

#[test]
fn any_matrix_is_laid_on_the_image() {
    // A GPU's kernel is built for each matrix that fits a tile, and a CPU's for all.
    let matrices = [(8, 3), (1, 9), (10, 1)];
    let on_gpus = KINDS.into_iter().zip(matrices);
    let on_cpus = KINDS[3..]
        .iter()
        .flat_map(|&kind| matrices.map(|matrix| (kind, matrix)));
    for (kind, matrix) in cases(&Vec::from_iter(on_gpus.chain(on_cpus))) {
        check_convolve(kind, matrix, &SIZES);
        check_convolve(kind, matrix, &[(131, 18)]);
    }
    for kind in kinds(&KINDS) {
        check_convolve(kind, (64, 27), &[(7, 5)]);
    }
}

#[test]
fn sobel_finds_gradients() {
    let usual = [
        (KINDS[0], Sobel::Y),
        (KINDS[1], Sobel::Magnitude),
        (KINDS[3], Sobel::X),
        (KINDS[5], Sobel::Magnitude),
    ];
    for (kind, sobel) in cases(&usual) {
        check_sobel(kind, sobel, &SIZES);
    }
}

#[test]
fn sharpening_adds_differences() {
    let matrix = [0.0, -0.3, 0.0, -0.3, 2.2, -0.3, 0.0, -0.3, 0.0];
    for kind in kinds(&[KINDS[2]]) {
        check(
            kind,
            &Sharpen::new(0.3).unwrap(),
            &SIZES,
            ROUNDED,
            |input, x, y, c| weighted(input, (x, y, c), 3, &matrix),
        );
    }
}

#[test]
fn bilateral_weighs_by_distance_colour_and_alpha() {
    for kind in kinds(&[KINDS[0], KINDS[1], KINDS[2], KINDS[4]]) {
        for (space, colour, radius) in [(2.0, 80.0, 3), (1e-300, 1e-300, 1), (1e300, 1e300, 99)] {
            let filter = Bilateral::new(space, colour).unwrap();
            let sizes = [&SIZES[..5], &[(35, 10), (3, 37)]].concat();
            check(kind, &filter, &sizes, ROUNDED, |input, x, y, c| {
                if c == input.colours() || input.alpha(x, y) == 0.0 {
                    return input.at(x, y, c);
                }
                let (mut sum, mut total) = (0.0, 0.0);
                for (v, u) in (0..input.height).flat_map(|v| (0..input.width).map(move |u| (v, u)))
                {
                    let distance = ((u - x) as f64).hypot((v - y) as f64);
                    let apart =
                        (0..input.colours()).map(|c| (input.at(u, v, c) - input.at(x, y, c)).abs());
                    let apart = apart.sum::<f64>() * 255.0 / input.white();
                    let bell =
                        (-0.5 * ((distance / space).powi(2) + (apart / colour).powi(2))).exp();
                    let weight =
                        bell * input.alpha(u, v) * f64::from(distance <= f64::from(radius));
                    (sum, total) = (sum + weight * input.at(u, v, c), total + weight);
                }
                sum / total
            });
        }
    }
}
