//! Keeps PoCL from sending a whole group the way of its first work-item.
//!
//! PoCL copies the rest of a kernel for each edge that leaves the code behind a conditional barrier,
//! and the first work-item picks the copy for all. In `if (n) { barrier(…); if (i < n) a[i] = 0; }`
//! both sides of the inner test are such edges, so it protects nothing. It also puts barriers of its
//! own in the loops that it takes to be uniform, with the same result.
//!
//! Three macros, which are empty for other drivers, leave it no such edges:
//! - `ck_rejoin`, a barrier, follows each statement that holds one. Jumps out of it stop there first.
//! - `ck_tail` ends each way there, so that the optimiser cannot merge the ends of two. An
//!   empty `asm` would do too, but PoCL 5 and 6 abort on it.
//! - `ck_apart` precedes a loop that some work-items may skip. It always holds, but is not uniform.
//!
//! PoCL can also abort on a barrier with a branch right after it. So there each barrier is followed
//! by a true assumption, which stays in place and costs nothing.

use std::collections::BTreeSet;

use super::Printer;
use crate::translate::walk::*;
use crate::tree::{StmtId, StmtKind};

pub(super) const MACROS: &str = include_str!("rejoin.cl");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Jump {
    Break = 1,
    Continue,
    Return,
}

/// What a jump may have to stop at.
enum Enclosing {
    Loop,
    Switch {
        is_joined: bool,
    },
    /// A label's number, and the jumps that go by way of it.
    Join(usize, BTreeSet<Jump>),
}

/// The state within one function.
#[derive(Default)]
pub(super) struct Joins {
    enclosing: Vec<Enclosing>,
    labels: usize,
    has_variables: bool,
    /// Whether the whole group reaches the next statement, if any of it does.
    pub is_together: bool,
}

impl Printer<'_, '_> {
    fn is_governing(&self, id: StmtId) -> bool {
        self.variant
            .checks
            .is_some_and(|it| it.governing.contains(id))
    }

    pub(super) fn holds_barrier(&self, id: StmtId) -> bool {
        self.variant.has_barriers && self.survey.synchronises(Part::Stmt(id))
    }

    /// Prints a statement, with what PoCL needs around it.
    pub(super) fn statement(&mut self, id: StmtId) {
        let Some(checks) = self.variant.checks.filter(|_| self.variant.has_barriers) else {
            return self.bare_statement(id);
        };
        let (unit, holds_barrier) = (self.unit, self.holds_barrier(id));
        let is_loop = Loop::of(unit, id).is_some();
        let is_together = holds_barrier || self.joins.is_together;
        self.joins.is_together = match unit[id].kind {
            StmtKind::Block(_) => is_together,
            _ => is_loop && self.is_governing(id),
        };
        match unit[id].kind {
            StmtKind::If { .. } if holds_barrier => self.joined(|it| it.bare_statement(id)),
            StmtKind::Switch { .. } => {
                let is_joined = holds_barrier;
                let print = |it: &mut Self| it.within(Enclosing::Switch { is_joined }, id);
                if is_joined {
                    self.joined(print)
                } else {
                    print(self)
                }
            }
            StmtKind::Labeled { .. } if self.is_in_joined_switch() => {
                self.out.line("ck_tail;");
                self.bare_statement(id);
            }
            _ if !is_loop => self.bare_statement(id),
            _ if !is_together => {
                self.out.line("ck_apart {");
                self.within(Enclosing::Loop, id);
                self.out.line("}");
            }
            // A loop that counts to a constant is best left to be unrolled.
            _ if self.is_governing(id) || checks.governing.ends_on_fault(unit, id) => {
                self.joined(|it| it.within(Enclosing::Loop, id));
            }
            _ => self.within(Enclosing::Loop, id),
        }
        self.joins.is_together = is_together && !has_jump(unit, id);
    }

