//! The blur's definition in `f64`, to check every contender against.

use cl_filters::image::RgbaImage;

/// The `2 * radius + 1` weights of a Gaussian.
pub(super) fn weights(sigma: f64, radius: usize) -> Vec<f64> {
    let height = |i: usize| (-0.5 * ((i as f64 - radius as f64) / sigma).powi(2)).exp();
    let total: f64 = (0..=2 * radius).map(height).sum();
    (0..=2 * radius).map(|i| height(i) / total).collect()
}

/// A blurred image, unrounded.
pub(super) struct Reference(Vec<f32>);

impl Reference {
    pub(super) fn new(image: &RgbaImage, weights: &[f64]) -> Self {
        let (row, last) = (image.width() as usize * 4, image.height() as usize - 1);
        let radius = weights.len() / 2;
        let mut samples = Vec::with_capacity(image.len());
        for y in 0..=last {
            let rows = (0..weights.len()).map(|i| (y + i).saturating_sub(radius).min(last));
            let line = weighted_sum(weights, rows.map(|y| &image.as_raw()[y * row..][..row]));
            let padded = [
                &line[..4].repeat(radius)[..],
                &line,
                &line[row - 4..].repeat(radius),
            ]
            .concat();
            let line = weighted_sum(weights, padded.windows(row).step_by(4));
            samples.extend(line.into_iter().map(|sample| sample as f32));
        }
        Self(samples)
    }

    /// The largest difference of any sample, in levels.
    pub(super) fn error_of(&self, samples: &[u8]) -> f32 {
        assert_eq!(samples.len(), self.0.len());
        let errors = samples
            .iter()
            .zip(&self.0)
            .map(|(&got, exact)| (f32::from(got) - exact).abs());
        errors.fold(0.0, f32::max)
    }
}

fn weighted_sum<'a, T: Copy + Into<f64> + 'a>(
    weights: &[f64],
    lines: impl Iterator<Item = &'a [T]>,
) -> Vec<f64> {
    let mut sums = Vec::new();
    for (weight, line) in weights.iter().zip(lines) {
        sums.resize(line.len(), 0.0);
        for (sum, &sample) in sums.iter_mut().zip(line) {
            *sum += weight * sample.into();
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_border_is_replicated_and_errors_show() {
        let corner = RgbaImage::from_fn(2, 2, |x, y| [if x + y == 0 { 160 } else { 0 }; 4].into());
        let reference = Reference::new(&corner, &[0.25, 0.5, 0.25]);
        let samples = |pixels: [u8; 4]| pixels.map(|level| [level; 4]).concat();
        assert_eq!(reference.error_of(&samples([90, 30, 30, 10])), 0.0);
        assert_eq!(reference.error_of(&samples([90, 30, 30, 13])), 3.0);
    }
}
