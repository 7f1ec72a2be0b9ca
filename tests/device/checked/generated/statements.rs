//! Random kernels. One seed gives one kernel.

use std::rc::Rc;

use fastrand::Rng;

use super::expressions::{Target, plus, scaled};
use super::tree::*;

#[derive(Clone, Copy)]
pub(super) enum Exit {
    Continue,
    Return,
}

/// What a statement can use.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// Variables, and expressions that a condition has tested.
    pub values: Vec<Expr>,
    pub pointers: Vec<Target>,
    /// The variables that it may change.
    mutable: Vec<(usize, Int)>,
    /// Values that are the same for the whole group.
    pub uniform: Vec<Expr>,
    pub depth: u32,
    /// In a loop that a work-item may leave by itself.
    in_loop: bool,
    pub in_helper: bool,
    pub has_barriers: bool,
    /// How else it may skip what follows, which holds no barrier.
    pub exit: Option<Exit>,
}

pub(super) struct Author {
    pub rng: Rng,
    pub scope: Scope,
    pub has_groups: bool,
    /// One cast changes how a whole kernel is checked, so some kernels have none.
    pub casts: bool,
    /// How many statements may decide whether a barrier is reached.
    pub compounds: usize,
    shares: bool,
    seed: u64,
    helpers: Vec<Rc<Helper>>,
    last_id: usize,
}

pub(super) fn kernel(seed: u64) -> Kernel {
    let mut rng = Rng::with_seed(seed);
    let (style, casts) = (rng.u32(..4), rng.bool());
    let (has_groups, shares, last_id) = (style >= 2, style == 3, OBJECTS.len());
    let (scope, helpers) = Default::default();
    let mut author = Author {
        rng,
        scope,
        has_groups,
        casts,
        compounds: 0,
        shares,
        seed,
        helpers,
        last_id,
    };
    let group = has_groups.then(|| author.pick(&[[1, 1], [2, 1], [3, 1], [4, 1], [2, 2], [8, 1]]));
    let size = match group {
        Some([x, y]) => [x * author.rng.usize(1..4), y * author.pick(&[1, 1, 2])],
        None => author.pick(&[
            [1, 1],
            [3, 1],
            [4, 1],
            [5, 1],
            [8, 1],
            [9, 1],
            [4, 3],
            [3, 2],
            [67, 1],
        ]),
    };
    let offset = author.pick(&[[0, 0], [0, 0], [0, 0], [0, 0], [1, 0], [2, 1]]);
    author.declare_parameters();
    let count = author.pick(&[1, 1, 2, 2, 3, 5]);
    let mut body = Vec::new();
    if shares {
        author.phases(count, &mut body);
    } else {
        (0..count).for_each(|_| author.statement(&mut body));
        author.any_access(1, &mut body);
    }
    Kernel {
        seed,
        helpers: author.helpers,
        body,
        shares,
        has_nested_barriers: author.compounds > 0,
        size,
        offset,
        group,
    }
}

