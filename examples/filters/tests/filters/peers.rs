//! Agreement with imageproc and the `image` crate, where their definitions are the same.

use cl_filters::image::imageops::FilterType;
use cl_filters::image::{ColorType, DynamicImage};
use cl_filters::*;
use imageproc::contrast::{ThresholdType, threshold};
use imageproc::filter::{
    box_filter, filter_clamped, median_filter, separable_filter_equal, sharpen3x3,
};
use imageproc::kernel::{Kernel, SOBEL_HORIZONTAL_3X3};
use imageproc::morphology::{Mask, grayscale_dilate, grayscale_erode};

use crate::common::noise;
use crate::support::{Samples, apply, assert_defined};

#[track_caller]
fn assert_agree(
    filter: &dyn Filter,
    image: &DynamicImage,
    allowed: f64,
    theirs: impl Into<DynamicImage>,
) {
    let (ours, theirs) = (
        apply(Tuning::Cpu, filter, image),
        Samples::of(&theirs.into()),
    );
    assert_defined(&format!("{filter:?}"), &ours, allowed, |x, y, c| {
        theirs.at(x, y, c)
    });
}

fn bell(sigma: f32) -> Vec<f32> {
    let radius = (3.0 * sigma).ceil() as i16;
    let heights = (-radius..=radius).map(|tap| (-0.5 * (f32::from(tap) / sigma).powi(2)).exp());
    let total: f32 = heights.clone().sum();
    heights.map(|height| height / total).collect()
}

#[test]
fn colour_filters_agree() {
    let image = noise((53, 31), ColorType::Rgb8);
    let rgb = image.to_rgb8();
    for radius in [2, 5] {
        assert_agree(
            &Median::new(radius).unwrap(),
            &image,
            0.0,
            median_filter(&rgb, radius, radius),
        );
    }
    assert_agree(
        &Sobel::X,
        &image,
        0.0,
        filter_clamped::<_, _, u8>(&rgb, SOBEL_HORIZONTAL_3X3),
    );
    let matrix: Vec<f32> = (0..25u8).map(|i| f32::from(i) / 300.0).collect();
    let theirs = filter_clamped::<_, _, u8>(&rgb, Kernel::new(&matrix, 5, 5));
    assert_agree(&Convolve::new(5, 5, matrix).unwrap(), &image, 1.0, theirs);
    // imageproc rounds down after each of its two passes.
    assert_agree(
        &Gaussian::new(2.0).unwrap(),
        &image,
        2.0,
        separable_filter_equal(&rgb, &bell(2.0)),
    );
    assert_agree(&Grayscale::new(), &image, 1.0, image.to_luma8());
    for (ours, theirs) in [
        (Interpolation::Bilinear, FilterType::Triangle),
        (Interpolation::Lanczos, FilterType::Lanczos3),
    ] {
        assert_agree(
            &Resize::new(20, 47).unwrap().with(ours),
            &image,
            1.0,
            image.resize_exact(20, 47, theirs),
        );
    }
}

#[test]
fn grey_filters_agree() {
    let image = noise((53, 31), ColorType::L8);
    let (grey, square) = (image.to_luma8(), Mask::square(4));
    assert_agree(
        &Dilate::new(4),
        &image,
        0.0,
        grayscale_dilate(&grey, &square),
    );
    assert_agree(&Erode::new(4), &image, 0.0, grayscale_erode(&grey, &square));
    assert_agree(&Sharpen::default(), &image, 0.0, sharpen3x3(&grey));
    assert_agree(
        &Threshold::new(99.0).unwrap(),
        &image,
        0.0,
        threshold(&grey, 99, ThresholdType::Binary),
    );
    // imageproc rounds down after each of its two passes.
    assert_agree(&BoxBlur::new(3), &image, 2.0, box_filter(&grey, 3, 3));
}
