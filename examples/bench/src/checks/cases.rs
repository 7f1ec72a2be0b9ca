//! The kernels' arguments, and the right answers.

use anyhow::{Result, ensure};
use cl_runtime::bytemuck::{self, Pod};
use cl_runtime::prelude::*;
use cl_runtime::{DeviceKind, Kernel};

use super::KERNELS;

const GROUP: usize = 256;

pub(super) struct Case {
    pub(super) name: &'static str,
    pub(super) size: String,
    pub(super) text: &'static str,
    pub(super) options: BuildOptions,
    pub(super) work: Box<dyn Work>,
}

type Make = fn(&Context, usize) -> Result<Case>;

pub(super) const ALL: [Make; 6] = [saxpy, reduce, multiply, histogram, gather, gaussian];

pub(super) trait Work {
    fn launch(&mut self, queue: &Queue, kernel: &Kernel) -> Result<()>;
    /// The bytes that one launch leaves in a cleared output, once they are known to be right.
    fn output(&mut self, queue: &Queue, kernel: &Kernel) -> Result<Vec<u8>>;
}

struct Launch<T: ClType, L, R> {
    out: Buffer<T>,
    launch: L,
    is_right: R,
}

impl<T: ClType + Pod, L, R> Work for Launch<T, L, R>
where
    L: FnMut(&Queue, &Kernel, &mut Buffer<T>) -> cl_runtime::Result<()>,
    R: Fn(&[T]) -> bool,
{
    fn launch(&mut self, queue: &Queue, kernel: &Kernel) -> Result<()> {
        Ok((self.launch)(queue, kernel, &mut self.out)?)
    }

    fn output(&mut self, queue: &Queue, kernel: &Kernel) -> Result<Vec<u8>> {
        queue.fill(&mut self.out, T::zeroed())?;
        self.launch(queue, kernel)?;
        let values = queue.read(&self.out)?;
        ensure!((self.is_right)(&values), "{} is wrong", kernel.name());
        Ok(bytemuck::cast_slice(&values).to_vec())
    }
}

fn case<T: ClType + Pod>(
    name: &'static str,
    size: String,
    out: Buffer<T>,
    launch: impl FnMut(&Queue, &Kernel, &mut Buffer<T>) -> cl_runtime::Result<()> + 'static,
    is_right: impl Fn(&[T]) -> bool + 'static,
) -> Result<Case> {
    let work = Box::new(Launch {
        out,
        launch,
        is_right,
    });
    Ok(Case {
        name,
        size,
        text: KERNELS,
        options: BuildOptions::new(),
        work,
    })
}

/// Small whole numbers, whose sums are exact in any order.
fn numbers(ctx: &Context, count: usize) -> Result<(Vec<f32>, Buffer<f32>)> {
    let mut random = fastrand::Rng::new();
    let values: Vec<f32> = (0..count).map(|_| random.u8(..8).into()).collect();
    let buffer = Buffer::from_slice(ctx, &values)?;
    Ok((values, buffer))
}

fn power(count: usize) -> String {
    format!("2^{}", count.ilog2())
}

fn saxpy(ctx: &Context, count: usize) -> Result<Case> {
    let (values, x) = numbers(ctx, count)?;
    case(
        "saxpy",
        power(count),
        Buffer::<f32>::zeroed(ctx, count)?,
        move |queue, kernel, y| kernel.launch(queue, count, (2f32, &x, y)),
        move |y| y.iter().zip(&values).all(|(&y, x)| y == 2.0 * x),
    )
}

fn reduce(ctx: &Context, count: usize) -> Result<Case> {
    let ((values, x), items) = (numbers(ctx, count)?, count / 16);
    let total = |all: &[f32]| all.iter().map(|&it| f64::from(it)).sum::<f64>();
    let range = NdRange::new(items).local(GROUP);
    case(
        "reduce",
        power(count),
        Buffer::<f32>::zeroed(ctx, items / GROUP)?,
        move |queue, kernel, sums| {
            kernel.launch(queue, range, (&x, sums, Local::<f32>::new(GROUP)))
        },
        move |sums| total(sums) == total(&values),
    )
}

fn multiply(ctx: &Context, count: usize) -> Result<Case> {
    let n = (count.isqrt() / 4).next_multiple_of(16);
    let ((left, a), (right, b)) = (numbers(ctx, n * n)?, numbers(ctx, n * n)?);
    let range = NdRange::new([n, n]).local([16, 16]);
    let element = move |at: usize| {
        (0..n)
            .map(|k| left[at / n * n + k] * right[k * n + at % n])
            .sum::<f32>()
    };
    case(
        "multiply",
        format!("{n}×{n}"),
        Buffer::<f32>::zeroed(ctx, n * n)?,
        move |queue, kernel, c| kernel.launch(queue, range, (&a, &b, c, n as i32)),
        move |c| (0..n * n).step_by(n - 1).all(|at| c[at] == element(at)),
    )
}

