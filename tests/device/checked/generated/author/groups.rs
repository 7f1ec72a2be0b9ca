//! Random statements that a whole group reaches: barriers, and the branches and loops around them.

use super::{Author, Exit};
use crate::checked::generated::tree::*;

/// PoCL's time to compile them is exponential in their number.
const MOST_COMPOUNDS: usize = 2;

impl Author {
    pub(super) fn phases(&mut self, count: usize, into: &mut Vec<Stmt>) {
        let exit = self.scope.exit.take();
        for remaining in (0..count).rev() {
            let action = match self.rng.u32(
                ..if self.compounds < MOST_COMPOUNDS {
                    8
                } else {
                    4
                },
            ) {
                0..4 => {
                    self.statement(into);
                    if self.rng.u32(..3) == 0 {
                        continue;
                    }
                    Action::Barrier
                }
                choice => {
                    self.compounds += 1;
                    self.compound(choice, exit.filter(|_| remaining == 0))
                }
            };
            into.push(self.numbered(action));
        }
        self.scope.exit = exit;
        match self.rng.u32(..4) {
            0 => {
                let exit = self.early_exit(None);
                into.push(self.numbered(exit));
                self.any_access(1, into);
            }
            1 => self.guarded(into),
            _ => self.any_access(1, into),
        }
    }

    /// `exit` is how a work-item may skip all that follows it.
    fn compound(&mut self, choice: u32, exit: Option<Exit>) -> Action {
        match choice {
            4 => self.rounds(),
            5 if self.rng.bool() => {
                let leave = self.leave();
                self.together(leave)
            }
            5 => {
                let cases = [true, false, true].map(|breaks| {
                    let mut body = self.arm(None);
                    body.extend(breaks.then(|| self.numbered(Action::Break)));
                    body
                });
                Action::Switch(self.uniform().with("&", 3), cases.into())
            }
            6 if !self.scope.in_helper => self.call(true),
            _ => {
                let otherwise = if self.rng.bool() {
                    self.arm(exit)
                } else {
                    Vec::new()
                };
                Action::If(self.uniform_condition(), self.arm(exit), otherwise)
            }
        }
    }

    /// The group votes on one that is read from memory.
    fn uniform(&mut self) -> Expr {
        match self.rng.u32(..5) {
            0 => Expr::Query(self.pick(&["group_id", "local_size"]), 0),
            1 if !self.scope.in_helper => {
                self.element_at(Pointer::Variable(0, OBJECTS[0].1), 1.into())
            }
            _ => self.scope.uniform[self.rng.usize(..self.scope.uniform.len())].clone(),
        }
    }

    fn uniform_condition(&mut self) -> Expr {
        self.uniform()
            .with(self.pick(&[">", ">", "&", "!="]), self.rng.i128(0..4))
    }

    fn arm(&mut self, exit: Option<Exit>) -> Vec<Stmt> {
        let (outer, mut body) = (self.scope.clone(), Vec::new());
        (self.scope.depth, self.scope.exit) = (outer.depth + 1, exit);
        self.phases(1, &mut body);
        self.scope = outer;
        body
    }

    /// A jump that the whole group takes, perhaps after some work.
    fn together(&mut self, jump: Action) -> Action {
        let mut body = if self.rng.bool() {
            self.arm(None)
        } else {
            Vec::new()
        };
        body.push(self.numbered(jump));
        Action::If(self.uniform_condition(), body, Vec::new())
    }

    fn rounds(&mut self) -> Action {
        let (id, outer, first) = (self.id(), self.scope.clone(), self.uniform().with("&", 7));
        let counter = Expr::Variable(id, INT);
        self.scope.values.push(counter.clone());
        self.scope.uniform.push(counter.clone());
        self.scope.depth += 1;
        let mut body = vec![self.numbered(Action::Barrier)];
        if let Some(jump) = self
            .rng
            .choice([None, None, Some(Action::Break), Some(Action::Continue)])
            .flatten()
        {
            let action = self.together(jump);
            body.push(self.numbered(action));
        }
        self.scope.exit = Some(Exit::Continue);
        self.phases(1, &mut body);
        self.scope = outer;
        Action::Loop(Box::new(Loop {
            form: Form::For,
            start: Action::Declare(id, INT, first),
            condition: counter.clone().with(">", 0),
            step: Action::Update(counter, ">>", 1.into()),
            body,
        }))
    }
}
