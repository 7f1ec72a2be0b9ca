//! What the bounds checks cost.

mod affine;
mod case;
mod indirect;
pub(crate) mod sanitizer;

use std::hint::black_box;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use cl_runtime::{DeviceKind, Kernel, Sources};

use crate::table::Table;
use crate::timing::measure;
use affine::KERNELS;
use case::{Case, Make};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The inputs have 2 to this power of elements [default: 26 on a GPU, 22 on a CPU]
    #[arg(long, value_parser = clap::value_parser!(u32).range(14..=28))]
    power: Option<u32>,

    /// Contenders take turns this many times, and each keeps its best median. 0 only checks outputs
    #[arg(long, default_value_t = 3)]
    rounds: usize,

    /// Only the kernels whose names contain this
    #[arg(long, default_value = "")]
    only: String,
}

#[derive(Clone, Copy)]
enum Mode {
    Unchecked,
    Checked,
    /// Checked, in a launch with one index that the host cannot prove.
    Defeated,
}

impl Mode {
    fn kernel(
        self,
        ctx: &Context,
        text: &str,
        options: BuildOptions,
        name: &str,
    ) -> Result<Kernel> {
        let options = options
            .flag("-w")
            .define("DEFEAT", matches!(self, Self::Defeated));
        let quads = include_str!("../../../filters/src/kernel/quads.cl");
        let image = include_str!("../../../filters/src/kernel/image.cl");
        let sources = Sources::new()
            .text("kernels.cl", text)
            .header("../kernel/quads.cl", quads)
            .header("../kernel/image.cl", image);
        let program = match self {
            // SAFETY: each case runs checked first, on the same arguments, and stops at a fault.
            Self::Unchecked => unsafe { Program::unchecked(ctx, &sources, &options) },
            Self::Checked | Self::Defeated => Program::from_sources(ctx, &sources, &options),
        };
        Ok(program?.kernel(name)?)
    }
}

pub(crate) fn run(ctx: &Context, args: &Args) -> Result<()> {
    let is_cpu = ctx.device().kind() == DeviceKind::Cpu;
    let elements = 1 << args.power.unwrap_or(if is_cpu { 22 } else { 26 });
    let indirect = table(ctx, indirect::ALL, elements, args)?;
    let affine = table(ctx, affine::ALL, elements, args)?;
    println!("The outputs are right, and the same bits with and without checks.");
    if args.rounds > 0 {
        println!("\n{indirect}\n{affine}\n{}", reporting(ctx, args.rounds)?);
    }
    Ok(())
}

fn table(ctx: &Context, cases: &[Make], elements: usize, args: &Args) -> Result<Table> {
    let mut table = Table::new(
        &["Kernel", "Size"],
        &[
            "Unchecked, µs",
            "Checked, µs",
            "Ratio",
            "With one index in doubt",
        ],
    );
    let mut ratios = Vec::new();
    for make in cases {
        let mut case = make(ctx, elements)?;
        if !case.name.contains(&args.only) {
            continue;
        }
        let times = compare(ctx, &mut case, args.rounds)?;
        let ratio =
            |at: usize| (times.get(at)).map_or("".into(), |it| format!("{:.2}", it / times[1]));
        let [checked, unchecked] = [0, 1].map(|at| format!("{:.1}", times[at]));
        table.row(&[
            &case.name,
            &case.size,
            &unchecked,
            &checked,
            &ratio(0),
            &ratio(2),
        ]);
        ratios.push(times[0] / times[1]);
    }
    let mean = (ratios.iter().product::<f64>()).powf(1.0 / ratios.len() as f64);
    table.row(&[&"geometric mean", &"", &"", &"", &format!("{mean:.2}"), &""]);
    Ok(table)
}

/// The times checked, unchecked and, for a kernel of ours, defeated.
fn compare(ctx: &Context, case: &mut Case, rounds: usize) -> Result<Vec<f64>> {
    let queue = ctx.queue();
    let modes = [Mode::Checked, Mode::Unchecked, Mode::Defeated];
    let modes = &modes[..if case.text == KERNELS { 3 } else { 2 }];
    let build = |mode: &Mode| mode.kernel(ctx, case.text, case.options.clone(), case.name);
    let kernels: Vec<_> = modes.iter().map(build).collect::<Result<_>>()?;
    let outputs: Vec<_> = kernels
        .iter()
        .map(|it| case.work.output(queue, it))
        .collect::<Result<_>>()?;
    ensure!(
        outputs.iter().all(|it| *it == outputs[0]),
        "the checks change the output of {}",
        case.name
    );

    let mut best = vec![f64::INFINITY; kernels.len()];
    for _ in 0..rounds {
        for (kernel, best) in kernels.iter().zip(&mut best) {
            *best = best
                .min(measure(|_| case.work.launch(queue, kernel), || Ok(queue.finish()?))?.median);
        }
    }
    Ok(best)
}

/// A launch and a small read, which must also learn whether the launch faulted.
fn reporting(ctx: &Context, rounds: usize) -> Result<Table> {
    const ITEMS: usize = 64;
    let queue = ctx.queue();
    let (x, from) = (
        Buffer::from_slice(ctx, &[1f32; ITEMS])?,
        Buffer::<u32>::zeroed(ctx, ITEMS)?,
    );
    let mut out = Buffer::<f32>::zeroed(ctx, ITEMS)?;
    let mut table = Table::new(
        &["Launch and read of 256 bytes"],
        &["Unchecked, µs", "Checked, µs", "Added, µs"],
    );
    for (name, label) in [
        ("gather", "gather: one test is left"),
        ("saxpy", "saxpy: no test is left"),
    ] {
        let [checked, unchecked] = [Mode::Checked, Mode::Unchecked]
            .map(|it| it.kernel(ctx, KERNELS, BuildOptions::new(), name));
        let mut contenders = [(checked?, f64::INFINITY), (unchecked?, f64::INFINITY)];
        for _ in 0..rounds {
            for (kernel, best) in &mut contenders {
                let round_trip = |_| {
                    match name {
                        "gather" => kernel.launch(queue, ITEMS, (&x, &from, &mut out))?,
                        _ => kernel.launch(queue, ITEMS, (0f32, &x, &mut out))?,
                    }
                    ensure!(
                        black_box(queue.read(&out)?) == [1.0; ITEMS],
                        "{name} is wrong"
                    );
                    Ok(())
                };
                *best = best.min(measure(round_trip, || Ok(()))?.median);
            }
        }
        let [checked, unchecked] = contenders.map(|it| it.1);
        let [unchecked, checked, added] =
            [unchecked, checked, checked - unchecked].map(|it| format!("{it:.1}"));
        table.row(&[&label, &unchecked, &checked, &added]);
    }
    Ok(table)
}
