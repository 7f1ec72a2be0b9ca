//! Runs a generated kernel on the host. It shares no code with the rewriter.

use std::collections::HashMap;

use super::memory::{Address, Launch, Memory, Stop, Use};
use super::tree::*;

/// Rounds of loops in one work-item.
const MOST_ROUNDS: usize = 150;

/// What a launch must do.
pub(super) struct Expected {
    /// The statement at which each work-item first leaves its bounds, by global id.
    pub faults: HashMap<[usize; 2], usize>,
    /// What each work-item observed, unless a race leaves that open.
    pub sums: Option<Vec<i32>>,
    pub out: Vec<Option<i32>>,
    /// Whether C defines all that it did. If not, only a checked kernel has a result.
    pub is_defined: bool,
    pub needed: [usize; BUFFERS],
}

struct Item {
    number: usize,
    /// In the range, without its offset.
    position: [usize; 2],
    integers: HashMap<usize, i128>,
    pointers: HashMap<usize, Address>,
    sum: i128,
    rounds: usize,
    statement: usize,
    has_ended: bool,
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(i128),
}

struct Model<'a> {
    kernel: &'a Kernel,
    launch: &'a Launch,
    memory: Memory<'a>,
    faults: HashMap<[usize; 2], usize>,
    is_defined: bool,
}

/// `None` if the launch is [unusable](Stop::Unusable).
pub(super) fn run(kernel: &Kernel, launch: &Launch) -> Option<Expected> {
    let (memory, faults) = (Memory::new(launch), HashMap::new());
    let mut model = Model {
        kernel,
        launch,
        memory,
        faults,
        is_defined: true,
    };
    let ([width, height], [across, down]) = (kernel.size, kernel.group.unwrap_or(kernel.size));
    let mut sums = vec![0; width * height];
    for (group, corner) in cells([width / across, height / down]).enumerate() {
        let item = |[x, y]: [usize; 2]| model.item([corner[0] * across + x, corner[1] * down + y]);
        let mut items: Vec<_> = cells([across, down]).map(item).collect();
        model.memory.group = group;
        model.together(&kernel.body, &mut items)?;
        for item in items.iter().filter(|it| !it.has_ended) {
            sums[item.number] = item.sum as i32;
        }
    }
    Some(Expected {
        faults: model.faults,
        sums: (!model.memory.has_local_race()).then_some(sums),
        out: model.memory.output(),
        is_defined: model.is_defined,
        needed: model.memory.needed,
    })
}