fn noise(count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    fastrand::Rng::new().fill(&mut bytes);
    bytes
}

fn histogram(ctx: &Context, count: usize) -> Result<Case> {
    let (bytes, mut counts) = (noise(count), [0u32; 256]);
    bytes
        .iter()
        .for_each(|&byte| counts[usize::from(byte)] += 1);
    let (values, range) = (
        Buffer::from_slice(ctx, &bytes)?,
        NdRange::new(count / 64).local(GROUP),
    );
    case(
        "histogram",
        power(count),
        Buffer::<u32>::zeroed(ctx, counts.len())?,
        move |queue, kernel, bins| kernel.launch(queue, range, (&values, bins)),
        move |bins| bins == counts,
    )
}

/// From a table that fits in a cache, so that waiting for memory does not hide the test.
fn gather(ctx: &Context, count: usize) -> Result<Case> {
    const TABLE: u32 = 1 << 14;
    let ((values, x), mut random) = (numbers(ctx, TABLE as usize)?, fastrand::Rng::new());
    let indices: Vec<u32> = (0..count).map(|_| random.u32(..TABLE)).collect();
    let from = Buffer::from_slice(ctx, &indices)?;
    case(
        "gather",
        power(count),
        Buffer::<f32>::zeroed(ctx, count)?,
        move |queue, kernel, out| kernel.launch(queue, count, (&x, &from, out)),
        move |out| {
            out.iter()
                .zip(&indices)
                .all(|(&it, &at)| it == values[at as usize])
        },
    )
}

/// The 5×5 blur of `cl-filters` on RGBA8, in the form that is tuned for this kind of device.
fn gaussian(ctx: &Context, count: usize) -> Result<Case> {
    const WEIGHTS: [f32; 3] = [0.375, 0.25, 0.0625];
    let (width, height) = if count < 1 << 22 {
        (256, 64)
    } else {
        (3840, 2160)
    };
    let (pitch, bytes) = (width / 4, noise(width * height * 4));
    let src = Buffer::<Uint4>::from_slice(ctx, &bytemuck::pod_collect_to_vec(&bytes))?;
    let (dst, weights) = (
        Buffer::<Uint4>::zeroed(ctx, src.len())?,
        Buffer::from_slice(ctx, &WEIGHTS)?,
    );
    let sample = move |at: usize| {
        let near = |centre: usize, step: isize, end: usize| {
            centre.saturating_add_signed(step).min(end - 1)
        };
        let taps = (-2isize..=2).flat_map(|down| (-2isize..=2).map(move |across| (down, across)));
        let term = |(down, across): (isize, isize)| {
            let pixel =
                near(at / 4 / width, down, height) * width + near(at / 4 % width, across, width);
            WEIGHTS[down.unsigned_abs()]
                * WEIGHTS[across.unsigned_abs()]
                * f32::from(bytes[pixel * 4 + at % 4])
        };
        taps.map(term).sum::<f32>()
    };
    let is_right = move |out: &[Uint4]| {
        let mut samples = bytemuck::cast_slice::<_, u8>(out)
            .iter()
            .enumerate()
            .step_by(101);
        samples.all(|(at, &it)| (f32::from(it) - sample(at)).abs() < 1.0)
    };
    let (size, [w, h, p]) = (
        format!("{width}×{height}"),
        [width, height, pitch].map(|it| it as i32),
    );
    let defines = [
        ("CHANNELS", 4),
        ("SAMPLE_BYTES", 1),
        ("COMPENSATED", 0),
        ("RADIUS", 2),
        ("TILE_CHUNKS", 64),
        ("TILE_ROWS", 6),
    ];
    let options = defines
        .into_iter()
        .fold(BuildOptions::new(), |all, (name, value)| {
            all.define(name, value)
        });
    if ctx.device().kind() == DeviceKind::Cpu {
        let bands = (8 * ctx.device().compute_units()).min(height);
        let (mut lines, range) = (
            Buffer::<f32>::zeroed(ctx, bands * (pitch + 2) * 16)?,
            NdRange::new(bands).local(1),
        );
        let launch = move |queue: &Queue, kernel: &Kernel, dst: &mut Buffer<Uint4>| {
            kernel.launch(
                queue,
                range,
                (&src, dst, &mut lines, &weights, &weights, 2, 2, w, h, p),
            )
        };
        let text = include_str!("../../../filters/src/blur/cpu.cl");
        return Ok(Case {
            text,
            options,
            ..case("blur_bands", size, dst, launch, is_right)?
        });
    }
    let range = NdRange::new([pitch.div_ceil(62) * 64, height.div_ceil(6)]).local([64, 1]);
    let launch = move |queue: &Queue, kernel: &Kernel, dst: &mut Buffer<Uint4>| {
        kernel.launch(queue, range, (&src, dst, &weights, w, h, p))
    };
    let text = include_str!("../../../filters/src/blur/tiles.cl");
    Ok(Case {
        text,
        options,
        ..case("blur_tiles", size, dst, launch, is_right)?
    })
}
