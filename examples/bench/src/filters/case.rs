//! The filters that are timed, and their parameters.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use cl_filters::{
    Bilateral, BoxBlur, Convolve, Dilate, Equalize, Erode, Filter, Gaussian, Interpolation, Layout,
    Median, Pipeline, Resize, Rotate, Sobel,
};

/// How to write a [`Case`].
pub(super) const SYNTAX: &str = "gaussian:SIGMA, sobel, equalize, rotate:DEGREES, lanczos or \
    bilinear with :SCALE, or box, convolve, median, dilate, erode or bilateral with :RADIUS";

/// The radii of [`Case::all`].
pub(super) const RADII: [u32; 8] = [1, 2, 3, 4, 5, 6, 7, 15];

/// The bilateral filter's σ of colour, where white is 255.
pub(super) const SIGMA_COLOUR: f64 = 30.0;

/// A filter with its σ, its radius, its scale or its angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Case {
    Gaussian(f64),
    Box(u32),
    Convolve(u32),
    SobelX,
    Median(u32),
    Dilate(u32),
    Erode(u32),
    Bilateral(u32),
    Lanczos(f64),
    Bilinear(f64),
    Rotate(f64),
    Equalize,
}

impl Case {
    /// Every filter that a peer has. Those of one family stand together.
    pub(super) fn all() -> Vec<Self> {
        let with_radius: [fn(u32) -> Self; 7] = [
            |radius| Self::Gaussian(f64::from(radius) / 3.0 - 0.01),
            Self::Box,
            Self::Convolve,
            Self::Median,
            Self::Dilate,
            Self::Erode,
            Self::Bilateral,
        ];
        let sized = with_radius.map(|case| RADII.map(case));
        let scaled = [Self::Lanczos, Self::Bilinear].map(|case| [0.5, 1.5].map(case));
        let others = [Self::SobelX, Self::Rotate(10.0), Self::Equalize];
        [sized.as_flattened(), scaled.as_flattened(), &others].concat()
    }

    pub(super) fn filter(self) -> Result<Box<dyn Filter>> {
        Ok(match self {
            Self::Gaussian(sigma) => Box::new(Gaussian::new(sigma)?),
            Self::Box(radius) => Box::new(BoxBlur::new(radius)),
            Self::Convolve(_) => Box::new(Convolve::new(self.side(), self.side(), self.matrix())?),
            Self::SobelX => Box::new(Sobel::X),
            Self::Median(radius) => Box::new(Median::new(radius)?),
            Self::Dilate(radius) => Box::new(Dilate::new(radius)),
            Self::Erode(radius) => Box::new(Erode::new(radius)),
            Self::Bilateral(_) => Box::new(Bilateral::new(self.sigma(), SIGMA_COLOUR)?),
            Self::Lanczos(scale) => Box::new(Resize::by(scale)?),
            Self::Bilinear(scale) => Box::new(Resize::by(scale)?.with(Interpolation::Bilinear)),
            Self::Rotate(degrees) => Box::new(Rotate::new(degrees)?),
            Self::Equalize => Box::new(Equalize::new()),
        })
    }

    /// The layout of the filtered image.
    pub(super) fn output(self, input: Layout) -> Result<Layout> {
        let pipeline = Pipeline::new().then(self.filter()?);
        let (width, height) = pipeline.sizes(input.width(), input.height())?[0];
        Ok(Layout::new(width, height, input.color())?)
    }

    /// Its name without the size of its square.
    pub(super) fn family(self) -> String {
        match self {
            Self::Gaussian(_) => "Gaussian".into(),
            Self::Box(_) => "box".into(),
            Self::Convolve(_) => "convolve".into(),
            Self::Median(_) => "median".into(),
            Self::Dilate(_) => "dilate".into(),
            Self::Erode(_) => "erode".into(),
            Self::Bilateral(_) => "bilateral".into(),
            Self::SobelX => "Sobel x".into(),
            Self::Lanczos(scale) => format!("Lanczos ×{scale}"),
            Self::Bilinear(scale) => format!("bilinear ×{scale}"),
            Self::Rotate(degrees) => format!("rotate {degrees}°"),
            Self::Equalize => "equalize".into(),
        }
    }

    /// `None` for a filter that has no square of neighbours.
    fn reach(self) -> Option<usize> {
        match self {
            Self::Gaussian(sigma) => Some((3.0 * sigma).ceil() as usize),
            Self::SobelX => Some(1),
            Self::Box(r) | Self::Convolve(r) | Self::Median(r) => Some(r as usize),
            Self::Dilate(r) | Self::Erode(r) | Self::Bilateral(r) => Some(r as usize),
            Self::Lanczos(_) | Self::Bilinear(_) | Self::Rotate(_) | Self::Equalize => None,
        }
    }

    pub(super) fn radius(self) -> usize {
        self.reach().unwrap_or(0)
    }

    pub(super) fn side(self) -> usize {
        2 * self.radius() + 1
    }

    /// The σ of the weights, in pixels.
    pub(super) fn sigma(self) -> f64 {
        match self {
            Self::Gaussian(sigma) => sigma,
            Self::Bilateral(radius) => f64::from(radius) / 1.5,
            _ => f64::INFINITY,
        }
    }

    /// A blur's weights along one axis.
    pub(super) fn taps(self) -> Vec<f32> {
        let sigma = self.sigma();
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
}

/// The affine map from a pixel of a rotation's output to its place in the input.
pub(super) fn rotation(degrees: f64, input: Layout, output: Layout) -> [[f64; 3]; 2] {
    // `Rotate` keeps 32 bits of each.
    let fixed = |value: f64| (value * 32f64.exp2()).round() / 32f64.exp2();
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (sin, cos) = (fixed(sin), fixed(cos));
    let middle = |len: u32| f64::from(len - 1) / 2.0;
    let (x, y) = (middle(output.width()), middle(output.height()));
    [
        [cos, sin, middle(input.width()) - x * cos - y * sin],
        [-sin, cos, middle(input.height()) + x * sin - y * cos],
    ]
}

impl FromStr for Case {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let case = match text.split_once(':') {
            None if text == "sobel" => Self::SobelX,
            None if text == "equalize" => Self::Equalize,
            Some(("gaussian", sigma)) => Self::Gaussian(sigma.parse()?),
            Some(("box", radius)) => Self::Box(radius.parse()?),
            Some(("convolve", radius)) => Self::Convolve(radius.parse()?),
            Some(("median", radius)) => Self::Median(radius.parse()?),
            Some(("dilate", radius)) => Self::Dilate(radius.parse()?),
            Some(("erode", radius)) => Self::Erode(radius.parse()?),
            Some(("bilateral", radius)) => Self::Bilateral(radius.parse()?),
            Some(("lanczos", scale)) => Self::Lanczos(scale.parse()?),
            Some(("bilinear", scale)) => Self::Bilinear(scale.parse()?),
            Some(("rotate", degrees)) => Self::Rotate(degrees.parse()?),
            _ => bail!("write {SYNTAX}"),
        };
        ensure!(
            case.reach()
                .is_none_or(|radius| (1..=100).contains(&radius)),
            "the radius must be from 1 to 100"
        );
        Ok(case)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reach() {
            Some(_) if *self != Self::SobelX => write!(f, "{} {1}×{1}", self.family(), self.side()),
            _ => f.write_str(&self.family()),
        }
    }
}
