//! What every contender's output is checked against.

use cl_filters::image::RgbaImage;

use super::case::Case;

/// The rows that are checked at the top and at the bottom, and about half as many as between.
const ROWS: usize = 16;

/// Some rows of a filtered image, unrounded.
pub(super) struct Reference {
    height: usize,
    rows: Vec<(usize, Vec<f64>)>,
}

impl Reference {
    pub(super) fn new(case: Case, image: &RgbaImage) -> Self {
        let height = image.height() as usize;
        // Odd, so that it meets every row of a work-item's tile.
        let stride = (height / (2 * ROWS)) | 1;
        let checked = (0..height).filter(|y| *y < ROWS || y + ROWS >= height || y % stride == 0);
        let rows = checked.map(|y| (y, case.exact_row(image, y))).collect();
        Self { height, rows }
    }

    /// The largest difference in levels, leaving out a `border` of pixels.
    pub(super) fn error_of(&self, samples: &[u8], border: usize) -> f64 {
        let len = self.rows[0].1.len();
        assert_eq!(samples.len(), len * self.height);
        let rows = self
            .rows
            .iter()
            .filter(|(y, _)| *y >= border && y + border < self.height);
        let errors = rows.flat_map(|(y, exact)| {
            let inside = 4 * border..len.saturating_sub(4 * border);
            inside.map(move |s| (f64::from(samples[y * len + s]) - exact[s]).abs())
        });
        errors.fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_border_is_replicated_and_errors_show() {
        let corner = RgbaImage::from_fn(2, 2, |x, y| [if x + y == 0 { 90 } else { 0 }; 4].into());
        let error = |case, pixels: [u8; 4]| {
            let samples = pixels.map(|level| [level; 4]).concat();
            Reference::new(case, &corner).error_of(&samples, 0).round()
        };
        assert_eq!(error(Case::Box(1), [40, 20, 20, 10]), 0.0);
        assert_eq!(error(Case::Box(1), [40, 20, 20, 13]), 3.0);
        assert_eq!(error(Case::Dilate(1), [90; 4]), 0.0);
        assert_eq!(error(Case::Median(1), [0; 4]), 0.0);
    }
}
