//! The cost of a launch, and of an awkward range.

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use opencl3::kernel::ExecuteKernel;
use opencl3::memory::Buffer as BareBuffer;

use super::bare::Bare;
use crate::table::Table;
use crate::timing::measure;

/// The contenders take turns, since a driver's speed drifts by more than they differ.
const ROUNDS: usize = 5;

#[cl_kernel]
fn axpy(x: &[f32], y: &mut [f32], a: f32, n: u32) {
    cl! {
        size_t i = get_global_id(0);
        if (i < n) y[i] += a * x[i];
    }
}

#[cl_kernel(unsafe(unchecked), requires(n as usize <= x.len().min(y.len())))]
fn unchecked_axpy(x: &[f32], y: &mut [f32], a: f32, n: u32) {
    cl! {
        size_t i = get_global_id(0);
        if (i < n) y[i] += a * x[i];
    }
}

/// Two vectors of `len` ones on each side.
struct Vectors {
    len: usize,
    ours: [Buffer<f32>; 2],
    bare: [BareBuffer<f32>; 2],
}

impl Vectors {
    fn new(ctx: &Context, bare: &Bare, len: usize) -> Result<Self> {
        let ones = || Buffer::from_slice(ctx, &vec![1.0; len]);
        Ok(Self {
            len,
            ours: [ones()?, ones()?],
            bare: [bare.filled(len, 1.0)?, bare.filled(len, 1.0)?],
        })
    }

    fn launch_bare(&self, bare: &Bare, a: f32) -> Result<()> {
        // SAFETY: these are the kernel's arguments, and `n` is their length.
        unsafe {
            bare.axpy.set_arg(0, &self.bare[0])?;
            bare.axpy.set_arg(1, &self.bare[1])?;
            bare.axpy.set_arg(2, &a)?;
            bare.axpy.set_arg(3, &(self.len as u32))?;
            bare.enqueue(&bare.axpy, self.len)
        }
    }

    fn launch(&mut self, queue: &Queue, kernel: &Axpy, a: f32) -> Result<()> {
        let [x, y] = &mut self.ours;
        Ok(kernel.launch(queue, self.len, x, y, a, self.len as u32)?)
    }

    /// Both sides compute the same, right values.
    fn check(&mut self, queue: &Queue, kernel: &Axpy, bare: &Bare) -> Result<()> {
        self.launch(queue, kernel, 2.0)?;
        self.launch_bare(bare, 2.0)?;
        let mut theirs = vec![0.0; self.len];
        bare.read(&self.bare[1], &mut theirs)?;
        ensure!(
            queue
                .read(&self.ours[1])?
                .iter()
                .chain(&theirs)
                .all(|&y| y == 3.0),
            "axpy is wrong"
        );
        Ok(())
    }
}

pub(super) fn cost(ctx: &Context, bare: &Bare) -> Result<Table> {
    let (queue, checked, unchecked) = (ctx.queue(), Axpy::new(ctx)?, UncheckedAxpy::new(ctx)?);
    let mut vectors = Vectors::new(ctx, bare, 256)?;
    vectors.check(queue, &checked, bare)?;
    let (finish, finish_bare) = (|| Ok(queue.finish()?), || bare.finish());

    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let execute = |turn| {
            let [x, y] = &vectors.bare;
            // SAFETY: as in `launch_bare`.
            unsafe {
                let mut launch = ExecuteKernel::new(&bare.axpy);
                launch
                    .set_arg(x)
                    .set_arg(y)
                    .set_arg(&(turn as f32))
                    .set_arg(&256u32);
                launch
                    .set_global_work_size(256)
                    .enqueue_nd_range(&bare.queue)?;
            }
            Ok(())
        };
        let opencl3 = measure(execute, finish_bare)?;
        rounds.push([
            measure(|turn| vectors.launch_bare(bare, turn as f32), finish_bare)?,
            measure(|turn| vectors.launch(queue, &checked, turn as f32), finish)?,
            measure(
                |turn| {
                    let [x, y] = &mut vectors.ours;
                    Ok(unchecked.launch(queue, 256, x, y, turn as f32, 256)?)
                },
                finish,
            )?,
            opencl3,
        ]);
    }
    let median = |contender: usize| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[contender].median).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    };
    let mut table = Table::new(&["A launch with four arguments"], &["µs", "Ratio"]);
    for (contender, name) in [
        "bare C calls",
        "cl-runtime, checked",
        "cl-runtime, unchecked",
        "opencl3",
    ]
    .iter()
    .enumerate()
    {
        table.row(&[
            name,
            &format!("{:.2}", median(contender)),
            &format!("{:.2}", median(contender) / median(0)),
        ]);
    }
    Ok(table)
}

pub(super) fn ranges(ctx: &Context, bare: &Bare) -> Result<Table> {
    let (queue, kernel) = (ctx.queue(), Axpy::new(ctx)?);
    let mut table = Table::new(
        &["axpy with no local size"],
        &["cl-runtime, µs", "bare C calls, µs"],
    );
    for (name, len) in [
        ("16,777,216 items", 1 << 24),
        ("16,777,213 items, a prime", (1 << 24) - 3),
    ] {
        let mut vectors = Vectors::new(ctx, bare, len)?;
        vectors.check(queue, &kernel, bare)?;
        let ours = measure(
            |_| vectors.launch(queue, &kernel, 1.0),
            || Ok(queue.finish()?),
        )?;
        table.row(&[
            &name,
            &ours,
            &measure(|_| vectors.launch_bare(bare, 1.0), || bare.finish())?,
        ]);
    }
    Ok(table)
}
