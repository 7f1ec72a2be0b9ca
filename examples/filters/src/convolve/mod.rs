//! Weighted sums of neighbours: any matrix, sharpening and Sobel's edges.

mod tiles;

use cl_runtime::{Buffer, cl_program};

use crate::error::{Error, Result};
use crate::filter::{Alpha, Filter, Reach, Stage, Target};
use crate::kernel::{Tile, Window, each_vector, options, stage};
use crate::layout::Layout;

#[cl_program(
    file = "src/convolve/any.cl",
    define(CHANNELS = 4, SAMPLE_BYTES = 1, LANES = 4)
)]
mod any {}

#[cl_program(
    file = "src/convolve/small.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        LANES = 4,
        RADIUS = 1,
        ROWS = 2,
        ON_GPU = 1
    )
)]
mod small {}

#[cl_program(
    file = "src/convolve/sobel.cl",
    define(
        CHANNELS = 4,
        SAMPLE_BYTES = 1,
        LANES = 4,
        RADIUS = 1,
        ROWS = 2,
        ON_GPU = 1,
        GRADIENT = 0
    )
)]
mod sobel {}

/// The sum of each pixel's neighbours times a matrix, with the border pixels repeated outwards.
///
/// As in OpenCV's `filter2D`, the matrix is laid on the image as it is written, neither mirrored
/// nor normalised, with its entry (columns / 2, rows / 2) on the pixel. Integers saturate.
///
/// In a [`Pipeline`](crate::Pipeline), a matrix that adds up to 1 filters alpha too, like a blur.
/// Any other leaves alpha as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Convolve {
    columns: usize,
    rows: usize,
    weights: Vec<f32>,
}

impl Convolve {
    /// The most weights in a matrix.
    const MAX_WEIGHTS: usize = 1 << 24;

    /// A matrix of `columns` × `rows` weights, given row by row.
    ///
    /// # Errors
    /// [`Error::Parameter`] if there are no weights, over 2²⁴, or not `columns` × `rows`, or if
    /// one is infinite or NaN.
    pub fn new(columns: usize, rows: usize, weights: impl Into<Vec<f32>>) -> Result<Self> {
        let weights = weights.into();
        let len = weights.len();
        let problem = if !(1..=Self::MAX_WEIGHTS).contains(&len) {
            format!(
                "a matrix must have 1 to {} weights, not {len}",
                Self::MAX_WEIGHTS
            )
        } else if columns.checked_mul(rows) != Some(len) {
            format!("{len} weights do not make a matrix of {columns} columns and {rows} rows")
        } else if let Some(weight) = weights.iter().find(|weight| !weight.is_finite()) {
            format!("a matrix's weights must be finite numbers, not {weight}")
        } else {
            return Ok(Self {
                columns,
                rows,
                weights,
            });
        };
        Err(Error::Parameter(problem))
    }

    fn prepare_small(
        &self,
        target: &Target,
        layout: Layout,
        radius: usize,
    ) -> Result<Box<dyn Stage>> {
        let (mut weights, side) = (small::Matrix::default(), 2 * radius + 1);
        let corner = (radius - self.rows / 2) * side + radius - self.columns / 2;
        for (to, from) in weights.at[corner..]
            .chunks_mut(side)
            .zip(self.weights.chunks(self.columns))
        {
            to[..self.columns].copy_from_slice(from);
        }
        let window = Window {
            radius,
            gpu: Tile {
                lanes: 16,
                rows: if radius > 1 { 4 } else { 6 },
            },
            wide_rows: 4 * radius,
            cpu_rows: 6,
        };
        window.stage(
            target,
            layout,
            layout.build_options(),
            small::ConvolveSmall::with_options,
            move |kernel, (queue, range, src, dst, width, height)| {
                kernel.launch(queue, range, src, dst, weights, width, height)
            },
        )
    }

