//! Random loops over an array, which end at its edge or next to it.

use super::Author;
use super::expressions::{Target, plus};
use crate::checked::generated::tree::*;

impl Author {
    /// A fault does not end a loop that counts to a constant, so none starts far from its end.
    pub(super) fn counting_loop(&mut self) -> Action {
        let (id, ty, Target { pointer, limit }) = (self.id(), self.ty(), self.any_target());
        let (counter, end, zero) = (
            Expr::Variable(id, ty),
            self.about(limit),
            self.about(0.into()),
        );
        let k = || counter.clone();
        let by = |op, count: Expr| Action::Update(k(), op, count);
        let (first, condition, step) = match self.rng.u32(..12) {
            0 => (
                Expr::Query("global_id", 0),
                k().with("<", end),
                by("+", Expr::Query("global_size", 0)),
            ),
            1 => (
                zero,
                k().with("<=", plus(end, -1)),
                by("+", self.rng.i128(1..4).into()),
            ),
            2 => (zero, k().with("!=", end), Action::Step(k(), "+")),
            3 => (1.into(), k().with("<", end), by("*", 2.into())),
            4 => (plus(end, -1), k().with(">", zero), by(">>", 1.into())),
            5 | 6 => (
                plus(end, -1).cast(SHORT),
                k().with(">=", zero),
                Action::Step(k(), "-"),
            ),
            7 => (
                self.number(1).with("%", 4),
                self.guard(&counter, &end),
                by("+", self.atom()),
            ),
            8 => (zero, k().with("+", 1).with("<=", end), by("+", 2.into())),
            _ => (zero, k().with("<", end), Action::Step(k(), "+")),
        };
        let form = self.pick(&[Form::For, Form::For, Form::For, Form::While, Form::DoWhile]);
        let outer = self.scope.clone();
        self.scope.in_loop = true;
        self.scope.values.push(k());
        if self.rng.u32(..8) == 0 {
            self.scope.mutable.push((id, ty));
        }
        let index = if self.rng.u32(..4) == 0 {
            self.number(1)
        } else {
            self.about(k())
        };
        let body = self.block(|author, into| author.access(pointer, index, into));
        self.scope = outer;
        self.scope.values.extend((form != Form::For).then(k));
        let start = Action::Declare(id, ty, first);
        Action::Loop(Box::new(Loop {
            form,
            start,
            condition,
            step,
            body,
        }))
    }

    pub(super) fn pointer_loop(&mut self) -> Action {
        let (id, Target { pointer, limit }) = (self.id(), self.any_target());
        let (kind, was_in_loop) = (
            pointer.kind(),
            std::mem::replace(&mut self.scope.in_loop, true),
        );
        let (cursor, index) = (Pointer::Variable(id, kind), self.about(0.into()));
        let end = Pointer::Moved(pointer.clone().into(), "+", self.about(limit));
        let body = self.block(|author, into| author.access(cursor.clone(), index, into));
        self.scope.in_loop = was_in_loop;
        Action::Loop(Box::new(Loop {
            form: Form::For,
            start: Action::DeclarePointer(id, pointer),
            condition: Expr::Precedes(cursor.into(), end.into()),
            step: Action::Advance(id, kind, self.pick(&[1, 1, 2]).into()),
            body,
        }))
    }
}
