//! Kernels whose indexes follow from the launch, but for one gather.

use anyhow::Result;
use cl_runtime::prelude::*;
use cl_runtime::{DeviceKind, Kernel, bytemuck};

use super::case::{Case, Make, case, numbers, power};

pub(super) const KERNELS: &str = include_str!("affine.cl");
pub(super) const ALL: &[Make] = &[saxpy, reduce, multiply, histogram, gather, gaussian];

const GROUP: usize = 256;

fn saxpy(ctx: &Context, count: usize) -> Result<Case> {
    let (values, x) = numbers(ctx, count)?;
    case(
        KERNELS,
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
        KERNELS,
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
        KERNELS,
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
        KERNELS,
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
        KERNELS,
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

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Weights {
    outwards: [f32; 25],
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
        ("GROUP", 128),
        ("TILE_ROWS", 8),
        ("RUN", 8),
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
            options,
            ..case(text, "blur_bands", size, dst, launch, is_right)?
        });
    }
    let range = NdRange::new([width.div_ceil(120) * 128, height.div_ceil(8)]).local([128, 1]);
    let mut weights = Weights {
        outwards: [0.0; 25],
    };
    weights.outwards[..WEIGHTS.len()].copy_from_slice(&WEIGHTS);
    let launch = move |queue: &Queue, kernel: &Kernel, dst: &mut Buffer<Uint4>| {
        kernel.launch(queue, range, (&src, dst, weights, w, h))
    };
    let text = include_str!("../../../filters/src/blur/tiles.cl");
    Ok(Case {
        options,
        ..case(text, "blur_tiles", size, dst, launch, is_right)?
    })
}
