//! Is everything that Clang accepts accepted, with the same signatures?

use std::collections::BTreeMap;

use anyhow::Result;
use cl_corpus::clang::Clang;
use cl_corpus::{Program, in_parallel};
use cl_syntax::{Analysis, Input, Target, analyze};

use crate::signatures;

/// The program for Clang's device, as the runtime would check it.
pub(crate) fn for_device(input: &Input, clang: &Clang) -> Input {
    let mut input = input.clone();
    (input.target, input.standard) = (Target::Device(clang.device.clone()), Some(clang.standard));
    input
}

#[derive(Default)]
struct Tally {
    files: usize,
    valid: usize,
    accepted: usize,
    equal: usize,
    kernels: usize,
    missed: usize,
}

enum Outcome {
    /// Clang's error, and whether the front end found one too.
    Invalid(String, bool),
    Rejected(String),
    Different(String),
    Equal {
        kernels: usize,
    },
}

fn judge(program: &Program, clang: &Clang) -> Result<Outcome> {
    let input = program.input()?;
    let known = analyze(&for_device(&input, clang), &program.includes());
    if let Some(error) = clang.first_error(&input, &program.folders)? {
        return Ok(Outcome::Invalid(error, !known.diagnostics.is_empty()));
    }
    let unknown = analyze(&input, &program.includes());
    let first = |analysis: &Analysis| analysis.diagnostics.first().map(ToString::to_string);
    if let Some(error) = first(&known).or_else(|| first(&unknown)) {
        return Ok(Outcome::Rejected(error));
    }
    let difference = signatures::difference(&known.program, &input, &program.folders, clang)?
        .or_else(|| signatures::unannounced_difference(&known.program, &unknown.program));
    Ok(difference.map_or(
        Outcome::Equal {
            kernels: known.program.kernels.len(),
        },
        Outcome::Different,
    ))
}

pub(crate) fn run(programs: &[Program], clang: &Clang) -> Result<bool> {
    let mut tallies = BTreeMap::<_, Tally>::new();
    for (program, outcome) in programs
        .iter()
        .zip(in_parallel(programs, |it| judge(it, clang)))
    {
        let (tally, outcome, name) = (
            tallies.entry(program.project).or_default(),
            outcome?,
            &program.name,
        );
        tally.files += 1;
        tally.valid += usize::from(!matches!(outcome, Outcome::Invalid(..)));
        tally.accepted += usize::from(matches!(
            outcome,
            Outcome::Different(_) | Outcome::Equal { .. }
        ));
        match outcome {
            Outcome::Invalid(error, true) => println!("both reject {name}: {error}"),
            Outcome::Invalid(error, false) => {
                tally.missed += 1;
                println!("only Clang rejects {name}: {error}");
            }
            Outcome::Rejected(error) => println!("WRONGLY REJECTED {name}: {error}"),
            Outcome::Different(how) => println!("DIFFERENT SIGNATURE in {name}: {how}"),
            Outcome::Equal { kernels } => {
                (tally.equal, tally.kernels) = (tally.equal + 1, tally.kernels + kernels)
            }
        }
    }
    println!(
        "\n| Project | Files | Clang accepts | Accepted | Same signatures | Kernels | Only Clang rejects |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (
        project,
        Tally {
            files,
            valid,
            accepted,
            equal,
            kernels,
            missed,
        },
    ) in &tallies
    {
        println!("| {project} | {files} | {valid} | {accepted} | {equal} | {kernels} | {missed} |");
    }
    Ok(tallies.values().all(|tally| tally.equal == tally.valid))
}
