//! Which inputs make each output along one axis, and with what weights.

use std::f64::consts::PI;
use std::ops::Range;

use cl_runtime::{Buffer, Context, Int2};

use crate::error::{Error, Result};

/// How a [`Resize`](crate::Resize) interpolates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// A triangle: soft, and never beyond the range of its inputs.
    Bilinear,
    /// A sinc of three lobes: sharp, with slight ringing at hard edges.
    #[default]
    Lanczos,
}

impl Interpolation {
    fn support(self) -> f64 {
        match self {
            Self::Bilinear => 1.0,
            Self::Lanczos => 3.0,
        }
    }

    fn height(self, x: f64) -> f64 {
        let sinc = |x: f64| {
            if x == 0.0 {
                1.0
            } else {
                (PI * x).sin() / (PI * x)
            }
        };
        match self {
            Self::Bilinear => (1.0 - x.abs()).max(0.0),
            Self::Lanczos => sinc(x) * sinc(x / 3.0),
        }
    }
}

/// The resizing of `from` pixels to `to`.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) interpolation: Interpolation,
    pub(super) from: u32,
    pub(super) to: u32,
}

/// The tables of `taps.cl`.
pub(super) struct Taps {
    pub(super) spans: Buffer<Int2>,
    pub(super) weights: Buffer<f32>,
    pub(super) stride: i32,
    /// The first input of each output, for the host.
    pub(super) starts: Vec<usize>,
}

impl Axis {
    /// The inputs that `outputs` are made of.
    pub(super) fn source(self, outputs: &Range<u32>) -> Range<u32> {
        self.span(outputs.start).start..self.span(outputs.end - 1).end
    }

    /// The tables for `outputs`, counting inputs from the start of their source.
    pub(super) fn taps(self, ctx: &Context, outputs: &Range<u32>) -> Result<Taps> {
        let origin = self.source(outputs).start;
        let stride = outputs
            .clone()
            .map(|i| self.span(i).len())
            .max()
            .unwrap_or(1);
        if outputs.len().saturating_mul(stride) >= 1 << 29 {
            return Err(Error::Image(format!(
                "resizing {} pixels to {} takes over 2 GiB of weights: split the image first",
                self.from, self.to
            )));
        }
        let mut spans = Vec::with_capacity(outputs.len());
        let mut weights = vec![0.0; outputs.len() * stride];
        for (output, weights) in outputs.clone().zip(weights.chunks_exact_mut(stride)) {
            let span = self.span(output);
            spans.push(Int2::from([
                (span.start - origin) as i32,
                span.len() as i32,
            ]));
            let distance = |input| (f64::from(input) + 0.5 - self.centre(output)) / self.stretch();
            let heights: Vec<f64> = span
                .map(|input| self.interpolation.height(distance(input)))
                .collect();
            let total: f64 = heights.iter().sum();
            for (weight, height) in weights.iter_mut().zip(heights) {
                *weight = (height / total) as f32;
            }
        }
        Ok(Taps {
            spans: Buffer::from_slice(ctx, &spans)?,
            weights: Buffer::from_slice(ctx, &weights)?,
            stride: stride as i32,
            starts: spans.iter().map(|span| span[0] as usize).collect(),
        })
    }

    /// The inputs whose centres lie under the curve of `output`.
    fn span(self, output: u32) -> Range<u32> {
        if self.from == self.to {
            return output..output + 1;
        }
        let (centre, reach) = (
            self.centre(output),
            self.interpolation.support() * self.stretch(),
        );
        (centre - reach + 0.5) as u32..((centre + reach + 0.5) as u32).min(self.from)
    }

    fn centre(self, output: u32) -> f64 {
        (f64::from(output) + 0.5) * f64::from(self.from) / f64::from(self.to)
    }

    /// Shrinking widens the curve, so that every input counts and nothing aliases.
    fn stretch(self) -> f64 {
        (f64::from(self.from) / f64::from(self.to)).max(1.0)
    }
}