    fn prepare_any(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        let (ctx, (width, height)) = (target.context(), layout.size());
        let kernel = any::ConvolveAny::with_options(ctx, &options(target, layout))?;
        let weights = Buffer::from_slice(ctx, &self.weights)?;
        let (range, columns, rows) = (
            each_vector(target, layout),
            self.columns as i32,
            self.rows as i32,
        );
        Ok(stage(layout, layout, move |queue, src, dst| {
            kernel.launch(
                queue, range, src, dst, &weights, columns, rows, width, height,
            )
        }))
    }
}

impl Filter for Convolve {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        match self.columns.max(self.rows) / 2 {
            radius @ 1..=2 => self.prepare_small(target, layout, radius),
            _ => tiles::prepare(self, target, layout)?
                .map_or_else(|| self.prepare_any(target, layout), Ok),
        }
    }

    fn alpha(&self) -> Alpha {
        let sum: f64 = self.weights.iter().copied().map(f64::from).sum();
        // A sum farther from 1 would make an opaque 16-bit picture translucent.
        if (sum - 1.0).abs() < 5e-6 {
            Alpha::Premultiply
        } else {
            Alpha::Restore
        }
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(self.rows as u32 / 2)
    }
}

/// Adds to each pixel its differences from the four beside it, times an amount.
#[derive(Clone, Debug, PartialEq)]
pub struct Sharpen(Convolve);

impl Sharpen {
    /// An `amount` of 1, the [default](Self::default), is the usual matrix with 5 in its middle
    /// and −1 on each side.
    ///
    /// # Errors
    /// [`Error::Parameter`] unless `amount` is from 0 to 100.
    pub fn new(amount: f64) -> Result<Self> {
        if (0.0..=100.0).contains(&amount) {
            return Ok(Self::by(amount as f32));
        }
        Err(Error::Parameter(format!(
            "the amount of sharpening must be from 0 to 100, not {amount}"
        )))
    }

    fn by(amount: f32) -> Self {
        // The sides are computed from the rounded middle, so that the sum is exactly 1.
        let middle = 1.0 + 4.0 * amount;
        let side = (1.0 - middle) / 4.0;
        let weights = vec![0.0, side, 0.0, side, middle, side, 0.0, side, 0.0];
        Self(Convolve {
            columns: 3,
            rows: 3,
            weights,
        })
    }
}

impl Default for Sharpen {
    fn default() -> Self {
        Self::by(1.0)
    }
}

impl Filter for Sharpen {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        self.0.prepare(target, layout)
    }

    fn alpha(&self) -> Alpha {
        self.0.alpha()
    }

    fn reach(&self) -> Reach<'_> {
        self.0.reach()
    }
}

/// Sobel's 3×3 gradient of each channel, unscaled, with the border pixels repeated outwards.
///
/// Integers saturate, so they lose a negative gradient. In a [`Pipeline`](crate::Pipeline), alpha
/// stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sobel {
    /// The gradient from left to right.
    X,
    /// The gradient from top to bottom.
    Y,
    /// The length of the gradient: edges in any direction.
    #[default]
    Magnitude,
}

impl Filter for Sobel {
    fn prepare(&self, target: &Target, layout: Layout) -> Result<Box<dyn Stage>> {
        let window = Window {
            radius: 1,
            gpu: Tile { lanes: 16, rows: 6 },
            wide_rows: 8 / layout.sample_bytes(),
            cpu_rows: 8,
        };
        let options = layout.build_options().define("GRADIENT", *self as i32);
        window.stage(
            target,
            layout,
            options,
            sobel::Sobel3x3::with_options,
            |kernel, (queue, range, src, dst, width, height)| {
                kernel.launch(queue, range, src, dst, width, height)
            },
        )
    }

    fn alpha(&self) -> Alpha {
        Alpha::Restore
    }

    fn reach(&self) -> Reach<'_> {
        Reach::rows(1)
    }
}