impl Author {
    pub(super) fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.usize(..all.len())]
    }

    pub(super) fn id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn numbered(&mut self, action: Action) -> Stmt {
        Stmt(self.id(), action)
    }

    fn declare_parameters(&mut self) {
        let arguments = ARGUMENTS.into_iter().enumerate().rev();
        self.scope
            .values
            .extend(arguments.clone().map(|(id, ty)| Expr::Variable(id, ty)));
        self.scope.uniform = self.scope.values.clone();
        (self.scope.has_barriers, self.scope.exit) = (self.shares, Some(Exit::Return));
        // What decides a barrier must stay the same for the whole group.
        self.scope
            .mutable
            .extend(arguments.filter(|_| !self.shares));
        for (object, &(_, kind, length)) in OBJECTS.iter().enumerate().rev() {
            let limit = match (length, self.rng.u32(..6)) {
                _ if kind.0 == Region::Local && !self.shares => continue,
                (Some(length), _) => length.into(),
                (_, 0) => Expr::Len(object),
                (_, 1) => Expr::Len(object).cast(INT),
                (_, 2) => self.pick(&[4, 7, 8, 16]).into(),
                _ => self.argument(),
            };
            self.scope.pointers.push(Target {
                pointer: Pointer::Variable(object, kind),
                limit,
            });
        }
    }

    fn argument(&mut self) -> Expr {
        let id = self.pick(&[0, 0, 0, 1, 1, 2, 3, 5]);
        Expr::Variable(id, ARGUMENTS[id])
    }

    /// A scope of its own: perhaps a statement, what `core` adds, and perhaps another.
    fn block(&mut self, core: impl FnOnce(&mut Self, &mut Vec<Stmt>)) -> Vec<Stmt> {
        let (outer, mut all) = (self.scope.clone(), Vec::new());
        self.scope.depth += 1;
        if self.rng.u32(..4) == 0 {
            self.statement(&mut all);
        }
        core(self, &mut all);
        if self.rng.u32(..4) == 0 {
            self.statement(&mut all);
        }
        self.scope = outer;
        all
    }

    fn any_target(&mut self) -> Target {
        let favourite = self.pick(&[None, None, Some(Region::Output), Some(Region::Local)]);
        let has_it = self
            .scope
            .pointers
            .iter()
            .any(|it| Some(it.pointer.kind().0) == favourite);
        self.target(2, |it| !has_it || Some(it.0) == favourite)
    }

    pub(super) fn statement(&mut self, into: &mut Vec<Stmt>) {
        let choices = if self.scope.depth < 3 { 30 } else { 14 };
        let action = match self.rng.u32(..choices) {
            0..3 => {
                let value = self.number(2);
                self.declaration(value)
            }
            3..6 => self.assignment(),
            6 | 7 => {
                let (id, Target { pointer, limit }) = (self.id(), self.any_target());
                self.scope.pointers.push(Target {
                    pointer: Pointer::Variable(id, pointer.kind()),
                    limit,
                });
                Action::DeclarePointer(id, pointer)
            }
            8 | 9 => self.pointer_change(),
            10 => self.early_exit(None),
            11..14 => return self.any_access(2, into),
            14..19 => return self.guarded(into),
            19..23 => self.counting_loop(),
            23 => self.pointer_loop(),
            24 | 25 => Action::If(
                self.condition(1),
                self.block(Self::statement),
                self.block(Self::statement),
            ),
            26 if self.rng.bool() && !self.scope.has_barriers => {
                Action::Skip(self.condition(1), self.block(Self::statement))
            }
            26 => self.switch(),
            _ if self.scope.in_helper => self.assignment(),
            _ => self.call(false),
        };
        into.push(self.numbered(action));
    }

    fn declaration(&mut self, value: Expr) -> Action {
        let (id, ty) = (self.id(), self.ty());
        self.scope.values.push(Expr::Variable(id, ty));
        self.scope.mutable.push((id, ty));
        Action::Declare(id, ty, value)
    }

    fn assignment(&mut self) -> Action {
        let recent = self.scope.mutable.iter().rev().take(3).copied();
        let Some((id, ty)) = self.rng.choice(recent) else {
            return self.declaration(0.into());
        };
        self.scope.values.push(Expr::Variable(id, ty));
        self.change(Expr::Variable(id, ty))
    }

    fn change(&mut self, place: Expr) -> Action {
        match self.rng.u32(..10) {
            0 | 1 => Action::Step(place, self.pick(&["+", "-"])),
            2 | 3 => Action::Update(
                place,
                self.pick(&["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]),
                self.atom(),
            ),
            _ => Action::Update(place, self.pick(&["", "", "+"]), self.number(1)),
        }
    }

    fn pointer_change(&mut self) -> Action {
        let movable = self
            .scope
            .pointers
            .iter()
            .rev()
            .filter_map(|it| match it.pointer {
                Pointer::Variable(id, kind)
                    if id >= OBJECTS.len() || id < BUFFERS && !self.shares =>
                {
                    Some((id, kind))
                }
                _ => None,
            });
        let movable: Vec<_> = movable.take(3).collect();
        let Some((id, kind)) = self.rng.choice(movable) else {
            return self.assignment();
        };
        let other = self.target(1, |it| it == kind).pointer;
        match self.rng.u32(..4) {
            0 if kind.0 != Region::Output => {
                Action::Observe(self.element_at(Pointer::Step(id, kind), 0.into()))
            }
            1 if other.kind() == kind => Action::Point(id, other),
            2 => Action::Advance(id, kind, self.atom()),
            _ => Action::Advance(id, kind, self.pick(&[1, 1, 2, -1]).into()),
        }
    }

    pub(super) fn any_access(&mut self, depth: u32, into: &mut Vec<Stmt>) {
        let target = self.any_target();
        let index = self.index(&target.limit, depth);
        self.access(target.pointer, index, into);
    }

    /// Reads or writes `pointer[index]`.
    fn access(&mut self, pointer: Pointer, index: Expr, into: &mut Vec<Stmt>) {
        let Kind(region, element) = pointer.kind();
        let writes = match region {
            Region::Input | Region::Constant => false,
            Region::Output => true,
            Region::Local | Region::Private => self.rng.bool(),
        };
        let action = match (self.rng.u32(..10), element) {
            (0, WORD) if writes && region != Region::Private => Action::AtomicAdd(
                Pointer::Address(pointer.into(), index),
                self.atom().cast(INT),
            ),
            (1, WORD) => {
                let lanes = self.rng.i128(2..=4);
                let (offset, pointer) = if self.rng.bool() {
                    (scaled(index, 1, lanes), pointer)
                } else {
                    (0.into(), Pointer::Moved(pointer.into(), "+", index))
                };
                if writes {
                    Action::VectorStore(lanes, self.atom().cast(INT), offset, pointer)
                } else {
                    Action::Observe(Expr::VectorLoad(lanes, offset.into(), pointer.into()))
                }
            }
            _ if writes => {
                let place = self.element_at(pointer, index);
                let change = self.change(place.clone());
                into.push(self.numbered(change));
                if region == Region::Output {
                    return;
                }
                Action::Observe(place)
            }
            // A second mention of the variable would be unsequenced.
            (2, Element::Int(_)) => match (&index, &pointer) {
                (&Expr::Variable(id, ty), Pointer::Variable(..))
                    if self.scope.mutable.contains(&(id, ty)) =>
                {
                    Action::Observe(self.element_at(pointer, Expr::Step(id, ty)))
                }
                _ => Action::Observe(self.element_at(pointer, index)),
            },
            _ => Action::Observe(self.element_at(pointer, index)),
        };
        into.push(self.numbered(action));
    }

    /// An access that a condition protects, or nearly does.
    pub(super) fn guarded(&mut self, into: &mut Vec<Stmt>) {
        let (Target { pointer, limit }, depth) = (self.any_target(), self.rng.u32(..3));
        let index = self.number(depth);
        let guard = self.guard(&index, &limit);
        self.scope.values.push(index.clone());
        let (index, fails) = (self.about(index), Expr::Unary("!", guard.clone().into()));
        let access = |author: &mut Self, into: &mut Vec<Stmt>| author.access(pointer, index, into);
        let action = match self.rng.u32(..4) {
            0 => {
                let exit = self.early_exit(Some(fails));
                into.push(self.numbered(exit));
                return access(self, into);
            }
            1 => Action::If(fails, self.block(|_, _| {}), self.block(access)),
            _ => Action::If(guard, self.block(access), Vec::new()),
        };
        into.push(self.numbered(action));
    }

    pub(super) fn early_exit(&mut self, condition: Option<Expr>) -> Action {
        let condition = condition.unwrap_or_else(|| self.condition(1));
        let exit = match self.rng.u32(..5) {
            0 | 1 if self.scope.in_loop => Action::Break,
            2 | 3 if self.scope.in_loop => Action::Continue,
            _ => match self.scope.exit {
                Some(Exit::Continue) => Action::Continue,
                Some(Exit::Return) => self.leave(),
                None => return Action::Observe(condition),
            },
        };
        Action::If(condition, vec![self.numbered(exit)], Vec::new())
    }

    pub(super) fn leave(&mut self) -> Action {
        Action::Return(self.scope.in_helper.then(|| self.atom()))
    }

    fn switch(&mut self) -> Action {
        let value = self.index(&3.into(), 1);
        let cases = (0..3).map(|_| {
            let mut body = self.block(Self::statement);
            if self.rng.u32(..3) > 0 {
                body.push(self.numbered(Action::Break));
            }
            body
        });
        Action::Switch(value, cases.collect())
    }

    /// A fault does not end a loop that counts to a constant, so none starts far from its end.
    fn counting_loop(&mut self) -> Action {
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

    fn pointer_loop(&mut self) -> Action {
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

    /// A helper that is called twice must be right for both callers.
    pub(super) fn call(&mut self, has_barriers: bool) -> Action {
        let earlier = self
            .helpers
            .last()
            .cloned()
            .filter(|it| it.has_barriers == has_barriers && self.rng.u32(..4) > 0);
        let target = match &earlier {
            Some(helper) => self.target(1, |it| it == helper.pointer.1),
            None => self.any_target(),
        };
        let kind = target.pointer.kind();
        let helper = earlier
            .filter(|it| it.pointer.1 == kind)
            .unwrap_or_else(|| self.helper(kind, has_barriers));
        let limit = self.about(target.limit);
        self.declaration(Expr::Call(helper, target.pointer.into(), limit.into()))
    }

    /// It takes a pointer and its length.
    fn helper(&mut self, kind: Kind, has_barriers: bool) -> Rc<Helper> {
        let (pointer, number) = ((self.id(), kind), (self.id(), self.ty()));
        let limit = Expr::Variable(number.0, number.1);
        let own = Scope {
            values: vec![limit.clone()],
            pointers: vec![Target {
                pointer: Pointer::Variable(pointer.0, kind),
                limit: limit.clone(),
            }],
            uniform: vec![limit.clone()],
            depth: 1,
            in_helper: true,
            has_barriers,
            exit: Some(Exit::Return),
            ..Scope::default()
        };
        let (caller, mut body) = (std::mem::replace(&mut self.scope, own), Vec::new());
        let count = self.rng.usize(1..3);
        if has_barriers {
            self.phases(count, &mut body);
        } else {
            (0..count).for_each(|_| self.statement(&mut body));
        }
        let result = Action::Return(Some(self.index(&limit, 1)));
        body.push(self.numbered(result));
        self.scope = caller;
        let name = format!("h{}_{}", self.seed, self.helpers.len());
        let helper = Rc::new(Helper {
            name,
            pointer,
            number,
            has_barriers,
            body,
        });
        self.helpers.push(Rc::clone(&helper));
        helper
    }
}
