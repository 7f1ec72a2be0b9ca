//! Resizing and rotation.

use std::f64::consts::PI;

use cl_filters::image::ColorType::*;
use cl_filters::image::Rgb32FImage;
use cl_filters::{Filter, Interpolation, Pipeline, Resize, Rotate, Tuning};

use crate::common::{image_of, noise};
use crate::kinds::{KINDS, Kind, kinds};
use crate::support::{ROUNDED, Samples, apply, assert_defined};

/// The share of each of `from` inputs in output `at` of `to`.
fn shares(interpolation: Interpolation, from: i64, to: u32, at: i64) -> Vec<f64> {
    let scale = from as f64 / f64::from(to);
    let height = |input: i64| {
        let x = ((input as f64 + 0.5 - (at as f64 + 0.5) * scale) / scale.max(1.0)).abs();
        match interpolation {
            Interpolation::Bilinear => (1.0 - x).max(0.0),
            _ if x >= 3.0 => 0.0,
            _ if x < 1e-9 => 1.0,
            _ => 3.0 * (PI * x).sin() * (PI * x / 3.0).sin() / (PI * x).powi(2),
        }
    };
    let total: f64 = (0..from).map(height).sum();
    (0..from).map(|input| height(input) / total).collect()
}

fn check_resize(
    (tuning, color): Kind,
    interpolation: Interpolation,
    from: (u32, u32),
    (width, height): (u32, u32),
) {
    let (image, filter) = (
        noise(from, color),
        Resize::new(width, height).unwrap().with(interpolation),
    );
    let (input, output) = (Samples::of(&image), apply(tuning, &filter, &image));
    assert_eq!((output.width(), output.height()), (width, height));
    let axis = |from, to: u32| {
        Vec::from_iter((0..to.into()).map(|at| shares(interpolation, from, to, at)))
    };
    let (across, down) = (axis(input.width, width), axis(input.height, height));
    let case = format!("{filter:?} of {from:?} {color:?}");
    assert_defined(&case, &output, ROUNDED, |x, y, c| {
        let near = |shares: &[f64]| {
            Vec::from_iter((0..).zip(shares.iter().copied()).filter(|it| it.1 != 0.0))
        };
        let (columns, rows) = (near(&across[x as usize]), near(&down[y as usize]));
        let row = |v| {
            columns
                .iter()
                .map(|&(u, share)| share * input.at(u, v, c))
                .sum::<f64>()
        };
        rows.iter().map(|&(v, share)| share * row(v)).sum()
    });
}

#[test]
fn resizing_follows_its_curve() {
    let sizes = [
        ((1, 1), (3, 2)),
        ((37, 21), (9, 10)),
        ((7, 9), (20, 4)),
        ((8, 5), (8, 5)),
        ((3000, 2), (1, 3)),
        ((2, 3000), (1, 1)),
    ];
    for kind in kinds(&KINDS) {
        for interpolation in [Interpolation::Bilinear, Interpolation::Lanczos] {
            for (from, to) in sizes {
                check_resize(kind, interpolation, from, to);
            }
        }
    }
}

#[test]
fn the_tiles_of_a_resize_meet_without_seams() {
    for kind in kinds(&KINDS[..3]) {
        check_resize(kind, Interpolation::Lanczos, (1100, 19), (407, 10));
        check_resize(kind, Interpolation::Bilinear, (601, 4), (1300, 9));
    }
}

#[test]
fn an_infinity_spoils_only_the_pixels_that_it_counts_in() {
    let mut image = Rgb32FImage::new(40, 40);
    image[(0, 20)] = [f32::INFINITY; 3].into();
    image[(21, 22)] = [f32::INFINITY; 3].into();
    let spoiled = |filter: &dyn Filter| {
        let output = apply(Tuning::Gpu, filter, &image.clone().into()).into_rgb32f();
        let pixels = output.enumerate_pixels().filter(|it| !it.2[0].is_finite());
        Vec::from_iter(pixels.map(|(x, y, _)| (x, y)))
    };
    let share = |at: u32, of: usize| shares(Interpolation::Bilinear, 40, 31, at.into())[of];
    let all = (0..31).flat_map(|y| (0..31).map(move |x| (x, y)));
    let near = all.filter(|&(x, y)| share(x, 0) * share(y, 20) + share(x, 21) * share(y, 22) > 0.0);
    let resize = Resize::new(31, 31).unwrap().with(Interpolation::Bilinear);
    assert_eq!(spoiled(&resize), Vec::from_iter(near));
    // Each lies within one pixel of about four outputs.
    let turned = spoiled(&Rotate::new(30.0).unwrap());
    assert!((6..=10).contains(&turned.len()), "{turned:?}");
}

