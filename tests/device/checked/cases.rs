//! Many one-line cases in one kernel, since each build takes a driver about a second.
//!
//! A case computes `long r` from the run-time `long i` (`int n` and `float f` are `i` converted), and
//! these arrays of 8: `global g` (10 to 17), `constant c` (20 to 27), `private p` (30 to 37) and
//! `local l`. `none` is an empty `global` view.

use std::fmt::Write;

use cl_runtime::Kernel;
use cl_runtime::prelude::*;

use super::guarded::Guarded;
use super::{build, outcome, summary};
use crate::support::{queue, zeroed};

const HEAD: &str = "kernel void cases(uint which, long i, global int* g, constant int* c, local int* l, \
    global int* none, global long* out) { \
    long r = 0; int n = i; float f = i; int p[8] = {30, 31, 32, 33, 34, 35, 36, 37}; local int tile[2][3]; \
    switch (which) {";
const G: [i32; 8] = [10, 11, 12, 13, 14, 15, 16, 17];
const C: [i32; 8] = [20, 21, 22, 23, 24, 25, 26, 27];

pub(super) struct Case {
    code: &'static str,
    /// The text on the line of the fault, if that is not the case's own.
    faults_in: Option<&'static str>,
    runs: Vec<Run>,
}

struct Run {
    i: i64,
    r: i64,
    fault: Option<&'static str>,
}

pub(super) fn case(code: &'static str) -> Case {
    Case {
        code,
        faults_in: None,
        runs: Vec::new(),
    }
}

impl Case {
    pub(super) fn gives(mut self, i: i64, r: i64) -> Self {
        self.runs.push(Run { i, r, fault: None });
        self
    }

    /// It reports `fault`, leaves `r` zero and changes nothing in `g`.
    pub(super) fn stops(self, i: i64, fault: &'static str) -> Self {
        self.stops_with(i, 0, fault)
    }

    pub(super) fn stops_with(mut self, i: i64, r: i64, fault: &'static str) -> Self {
        let fault = Some(fault);
        self.runs.push(Run { i, r, fault });
        self
    }

    pub(super) fn within(mut self, helper: &'static str) -> Self {
        self.faults_in = Some(helper);
        self
    }
}

/// Runs every case, and reports all that go wrong.
pub(super) fn check(declarations: &str, cases: &[Case]) {
    let mut text = format!("{declarations}\n{HEAD}\n");
    let first_line = text.lines().count();
    for (which, case) in cases.iter().enumerate() {
        writeln!(text, "case {which}: {{ {} }} break;", case.code).unwrap();
    }
    text += "} *out = r; }";
    let kernel = build(&text).kernel("cases").unwrap();

    let mut wrong = String::new();
    for (which, case) in cases.iter().enumerate() {
        let line = 1 + case.faults_in.map_or(first_line + which, |helper| {
            text.lines().position(|it| it.contains(helper)).unwrap()
        });
        for run in &case.runs {
            let expected = (run.r, run.fault.map(|it| format!("{it} at {line}")));
            let found = launch(&kernel, which as u32, run.i);
            if found.as_ref() != Ok(&expected) {
                let (code, i) = (case.code, run.i);
                writeln!(wrong, "`{code}` with {i}: {found:?}, not {expected:?}").unwrap();
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn launch(kernel: &Kernel, which: u32, i: i64) -> Result<(i64, Option<String>), &'static str> {
    let (mut g, c, mut none) = (Guarded::new(&G), Guarded::new(&C), Guarded::new(&[]));
    let (l, mut out) = (Local::<i32>::new(8), zeroed::<i64>(1));
    {
        let (g, c, none) = (&mut g.view_mut(), &c.view(), &mut none.view_mut());
        let arguments = (which, i, g, c, l, none, &mut out);
        kernel.launch(queue(), 1, arguments).unwrap();
    }
    let (r, fault) = outcome(&out);
    none.outcome().ok_or("it wrote beside `none`")?;
    let (after, _) = g.outcome().ok_or("it wrote beside `g`")?;
    if fault.is_some() && after != G {
        return Err("the access that was stopped changed `g`");
    }
    let report = fault.map(|it| format!("{} at {}", summary(&it), it.line));
    Ok((r[0], report))
}
