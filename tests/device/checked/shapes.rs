//! Random control flow around barriers, where each work-item must still make its own tests.
//!
//! `CL_TEST_SEEDS=first..end` gives other kernels than the sample's.

use std::fmt::{self, Write};

use cl_runtime::prelude::*;
use fastrand::Rng;

use super::guarded::Guarded;
use super::{build, seeds};
use crate::support::{queue, upload};

/// The group has eight work-items, and only this many may store.
const INSIDE: usize = 5;
const N: i32 = 3;
const HEADER: &str = "
#define I get_global_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE);
#define STORE(k) if (I < limit) out[I] = out[I] * 3 + k;
#define PARAMETERS global uint* out, global const int* loaded, int n, uint limit
int helper(PARAMETERS) { SYNC STORE(1) return 1; }
#define HELPER helper(out, loaded, n, limit)
";

/// The same for the whole group. One that comes from memory is put to a vote.
#[derive(Clone, Copy)]
struct Condition {
    is_loaded: bool,
    holds: bool,
}

enum Shape {
    Store(u32),
    Barrier,
    /// A call with a barrier, in one of three operators that may skip it.
    Operand(Condition, u8),
    If(Condition, Vec<Shape>, Vec<Shape>),
    Switch(Condition, Vec<Shape>, Vec<Shape>),
    /// Two rounds.
    Loop(Condition, Vec<Shape>),
    Leave(Condition, Jump),
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Return,
    Break,
    Continue,
}

fn block(rng: &mut Rng, depth: u32, jumps: &[Jump]) -> Vec<Shape> {
    (0..rng.usize(1..=3))
        .map(|_| shape(rng, depth, jumps))
        .collect()
}

fn shape(rng: &mut Rng, depth: u32, jumps: &[Jump]) -> Shape {
    let mut condition = Condition {
        is_loaded: rng.bool(),
        holds: rng.u8(..4) > 0,
    };
    let inner = |rng: &mut Rng, more: &[Jump]| block(rng, depth - 1, &[jumps, more].concat());
    match rng.u8(..if depth == 0 { 7 } else { 12 }) {
        0..=2 => Shape::Store(rng.u32(..9)),
        3 => Shape::Barrier,
        4 => Shape::Operand(condition, rng.u8(..3)),
        5 | 6 => {
            condition.holds ^= true;
            Shape::Leave(condition, *rng.choice(jumps).unwrap())
        }
        7 | 8 => Shape::If(condition, inner(rng, &[]), Vec::new()),
        9 => Shape::If(condition, inner(rng, &[]), inner(rng, &[])),
        10 => Shape::Switch(
            condition,
            inner(rng, &[Jump::Break]),
            inner(rng, &[Jump::Break]),
        ),
        _ => Shape::Loop(condition, inner(rng, &[Jump::Break, Jump::Continue])),
    }
}

/// What the shapes do to the element of a work-item that may store.
fn run(shapes: &[Shape], element: &mut u32) -> Result<(), Jump> {
    for shape in shapes {
        match shape {
            Shape::Store(number) => *element = element.wrapping_mul(3).wrapping_add(*number),
            Shape::Operand(it, _) if it.holds => run(&[Shape::Store(1)], element)?,
            Shape::If(it, then, otherwise) => {
                run(if it.holds { then } else { otherwise }, element)?;
            }
            Shape::Switch(it, first, second) => {
                let first: &[_] = if it.holds { first } else { &[] };
                match run(first, element).and_then(|()| run(second, element)) {
                    Err(Jump::Break) => {}
                    other => other?,
                }
            }
            Shape::Loop(_, body) => {
                for _ in 0..2 {
                    match run(body, element) {
                        Err(Jump::Break) => break,
                        Err(Jump::Continue) => {}
                        other => other?,
                    }
                }
            }
            Shape::Leave(it, jump) if it.holds => return Err(*jump),
            Shape::Barrier | Shape::Operand(..) | Shape::Leave(..) => {}
        }
    }
    Ok(())
}

impl Condition {
    /// An expression whose value is `N`.
    fn subject(self) -> &'static str {
        if self.is_loaded { "*loaded" } else { "n" }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} > {}", self.subject(), N - i32::from(self.holds))
    }
}

fn text(shapes: &[Shape]) -> String {
    let each = shapes.iter().map(|shape| match shape {
        Shape::Store(number) => format!("STORE({number})"),
        Shape::Barrier => "SYNC".to_owned(),
        Shape::Operand(it, 0) => format!("sum += {it} && HELPER;"),
        Shape::Operand(it, 1) => format!("sum += !({it}) || HELPER;"),
        Shape::Operand(it, _) => format!("sum += {it} ? HELPER : 2;"),
        Shape::If(it, then, otherwise) if otherwise.is_empty() => {
            format!("if ({it}) {{ {} }}", text(then))
        }
        Shape::If(it, then, otherwise) => {
            format!(
                "if ({it}) {{ {} }} else {{ {} }}",
                text(then),
                text(otherwise)
            )
        }
        Shape::Switch(it, first, second) => {
            let (subject, label) = (it.subject(), N + i32::from(!it.holds));
            let (first, second) = (text(first), text(second));
            format!("switch ({subject}) {{ case {label}: {first} default: {second} }}")
        }
        Shape::Loop(it, body) => {
            format!(
                "for (int j = 1; j < {}; j++) {{ {} }}",
                it.subject(),
                text(body)
            )
        }
        Shape::Leave(it, Jump::Return) => format!("if ({it}) return;"),
        Shape::Leave(it, Jump::Break) => format!("if ({it}) break;"),
        Shape::Leave(it, Jump::Continue) => format!("if ({it}) continue;"),
    });
    each.collect::<Vec<_>>().join(" ")
}

fn problem(shapes: &[Shape]) -> Option<String> {
    let body = text(shapes);
    let source = format!("{HEADER} kernel void k(PARAMETERS) {{ int sum = 0; {body} }}");
    let (kernel, loaded) = (build(&source).kernel("k").unwrap(), upload(&[N]));
    let launch = |limit: u32| {
        let mut out = Guarded::new(&[1; INSIDE]);
        let mut view = out.view_mut();
        let arguments = (&mut view.cast_mut::<u32>().unwrap(), &loaded, N, limit);
        let range = NdRange::new(8).local(8);
        kernel.launch(queue(), range, arguments).unwrap();
        out.outcome()
    };
    let mut expected = 1;
    _ = run(shapes, &mut expected);
    let found = launch(INSIDE.try_into().unwrap());
    if found != Some((vec![expected.cast_signed(); INSIDE], None)) {
        return Some(format!("`{body}` gave {found:?}, not {expected}"));
    }
    match launch(8) {
        Some((_, fault)) if fault.is_some() == (expected != 1) => None,
        found => Some(format!("`{body}` out of bounds gave {found:?}")),
    }
}

#[test]
fn every_work_item_makes_its_own_tests_in_any_shape() {
    let mut wrong = String::new();
    for seed in seeds(0..10) {
        let mut shapes = block(&mut Rng::with_seed(seed), 2, &[Jump::Return]);
        shapes.push(Shape::Barrier);
        shapes.extend((seed % 2 == 0).then_some(Shape::Store(0)));
        if let Some(problem) = problem(&shapes) {
            writeln!(wrong, "seed {seed}: {problem}").unwrap();
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