    fn is_in_joined_switch(&self) -> bool {
        matches!(
            self.joins.enclosing.last(),
            Some(Enclosing::Switch { is_joined: true })
        )
    }

    fn within(&mut self, enclosing: Enclosing, id: StmtId) {
        self.joins.enclosing.push(enclosing);
        self.bare_statement(id);
        self.joins.enclosing.pop();
    }

    /// Prints something that the whole group enters, and has it leave together.
    fn joined(&mut self, print: impl FnOnce(&mut Self)) {
        self.joins.labels += 1;
        self.joins
            .enclosing
            .push(Enclosing::Join(self.joins.labels, BTreeSet::new()));
        print(self);
        let Some(Enclosing::Join(label, jumps)) = self.joins.enclosing.pop() else {
            return;
        };
        if !jumps.is_empty() {
            self.out.line(&format!("ck_join{label}:;"));
        }
        self.out.line("ck_rejoin;");
        for jump in jumps {
            let onward = self.jump(jump);
            self.out.line(&format!(
                "if (ck_left == {}) {{ ck_left = 0; {onward} }}",
                jump as u8
            ));
        }
    }

    /// Continues the line with the body of the loop or the function `owner`. If jumps in it meet at
    /// its end, so does the group.
    pub(super) fn body_of(&mut self, owner: Option<StmtId>, body: StmtId) {
        let unit = self.unit;
        let is_shared = match (owner, self.function) {
            (None, Some(function)) => {
                let own = &self.survey.bodies[&function];
                self.joins.is_together =
                    !own.is_unstructured && (self.is_entry || own.uses.collective);
                own.uses.collective
            }
            _ => owner.is_some_and(|it| self.is_governing(it)),
        };
        let needs_join = |part: Part| match (part, owner) {
            (Part::Stmt(id), Some(_)) => {
                matches!(unit[id].kind, StmtKind::Break | StmtKind::Continue)
            }
            (Part::Stmt(id), None) => {
                self.is_governing(id) && contains(unit, part, &|it| is_return(unit, it))
            }
            _ => false,
        };
        if !(self.variant.has_barriers
            && is_shared
            && contains(unit, Part::Stmt(body), &needs_join))
        {
            return self.block(body, owner.is_some(), false);
        }
        self.out.append("{ ");
        self.joined(|it| it.block(body, owner.is_some(), true));
        self.out.line("}");
    }

    /// Whether a `return` must leave its value in `ck_result`.
    pub(super) fn is_within_join(&self) -> bool {
        self.joins
            .enclosing
            .iter()
            .any(|it| matches!(it, Enclosing::Join(..)))
    }

    /// The statements for a jump. A `return`'s value is in `ck_result`.
    pub(super) fn jump(&mut self, jump: Jump) -> String {
        let result = self
            .function
            .map(|it| result_type(self.unit, it))
            .filter(|it| !it.is_void());
        let stop = self.joins.enclosing.iter_mut().rfind(|it| match it {
            Enclosing::Join(..) => true,
            Enclosing::Loop => jump != Jump::Return,
            Enclosing::Switch { .. } => jump == Jump::Break,
        });
        match (stop, jump) {
            (Some(Enclosing::Join(label, jumps)), _) => {
                jumps.insert(jump);
                if !std::mem::replace(&mut self.joins.has_variables, true) {
                    self.temporaries.push("int ck_left = 0".to_owned());
                    self.temporaries
                        .extend(result.map(|ty| self.types.declare_value(ty, "ck_result")));
                }
                format!("ck_tail; ck_left = {}; goto ck_join{label};", jump as u8)
            }
            (Some(Enclosing::Switch { is_joined: true }), _) => "ck_tail; break;".to_owned(),
            (_, Jump::Break) => "break;".to_owned(),
            (_, Jump::Continue) => "continue;".to_owned(),
            (_, Jump::Return) if result.is_some() => "return ck_result;".to_owned(),
            (_, Jump::Return) => self.early_return(),
        }
    }
}
