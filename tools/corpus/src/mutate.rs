//! Changes one token of a valid program, and compares the verdict with Clang's.

use std::ops::Range;

use anyhow::{Result, ensure};
use cl_corpus::clang::Clang;
use cl_corpus::{Program, in_parallel};
use cl_syntax::{Input, Source, analyze};
use fastrand::Rng;

use crate::accept::for_device;

const BATCH: usize = 100;
/// The share of Clang's rejections that must be matched.
const GOAL: f64 = 0.95;

/// A valid program, and the tokens of its own file.
struct Subject<'a> {
    program: &'a Program,
    input: Input,
    tokens: Vec<Range<usize>>,
}

struct Mutant<'a> {
    program: &'a Program,
    input: Input,
    description: String,
}

/// Splits C into tokens roughly, and on its own, so that the lexer under test has no say.
fn tokens(text: &str) -> Vec<Range<usize>> {
    const OPERATORS: &str =
        "<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##";
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |end: &str, from: usize| {
            rest[from..]
                .find(end)
                .map_or(rest.len(), |it| from + it + end.len())
        };
        let is_number = first.is_ascii_digit();
        let word =
            rest.find(|c: char| !(c.is_alphanumeric() || c == '_' || (is_number && c == '.')));
        let (len, is_token) = match word.unwrap_or(rest.len()) {
            _ if rest.starts_with("//") => (until("\n", 2), false),
            _ if rest.starts_with("/*") => (until("*/", 2), false),
            _ if first == '"' => (until("\"", 1), true),
            0 => {
                let operator = OPERATORS.split(' ').find(|it| rest.starts_with(it));
                (
                    operator.map_or(first.len_utf8(), str::len),
                    !first.is_whitespace() && first != '\\',
                )
            }
            len => (len, true),
        };
        tokens.extend(is_token.then_some(at..at + len));
        at += len;
    }
    tokens
}

/// Deletes, doubles, misspells or replaces a token, or puts another of the file's before it.
fn mutate<'a>(subject: &Subject<'a>, rng: &mut Rng) -> Mutant<'a> {
    let mut input = subject.input.clone();
    let last = input.sources.len() - 1;
    let (source, mut pick) = (&input.sources[last], || {
        subject.tokens[rng.usize(..subject.tokens.len())].clone()
    });
    let (target, other, text) = (pick(), pick(), source.text());
    let (old, other) = (&text[target.clone()], &text[other]);
    let is_word = |it: &str| it.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let new = match rng.u8(..6) {
        0 => String::new(),
        1 => format!("{old} {old}"),
        2 => format!("{other} {old}"),
        3 if is_word(old) => format!("{old}{}", rng.lowercase()),
        // A nearby token of the same sort often still parses, and so tests the types.
        3 | 4 => {
            let index = subject.tokens.partition_point(|it| it.start < target.start);
            let near = subject.tokens[index.saturating_sub(40)..]
                .iter()
                .take(80)
                .map(|it| &text[it.clone()]);
            let alike: Vec<_> = near
                .filter(|it| *it != old && is_word(it) == is_word(old))
                .collect();
            rng.choice(alike).unwrap_or(other).to_owned()
        }
        _ => other.to_owned(),
    };
    let line = text[..target.start].matches('\n').count() + 1;
    let description = format!("{}:{line}: `{old}` to `{new}`", subject.program.name);
    let changed = format!("{} {new} {}", &text[..target.start], &text[target.end..]);
    input.sources[last] = Source::new(source.name(), changed);
    Mutant {
        program: subject.program,
        input,
        description,
    }
}

#[derive(Default)]
struct Tally {
    caught: usize,
    wrongly_rejected: usize,
    /// Rejections with exactly one error.
    single: usize,
}

pub(crate) fn run(programs: &[Program], clang: &Clang, wanted: usize, seed: u64) -> Result<bool> {
    let mut subjects = Vec::new();
    for program in programs {
        let input = program.input()?;
        let tokens = tokens(input.sources.last().map_or("", Source::text));
        if !tokens.is_empty() && clang.first_error(&input, &program.folders)?.is_none() {
            subjects.push(Subject {
                program,
                input,
                tokens,
            });
        }
    }
    ensure!(!subjects.is_empty(), "Clang accepts none of the programs");
    let (mut rng, mut total, mut invalid) = (Rng::with_seed(seed), 0, 0);
    let mut tallies = [("known", Tally::default()), ("unknown", Tally::default())];
    while invalid < wanted {
        let batch = (0..BATCH).map(|_| mutate(&subjects[rng.usize(..subjects.len())], &mut rng));
        let batch: Vec<_> = batch.collect();
        let verdicts = in_parallel(&batch, |Mutant { program, input, .. }| {
            let ours = [&for_device(input, clang), input]
                .map(|it| analyze(it, &program.includes()).diagnostics);
            clang
                .first_error(input, &program.folders)
                .map(|theirs| (theirs, ours))
        });
        for (Mutant { description, .. }, verdict) in batch.iter().zip(verdicts) {
            let (theirs, ours) = verdict?;
            (total, invalid) = (total + 1, invalid + usize::from(theirs.is_some()));
            for ((device, tally), errors) in tallies.iter_mut().zip(ours) {
                match (&theirs, errors.first()) {
                    (Some(_), Some(_)) => {
                        tally.caught += 1;
                        tally.single += usize::from(errors.len() == 1);
                    }
                    (Some(error), None) => println!("missed ({device}) {description}: {error}"),
                    (None, Some(error)) => {
                        tally.wrongly_rejected += 1;
                        println!("WRONGLY REJECTED ({device}) {description}: {error}");
                    }
                    (None, None) => {}
                }
            }
        }
    }
    println!(
        "\n{total} mutations of {} programs; Clang rejects {invalid}\n",
        subjects.len()
    );
    println!(
        "| Device | Also rejected | With one error | Rejected, of the {} valid |",
        total - invalid
    );
    println!("|---|---|---|---|");
    let share = |count: usize| count as f64 / invalid as f64;
    for (
        device,
        Tally {
            caught,
            wrongly_rejected,
            single,
        },
    ) in &tallies
    {
        println!(
            "| {device} | {caught} ({:.1}%) | {single} | {wrongly_rejected} |",
            100.0 * share(*caught)
        );
    }
    Ok(tallies
        .iter()
        .all(|(_, it)| it.wrongly_rejected == 0 && share(it.caught) >= GOAL))
}