#[test]
fn shrinking_fine_stripes_gives_grey() {
    let stripes = image_of((301, 4), Rgb8, |i| (i / 3 % 301 % 2) as f64);
    for interpolation in [Interpolation::Bilinear, Interpolation::Lanczos] {
        let small = apply(
            Tuning::Cpu,
            &Resize::new(23, 2).unwrap().with(interpolation),
            &stripes,
        );
        assert_defined("stripes", &small, 8.0, |_, _, _| 127.5);
    }
}

#[test]
fn sizes_keep_their_proportions() {
    let resizes = [
        Resize::by(0.5),
        Resize::to_width(30),
        Resize::to_height(2),
        Resize::by(1e-9),
    ];
    let pipeline: Pipeline = resizes.into_iter().map(Result::unwrap).collect();
    assert_eq!(
        pipeline.sizes(300, 200).unwrap(),
        [(150, 100), (30, 20), (3, 2), (1, 1)]
    );
    let error = Pipeline::new()
        .then(Resize::by(1e30).unwrap())
        .sizes(3, 2)
        .unwrap_err();
    assert!(error.to_string().contains("too large to scale"), "{error}");
}

#[test]
fn quarter_turns_are_exact() {
    for (tuning, color) in kinds(&[KINDS[0], KINDS[2], KINDS[4]]) {
        for image in [(1, 1), (4, 7), (37, 21)].map(|size| noise(size, color)) {
            let turned = |degrees| apply(tuning, &Rotate::new(degrees).unwrap(), &image);
            assert_eq!(turned(720.0), image);
            assert_eq!(turned(90.0), image.rotate90());
            assert_eq!(turned(180.0), image.rotate180());
            assert_eq!(turned(-90.0), image.rotate270());
        }
    }
}

#[test]
fn other_angles_interpolate_on_a_larger_canvas() {
    for (tuning, color) in kinds(&[KINDS[0], KINDS[2], KINDS[4]]) {
        for (degrees, size) in [(30.0, (43, 37)), (-135.0, (42, 42)), (0.5, (38, 22))] {
            let image = noise((37, 21), color);
            let (input, output) = (
                Samples::of(&image),
                apply(tuning, &Rotate::new(degrees).unwrap(), &image),
            );
            assert_eq!((output.width(), output.height()), size);
            let (sin, cos) = f64::to_radians(degrees).sin_cos();
            assert_defined(
                &format!("{degrees}° {color:?}"),
                &output,
                ROUNDED,
                |x, y, c| {
                    let (dx, dy) = (
                        x as f64 + 0.5 - f64::from(size.0) / 2.0,
                        y as f64 + 0.5 - f64::from(size.1) / 2.0,
                    );
                    let (u, v) = (18.0 + dx * cos + dy * sin, 10.0 + dy * cos - dx * sin);
                    let (mut colour, mut alpha) = (0.0, 0.0);
                    for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)]
                        .map(|(i, j)| (u.floor() as i64 + i, v.floor() as i64 + j))
                    {
                        if (0..37).contains(&i) && (0..21).contains(&j) {
                            let cover = (1.0 - (u - i as f64).abs())
                                * (1.0 - (v - j as f64).abs())
                                * input.alpha(i, j);
                            (colour, alpha) = (colour + cover * input.at(i, j, c), alpha + cover);
                        }
                    }
                    match color.has_alpha() {
                        false => colour / input.white(),
                        true if c == input.colours() || alpha == 0.0 => alpha,
                        true => colour / alpha,
                    }
                },
            );
        }
    }
}
