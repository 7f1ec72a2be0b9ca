//! The filters that are timed, and their definitions in `f64`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use cl_filters::image::RgbaImage;
use cl_filters::{BoxBlur, Convolve, Dilate, Filter, Gaussian, Median, Sobel};

/// A filter with its σ or its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Case {
    Gaussian(f64),
    Box(u32),
    Convolve(u32),
    SobelX,
    Median(u32),
    Dilate(u32),
}

impl Case {
    pub(super) fn filter(self) -> Result<Box<dyn Filter>> {
        Ok(match self {
            Self::Gaussian(sigma) => Box::new(Gaussian::new(sigma)?),
            Self::Box(radius) => Box::new(BoxBlur::new(radius)),
            Self::Convolve(_) => Box::new(Convolve::new(self.side(), self.side(), self.matrix())?),
            Self::SobelX => Box::new(Sobel::X),
            Self::Median(radius) => Box::new(Median::new(radius)?),
            Self::Dilate(radius) => Box::new(Dilate::new(radius)),
        })
    }

    pub(super) fn radius(self) -> usize {
        match self {
            Self::Gaussian(sigma) => (3.0 * sigma).ceil() as usize,
            Self::SobelX => 1,
            Self::Box(r) | Self::Convolve(r) | Self::Median(r) | Self::Dilate(r) => r as usize,
        }
    }

    pub(super) fn side(self) -> usize {
        2 * self.radius() + 1
    }

    /// A blur's weights along one axis.
    pub(super) fn taps(self) -> Vec<f32> {
        let sigma = match self {
            Self::Gaussian(sigma) => sigma,
            _ => f64::INFINITY,
        };
        let height = |i: usize| (-0.5 * ((i as f64 - self.radius() as f64) / sigma).powi(2)).exp();
        let total: f64 = (0..self.side()).map(height).sum();
        (0..self.side())
            .map(|i| (height(i) / total) as f32)
            .collect()
    }

    /// A linear filter's weights, row by row.
    pub(super) fn matrix(self) -> Vec<f32> {
        match self {
            Self::SobelX => vec![-1.0, 0.0, 1.0, -2.0, 0.0, 2.0, -1.0, 0.0, 1.0],
            Self::Convolve(_) => {
                // Neither separable nor symmetric, so that nobody can take a short cut.
                let (mut rng, len) = (fastrand::Rng::with_seed(1), self.side().pow(2));
                (0..len).map(|_| 2.0 * rng.f32() / len as f32).collect()
            }
            _ => {
                let taps = self.taps();
                taps.iter()
                    .flat_map(|y| taps.iter().map(move |x| x * y))
                    .collect()
            }
        }
    }

    /// Whether the result must be exact, and not just within a level.
    pub(super) fn is_exact(self) -> bool {
        matches!(self, Self::SobelX | Self::Median(_) | Self::Dilate(_))
    }

    /// Row `y` of the filtered image, unrounded.
    pub(super) fn exact_row(self, image: &RgbaImage, y: usize) -> Vec<f64> {
        let (radius, len) = (self.radius(), image.width() as usize * 4);
        let padded = |j: usize| {
            let y = (y + j)
                .saturating_sub(radius)
                .min(image.height() as usize - 1);
            let row = &image.as_raw()[y * len..][..len];
            [
                &row[..4].repeat(radius),
                row,
                &row[len - 4..].repeat(radius),
            ]
            .concat()
        };
        let rows: Vec<Vec<u8>> = (0..self.side()).map(padded).collect();
        let (matrix, mut square) = (self.matrix(), Vec::new());
        let sample = |s: usize| {
            square.clear();
            for row in &rows {
                square.extend(row[s..].iter().step_by(4).take(self.side()));
            }
            match self {
                Self::Median(_) => f64::from(*square.select_nth_unstable(matrix.len() / 2).1),
                Self::Dilate(_) => f64::from(square.iter().copied().fold(0, u8::max)),
                _ => {
                    let terms = square.iter().zip(&matrix);
                    let sum: f64 = terms
                        .map(|(&v, &weight)| f64::from(v) * f64::from(weight))
                        .sum();
                    sum.clamp(0.0, 255.0)
                }
            }
        };
        (0..len).map(sample).collect()
    }
}

impl FromStr for Case {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let case = match text.split_once(':') {
            None if text == "sobel" => Self::SobelX,
            Some(("gaussian", sigma)) => Self::Gaussian(sigma.parse()?),
            Some(("box", radius)) => Self::Box(radius.parse()?),
            Some(("convolve", radius)) => Self::Convolve(radius.parse()?),
            Some(("median", radius)) => Self::Median(radius.parse()?),
            Some(("dilate", radius)) => Self::Dilate(radius.parse()?),
            _ => bail!(
                "write gaussian:SIGMA, sobel, or box, convolve, median or dilate with :RADIUS"
            ),
        };
        ensure!(
            (1..=100).contains(&case.radius()),
            "the radius must be from 1 to 100"
        );
        Ok(case)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Gaussian(_) => "Gaussian",
            Self::Box(_) => "box",
            Self::Convolve(_) => "convolve",
            Self::SobelX => return f.write_str("Sobel x"),
            Self::Median(_) => "median",
            Self::Dilate(_) => "dilate",
        };
        write!(f, "{name} {0}×{0}", self.side())
    }
}
