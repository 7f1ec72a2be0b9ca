//! The cost of a launch, and of an awkward range.

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use opencl3::kernel::ExecuteKernel;
use opencl3::memory::Buffer as BareBuffer;

use super::bare::Bare;
use super::blocking;
use crate::table::Table;
use crate::timing::measure;

/// The contenders take turns, since a driver's speed drifts by more than they differ.
const ROUNDS: usize = 3;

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

    fn execute(&self, bare: &Bare, a: f32) -> Result<()> {
        // SAFETY: as in `launch_bare`.
        unsafe {
            ExecuteKernel::new(&bare.axpy)
                .set_arg(&self.bare[0])
                .set_arg(&self.bare[1])
                .set_arg(&a)
                .set_arg(&(self.len as u32))
                .set_global_work_size(self.len)
                .enqueue_nd_range(&bare.queue)?;
        }
        Ok(())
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

    type Launch<'a> = &'a dyn Fn(&mut Vectors, f32) -> Result<()>;
    let contenders: [(&str, Launch); 4] = [
        ("bare C calls", &|vectors, a| vectors.launch_bare(bare, a)),
        ("cl-runtime, checked", &|vectors, a| {
            vectors.launch(queue, &checked, a)
        }),
        ("cl-runtime, unchecked", &|vectors, a| {
            let [x, y] = &mut vectors.ours;
            Ok(unchecked.launch(queue, vectors.len, x, y, a, vectors.len as u32)?)
        }),
        ("opencl3", &|vectors, a| vectors.execute(bare, a)),
    ];
    let mut times = contenders.map(|_| [Vec::new(), Vec::new()]);
    for _ in 0..ROUNDS {
        for ((_, launch), times) in contenders.iter().zip(&mut times) {
            for (swaps, times) in [false, true].into_iter().zip(times) {
                let call = |turn| {
                    if swaps {
                        vectors.ours.swap(0, 1);
                        vectors.bare.swap(0, 1);
                    }
                    launch(&mut vectors, turn as f32)
                };
                let finish = || bare.finish().and(Ok(queue.finish()?));
                times.push(measure(call, finish)?.median);
            }
        }
    }

    let medians = times.map(|both| {
        both.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        })
    });
    let mut table = Table::new(
        &["A launch with four arguments"],
        &["Same buffers, µs", "Swapped each time, µs"],
    );
    for ((name, _), own) in contenders.iter().zip(medians) {
        let cell = |case: usize| format!("{:.2} ({:.2}×)", own[case], own[case] / medians[0][case]);
        table.row(&[name, &cell(0), &cell(1)]);
    }
    Ok(table)
}

/// The delay that a loop pays if it looks at each result.
pub(super) fn round_trip(ctx: &Context, bare: &Bare) -> Result<Table> {
    let (queue, kernel) = (ctx.queue(), Axpy::new(ctx)?);
    let mut vectors = Vectors::new(ctx, bare, 256)?;
    vectors.check(queue, &kernel, bare)?;
    let mut result = [0.0; 256];
    let ours = blocking(|| {
        vectors.launch(queue, &kernel, 1.0)?;
        Ok(queue.read_into(&vectors.ours[1], &mut result)?)
    })?;
    let theirs = blocking(|| {
        vectors.launch_bare(bare, 1.0)?;
        bare.read(&vectors.bare[1], &mut result)
    })?;
    let mut table = Table::new(&["Round trip"], &["cl-runtime, µs", "bare C calls, µs"]);
    table.row(&[&"a launch, and a read of 1 KiB", &ours, &theirs]);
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