fn cells([width, height]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

impl Model<'_> {
    fn item(&self, position: [usize; 2]) -> Item {
        Item {
            number: position[1] * self.kernel.size[0] + position[0],
            position,
            integers: self.launch.arguments.into_iter().enumerate().collect(),
            pointers: HashMap::new(),
            sum: 0,
            rounds: 0,
            statement: 0,
            has_ended: false,
        }
    }

    /// Takes a group through statements in step. A barrier within one of them orders nothing here,
    /// so what it protects counts as a race.
    fn together(&mut self, body: &[Stmt], items: &mut [Item]) -> Option<()> {
        for Stmt(id, action) in body {
            match action {
                Action::Barrier => self.memory.barrier(),
                _ => self.each(*id, action, items)?,
            }
        }
        Some(())
    }

    fn each(&mut self, id: usize, action: &Action, items: &mut [Item]) -> Option<()> {
        for item in items.iter_mut().filter(|it| !it.has_ended) {
            self.memory.item = item.number;
            match self.perform(id, action, item) {
                Ok(flow) => item.has_ended = matches!(flow, Flow::Return(_)),
                Err(Stop::Unusable) => return None,
                Err(Stop::OutOfBounds) => {
                    let id = [0, 1].map(|it| item.position[it] + self.kernel.offset[it]);
                    self.faults.insert(id, item.statement);
                    item.has_ended = true;
                }
            }
        }
        Some(())
    }

    fn block(&mut self, body: &[Stmt], item: &mut Item) -> Result<Flow, Stop> {
        for Stmt(id, action) in body {
            match self.perform(*id, action, item)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn perform(&mut self, id: usize, action: &Action, item: &mut Item) -> Result<Flow, Stop> {
        item.statement = id;
        match action {
            Action::Declare(variable, ty, value) => {
                let value = ty.wrap(self.value(value, item)?);
                item.integers.insert(*variable, value);
            }
            Action::DeclarePointer(variable, value) | Action::Point(variable, value) => {
                let value = self.address(value, item)?;
                item.pointers.insert(*variable, value);
            }
            Action::Advance(variable, kind, count) => {
                let value = self.element(&Pointer::Variable(*variable, *kind), count, item)?;
                item.pointers.insert(*variable, value);
            }
            Action::Update(place, op, value) => self.update(place, op, value, item)?,
            Action::Step(place, op) => self.update(place, op, &1.into(), item)?,
            Action::Observe(value) => {
                let value = self.value(value, item)?;
                item.sum = UINT.wrap(item.sum * 31 + value);
            }
            Action::AtomicAdd(pointer, value) => {
                let (address, value) = (self.address(pointer, item)?, self.value(value, item)?);
                self.memory.check(address, 4, 4)?;
                self.memory.touch(address, 4, Use::Atomic);
                let old = self.memory.read(address, INT);
                self.memory.write(address, INT, old + value);
            }
            Action::VectorStore(lanes, value, offset, pointer) => {
                let value = self.value(value, item)?;
                let start = self.span(*lanes, offset, pointer, Use::Write, item)?;
                for lane in 0..*lanes {
                    self.memory.write(
                        Address {
                            at: start.at + 4 * lane,
                            ..start
                        },
                        INT,
                        value,
                    );
                }
            }
            Action::If(condition, then, otherwise) => {
                let holds = self.value(condition, item)? != 0;
                return self.block(if holds { then } else { otherwise }, item);
            }
            Action::Skip(condition, body) => {
                if self.value(condition, item)? == 0 {
                    return self.block(body, item);
                }
            }
            Action::Switch(value, cases) => {
                let (value, last) = (self.value(value, item)?, cases.len() - 1);
                for case in &cases[usize::try_from(value).map_or(last, |it| it.min(last))..] {
                    match self.block(case, item)? {
                        Flow::Next => {}
                        Flow::Break => break,
                        jump => return Ok(jump),
                    }
                }
            }
            Action::Loop(it) => return self.repeat(id, it, item),
            Action::Break => return Ok(Flow::Break),
            Action::Continue => return Ok(Flow::Continue),
            Action::Return(None) => return Ok(Flow::Return(0)),
            Action::Return(Some(value)) => {
                return Ok(Flow::Return(INT.wrap(self.value(value, item)?)));
            }
            Action::Barrier => {}
        }
        Ok(Flow::Next)
    }

    fn repeat(&mut self, id: usize, it: &Loop, item: &mut Item) -> Result<Flow, Stop> {
        self.perform(id, &it.start, item)?;
        let mut skips_test = it.form == Form::DoWhile;
        while std::mem::take(&mut skips_test) || self.goes_on(&it.condition, item)? {
            match self.block(&it.body, item)? {
                Flow::Break => break,
                Flow::Continue if it.form != Form::For => item.statement = id,
                Flow::Next | Flow::Continue => _ = self.perform(id, &it.step, item)?,
                jump @ Flow::Return(_) => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn goes_on(&mut self, condition: &Expr, item: &mut Item) -> Result<bool, Stop> {
        item.rounds += 1;
        if item.rounds > MOST_ROUNDS {
            return Err(Stop::Unusable);
        }
        Ok(self.value(condition, item)? != 0)
    }

    fn update(
        &mut self,
        place: &Expr,
        op: &str,
        value: &Expr,
        item: &mut Item,
    ) -> Result<(), Stop> {
        let (ty, right) = (place.ty(), (self.value(value, item)?, value.ty()));
        let changed = |model: &mut Self, old| {
            ty.wrap(if op.is_empty() {
                right.0
            } else {
                model.operate(op, (old, ty), right)
            })
        };
        match place {
            Expr::Variable(id, _) => {
                item.integers.insert(*id, changed(self, item.integers[id]));
            }
            Expr::Element(pointer, index, part) => {
                let address = self.place(pointer, index, part, Use::Write, item)?;
                let new = changed(self, self.memory.read(address, ty));
                self.memory.write(address, ty, new);
            }
            _ => unreachable!("no other expression is a place"),
        }
        Ok(())
    }

    fn value(&mut self, expr: &Expr, item: &mut Item) -> Result<i128, Stop> {
        Ok(match expr {
            Expr::Literal(value, _) => *value,
            Expr::Variable(id, _) => item.integers[id],
            Expr::Step(id, ty) => {
                let old = item.integers[id];
                self.update(&Expr::Variable(*id, *ty), "+", &1.into(), item)?;
                old
            }
            Expr::Query(name, dimension) => self.query(name, *dimension, item) as i128,
            Expr::Lanewise(inner) => self.value(inner, item)?,
            Expr::Len(object) => self.launch.lengths[*object] as i128,
            Expr::Unary(op, operand) => {
                let value = self.value(operand, item)?;
                match *op {
                    "-" => self.operate("-", (0, INT), (value, operand.ty())),
                    "~" => expr.ty().wrap(!value),
                    _ => (value == 0).into(),
                }
            }
            Expr::Binary("&&", a, b) => {
                (self.value(a, item)? != 0 && self.value(b, item)? != 0).into()
            }
            Expr::Binary("||", a, b) => {
                (self.value(a, item)? != 0 || self.value(b, item)? != 0).into()
            }
            Expr::Binary(op, a, b) => {
                let (left, right) = (self.value(a, item)?, self.value(b, item)?);
                self.operate(op, (left, a.ty()), (right, b.ty()))
            }
            Expr::Cast(ty, operand) => ty.wrap(self.value(operand, item)?),
            Expr::Choice(condition, a, b) => {
                let holds = self.value(condition, item)? != 0;
                expr.ty().wrap(self.value(if holds { a } else { b }, item)?)
            }
            Expr::Builtin(name, arguments) => {
                let values = arguments.iter().map(|it| self.value(it, item));
                let values = values.collect::<Result<Vec<_>, _>>()?;
                self.builtin(name, &values, arguments[0].ty())
            }
            Expr::Element(pointer, index, part) => {
                let address = self.place(pointer, index, part, Use::Read, item)?;
                self.memory.read(address, expr.ty())
            }
            Expr::VectorLoad(lanes, offset, pointer) => {
                let start = self.span(*lanes, offset, pointer, Use::Read, item)?;
                self.memory.read(
                    Address {
                        at: start.at + 4 * (lanes - 1),
                        ..start
                    },
                    INT,
                )
            }
            Expr::Precedes(first, second) => {
                let (a, b) = (self.address(first, item)?, self.address(second, item)?);
                if a.object != b.object || a.has_leapt || b.has_leapt {
                    return Err(Stop::Unusable);
                }
                (a.at < b.at).into()
            }
            Expr::Call(helper, pointer, number) => {
                let (pointer, number) = (self.address(pointer, item)?, self.value(number, item)?);
                item.pointers.insert(helper.pointer.0, pointer);
                item.integers
                    .insert(helper.number.0, helper.number.1.wrap(number));
                match self.block(&helper.body, item)? {
                    Flow::Return(value) => value,
                    _ => unreachable!("a helper ends in a `return`"),
                }
            }
        })
    }

    fn query(&self, name: &str, dimension: usize, item: &Item) -> usize {
        let Kernel {
            size,
            offset,
            group,
            ..
        } = self.kernel;
        let (at, group) = (item.position[dimension], group.unwrap_or(*size)[dimension]);
        match name {
            "global_id" => offset[dimension] + at,
            "global_offset" => offset[dimension],
            "global_size" => size[dimension],
            "local_id" => at % group,
            "local_size" => group,
            "group_id" => at / group,
            "num_groups" => size[dimension] / group,
            _ => unreachable!("{name}"),
        }
    }

    /// Where C leaves the result open, this gives the one that checked code promises.
    fn operate(&mut self, op: &str, left: (i128, Int), right: (i128, Int)) -> i128 {
        if let "<<" | ">>" = op {
            let ty = left.1.promoted();
            let count = right.0 & i128::from(ty.bits - 1);
            return ty.wrap(if op == "<<" {
                left.0 << count
            } else {
                left.0 >> count
            });
        }
        let ty = left.1.common(right.1);
        let (a, mut b) = (ty.wrap(left.0), ty.wrap(right.0));
        if matches!(op, "/" | "%") && (b == 0 || a / b > ty.max()) {
            (b, self.is_defined) = (1, false);
        }
        let exact = match op {
            "+" => a + b,
            "-" => a - b,
            "*" => a.wrapping_mul(b),
            "/" => a / b,
            "%" => a % b,
            "&" => a & b,
            "|" => a | b,
            "^" => a ^ b,
            "<" => (a < b).into(),
            "<=" => (a <= b).into(),
            ">" => (a > b).into(),
            ">=" => (a >= b).into(),
            "==" => (a == b).into(),
            "!=" => (a != b).into(),
            _ => unreachable!("{op}"),
        };
        self.is_defined &= !ty.is_signed || ty.wrap(exact) == exact;
        ty.wrap(exact)
    }

    fn builtin(&mut self, name: &str, arguments: &[i128], ty: Int) -> i128 {
        let (result, is_defined) = match (name, arguments) {
            ("min", &[a, b]) => (a.min(b), true),
            ("max", &[a, b]) => (a.max(b), true),
            ("clamp", &[value, low, high]) => (value.max(low).min(high), low <= high),
            ("abs", &[value]) => (value.abs(), value.abs() <= ty.max()),
            ("mad24", &[a, b, c]) => (
                ty.wrap(a * b + c),
                [a, b, c].iter().all(|it| it.abs() < 1 << 15),
            ),
            _ => unreachable!("{name}"),
        };
        self.is_defined &= is_defined;
        result
    }

    fn address(&mut self, pointer: &Pointer, item: &mut Item) -> Result<Address, Stop> {
        let element = pointer.kind().1;
        Ok(match pointer {
            Pointer::Variable(id, _) | Pointer::Flat(id) => item
                .pointers
                .get(id)
                .copied()
                .unwrap_or_else(|| self.memory.start_of(*id)),
            Pointer::Step(id, kind) => {
                let old = self.address(&Pointer::Variable(*id, *kind), item)?;
                item.pointers
                    .insert(*id, self.moved(old, 1, element.size()));
                old
            }
            Pointer::Moved(from, "-", count) => {
                let (from, count) = (self.address(from, item)?, self.value(count, item)?);
                self.moved(from, -count, element.size())
            }
            Pointer::Moved(from, _, count) | Pointer::Address(from, count) => {
                self.element(from, count, item)?
            }
            Pointer::Inner(from, index) => {
                let (outer, whole) = (from.kind().1, self.element(from, index, item)?);
                let (skipped, size) = if outer == Element::Row {
                    (0, 16)
                } else {
                    (4, 12)
                };
                let at = whole.at + skipped;
                // Only an access is a fault. Until then, a part of nothing is an empty array.
                let exists = match self.memory.check(whole, outer.size(), outer.alignment()) {
                    Err(Stop::Unusable) => return Err(Stop::Unusable),
                    result => result.is_ok(),
                };
                self.is_defined &= exists;
                Address {
                    at,
                    bounds: (at, at + size * i128::from(exists)),
                    ..whole
                }
            }
            Pointer::Cast(from, _) => self.address(from, item)?,
            Pointer::Choice(condition, a, b) => {
                let holds = self.value(condition, item)? != 0;
                self.address(if holds { a } else { b }, item)?
            }
        })
    }

    fn element(
        &mut self,
        pointer: &Pointer,
        index: &Expr,
        item: &mut Item,
    ) -> Result<Address, Stop> {
        let (start, index) = (self.address(pointer, item)?, self.value(index, item)?);
        Ok(self.moved(start, index, pointer.kind().1.size()))
    }

    fn moved(&mut self, from: Address, count: i128, size: i128) -> Address {
        let count = LONG.wrap(count);
        let at = from.at + count * size;
        self.is_defined &= (from.bounds.0..=from.bounds.1).contains(&at);
        Address {
            at,
            has_leapt: from.has_leapt || count.abs() >= 1 << 40,
            ..from
        }
    }

    /// Tests an access to `pointer[index]`, and gives the address of the part.
    fn place(
        &mut self,
        pointer: &Pointer,
        index: &Expr,
        part: &Part,
        how: Use,
        item: &mut Item,
    ) -> Result<Address, Stop> {
        let (element, whole) = (pointer.kind().1, self.element(pointer, index, item)?);
        self.memory
            .check(whole, element.size(), element.alignment())?;
        self.memory.touch(whole, element.size(), how);
        let skipped = 4 * match part {
            Part::Whole => 0,
            Part::Second => 1,
            Part::After => 4,
            Part::Lane(lane) => self.value(lane, item)?,
        };
        if !(0..element.size()).contains(&skipped) {
            return Err(Stop::OutOfBounds);
        }
        Ok(Address {
            at: whole.at + skipped,
            ..whole
        })
    }

    /// Tests a `vload` or a `vstore`, and gives the address of its first lane.
    fn span(
        &mut self,
        lanes: i128,
        offset: &Expr,
        pointer: &Pointer,
        how: Use,
        item: &mut Item,
    ) -> Result<Address, Stop> {
        let (offset, from) = (self.value(offset, item)?, self.address(pointer, item)?);
        let start = self.moved(from, offset, 4 * lanes);
        self.memory.check(start, 4 * lanes, 4)?;
        self.memory.touch(start, 4 * lanes, how);
        Ok(start)
    }
}
