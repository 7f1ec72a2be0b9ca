//! Test images, and the blur's definition in plain `f64`.

use cl_filters::image::{ColorType, DynamicImage, ImageBuffer};

/// An image whose samples are `value(index)`, from 0 to 1, at full scale.
pub(crate) fn image_of(
    (width, height): (u32, u32),
    color: ColorType,
    value: impl FnMut(usize) -> f64,
) -> DynamicImage {
    let values = (0..(width * height) as usize * usize::from(color.channel_count())).map(value);
    macro_rules! image {
        ($variant:ident, $sample:ty, $scale:expr) => {{
            let samples = values.map(|value| (value * $scale) as $sample).collect();
            DynamicImage::$variant(ImageBuffer::from_raw(width, height, samples).unwrap())
        }};
    }
    match color {
        ColorType::L8 => image!(ImageLuma8, u8, 256.0),
        ColorType::La8 => image!(ImageLumaA8, u8, 256.0),
        ColorType::Rgb8 => image!(ImageRgb8, u8, 256.0),
        ColorType::Rgba8 => image!(ImageRgba8, u8, 256.0),
        ColorType::L16 => image!(ImageLuma16, u16, 65536.0),
        ColorType::La16 => image!(ImageLumaA16, u16, 65536.0),
        ColorType::Rgb16 => image!(ImageRgb16, u16, 65536.0),
        ColorType::Rgba16 => image!(ImageRgba16, u16, 65536.0),
        ColorType::Rgb32F => image!(ImageRgb32F, f32, 1.0),
        ColorType::Rgba32F => image!(ImageRgba32F, f32, 1.0),
        other => panic!("no test image for {other:?}"),
    }
}

pub(crate) fn noise(size: (u32, u32), color: ColorType) -> DynamicImage {
    let mut rng = fastrand::Rng::with_seed(u64::from(size.0) << 32 | u64::from(size.1));
    image_of(size, color, |_| rng.f64())
}

/// The samples in levels. A float's level is that of a 16-bit sample.
pub(crate) fn levels(image: &DynamicImage) -> Vec<f64> {
    if let Some(flat) = image.as_flat_samples_u8() {
        flat.samples.iter().map(|&sample| sample.into()).collect()
    } else if let Some(flat) = image.as_flat_samples_u16() {
        flat.samples.iter().map(|&sample| sample.into()).collect()
    } else {
        let flat = image.as_flat_samples_f32().unwrap();
        flat.samples
            .iter()
            .map(|&sample| f64::from(sample) * 65535.0)
            .collect()
    }
}

/// Panics unless `blurred` is `original` under a Gaussian, to within one level.
#[track_caller]
pub(crate) fn assert_blurred(original: &DynamicImage, sigma: f64, blurred: &DynamicImage) {
    let (width, height) = (original.width() as usize, original.height() as usize);
    let channels = usize::from(original.color().channel_count());
    let rows = blur_axis(&levels(original), sigma, width, channels);
    assert_close(
        original,
        blurred,
        &blur_axis(&rows, sigma, height, width * channels),
        sigma,
    );
}

#[track_caller]
pub(crate) fn assert_close(like: &DynamicImage, image: &DynamicImage, exact: &[f64], sigma: f64) {
    let shape = |image: &DynamicImage| (image.width(), image.height(), image.color());
    assert_eq!(shape(image), shape(like));
    for (i, (got, exact)) in levels(image).into_iter().zip(exact).enumerate() {
        let case = shape(like);
        assert!(
            (got - exact).abs() < 1.0,
            "{case:?}, sigma {sigma}, sample {i}: {got}, not {exact}"
        );
    }
}

/// Blurs along an axis of `len` pixels that lie `stride` samples apart.
fn blur_axis(samples: &[f64], sigma: f64, len: usize, stride: usize) -> Vec<f64> {
    let radius = (3.0 * sigma).ceil() as i64;
    let heights: Vec<f64> = (-radius..=radius)
        .map(|tap| (-0.5 * (tap as f64 / sigma).powi(2)).exp())
        .collect();
    let total: f64 = heights.iter().sum();
    let mut blurred = vec![0.0; samples.len()];
    for at in 0..len {
        // How much of each pixel near `at` it takes, so that long kernels are walked once a position.
        let source = |tap: i64| (at as i64 + tap).clamp(0, len as i64 - 1) as usize;
        let first = source(-radius);
        let mut shares = vec![0.0; source(radius) - first + 1];
        for (tap, height) in (-radius..).zip(&heights) {
            shares[source(tap) - first] += height / total;
        }
        for line in (0..samples.len())
            .step_by(len * stride)
            .flat_map(|i| i..i + stride)
        {
            let near = samples[line + first * stride..].iter().step_by(stride);
            blurred[line + at * stride] = near.zip(&shares).map(|(v, share)| v * share).sum();
        }
    }
    blurred
}
