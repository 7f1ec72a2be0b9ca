//! Statements.

use super::Printer;
use super::assign::Effect;
use super::code::{COMMA, Code};
use super::expr::integer_literal;
use super::rejoin::Jump;
use super::types::{attributes, user_name};
use crate::span::Span;
use crate::translate::walk::*;
use crate::tree::{
    Asm, AsmOperand, BinaryOp, Decl, DeclId, DeclKind, ExprId, Item, Label, StmtId, StmtKind,
};
use crate::vocabulary::Scalar;

impl Printer<'_, '_> {
    pub(super) fn bare_statement(&mut self, id: StmtId) {
        let unit = self.unit;
        if let Some(it) = Loop::of(unit, id) {
            return self.repeat(id, it);
        }
        self.pragmas(id);
        let text = match unit[id].kind {
            StmtKind::Block(_) => return self.braced(id, "", id, false),
            StmtKind::If { .. } => return self.branch(id),
            StmtKind::Switch { value, body } => {
                let mut code = self.expr(value);
                if self.is_voted(value) {
                    code = self
                        .vote(value, code, false)
                        .cast(&self.types.name(unit[value].ty));
                }
                let head = format!("switch ({}) ", code.test());
                return self.braced(id, &head, body, self.holds_barrier(id));
            }
            StmtKind::Labeled { ref labels, body } => {
                let labels: Vec<_> = labels.iter().map(|it| self.label(it)).collect();
                self.out
                    .line_at(unit, unit[id].span, &format!("{};", labels.join(" ")));
                return self.statement(body);
            }
            StmtKind::Empty => return,
            _ => self.simple(id).join(" "),
        };
        if !text.is_empty() {
            self.out.line_at(unit, unit[id].span, &text);
        }
    }

    fn pragmas(&mut self, id: StmtId) {
        for pragma in &self.unit[id].pragmas {
            let text = match pragma.text.strip_prefix("unroll") {
                Some(count) => format!("#pragma unroll{}", self.renamed(count, pragma.span)),
                None => format!("#pragma {}", pragma.text),
            };
            self.out.line_at(self.unit, pragma.span, &text);
        }
    }

    /// The count of an `unroll` pragma, which may name a constant that was declared before it.
    fn renamed(&self, text: &str, at: Span) -> String {
        let (unit, line) = (self.unit, self.unit.sources.line(at));
        let is_word = |c: char| c == '_' || c.is_ascii_alphanumeric();
        let rename = |piece: &str| {
            let word = piece.trim_end_matches(|c| !is_word(c));
            let is_before = |decl: &Decl| matches!(unit.sources.line(decl.span), (file, at) if file != line.0 || at <= line.1);
            let decl = unit
                .decls
                .iter()
                .rposition(|it| !word.is_empty() && &unit[it.name] == word && is_before(it));
            let name = decl
                .map(|it| DeclId(it as u32))
                .map(|decl| match unit[decl].kind {
                    DeclKind::EnumConstant(Some(value)) => value.to_string(),
                    _ => self.types.variable_name(decl),
                });
            name.map_or(piece.to_owned(), |name| name + &piece[word.len()..])
        };
        text.split_inclusive(|c| !is_word(c)).map(rename).collect()
    }

    /// A statement with no others in it, which may become several.
    fn simple(&mut self, id: StmtId) -> Vec<String> {
        let unit = self.unit;
        match unit[id].kind {
            StmtKind::Expr(value) => statements(self.effect(value)),
            StmtKind::Declaration(ref items) => {
                let types = self.types;
                let variables = items.iter().filter_map(|item| match *item {
                    Item::Variable(decl)
                        if types.survey.is_automatic(decl) && !types.is_hoisted(decl) =>
                    {
                        Some(decl)
                    }
                    _ => None,
                });
                variables
                    .flat_map(|decl| self.private_variable(decl))
                    .collect()
            }
            StmtKind::Goto(label) => {
                let escape = self
                    .variant
                    .can_fault
                    .then(|| format!("if (ck->site) {}", self.early_return()));
                escape
                    .into_iter()
                    .chain([format!("goto {};", user_name(&unit[label]))])
                    .collect()
            }
            StmtKind::Break => vec![self.jump(Jump::Break)],
            StmtKind::Continue => vec![self.jump(Jump::Continue)],
            StmtKind::Return(Some(value)) if !unit[value].ty.is_void() => {
                let value = self.expr(value).value();
                if self.is_within_join() {
                    vec![format!("ck_result = {value};"), self.jump(Jump::Return)]
                } else {
                    vec![format!("return {value};")]
                }
            }
            StmtKind::Return(value) => {
                let before = value
                    .map(|value| statements(self.effect(value)))
                    .unwrap_or_default();
                before
                    .into_iter()
                    .chain([self.jump(Jump::Return)])
                    .collect()
            }
            StmtKind::Asm(ref asm) => vec![self.asm(asm)],
            _ => Vec::new(),
        }
    }

    /// Leaves the function with no result of the user's.
    pub(super) fn early_return(&self) -> String {
        match self.function.map(|it| result_type(self.unit, it)) {
            Some(result) if self.is_checked() && !result.is_void() => {
                format!("return {};", self.types.zero(result).value())
            }
            _ if self.is_entry && self.variant.can_fault => "goto ck_done;".to_owned(),
            _ => "return;".to_owned(),
        }
    }

    /// `head { body }`, on the line of `at`.
    fn braced(&mut self, at: StmtId, head: &str, body: StmtId, has_tail: bool) {
        self.out.line_at(self.unit, self.unit[at].span, head);
        self.block(body, at != body, has_tail);
    }

    /// Continues the line with `body` in braces. `has_tail` ends it with `ck_tail`.
    pub(super) fn block(&mut self, body: StmtId, with_pragmas: bool, has_tail: bool) {
        let was_together = self.joins.is_together;
        self.out.append("{");
        self.out.depth += 1;
        match &self.unit[body].kind {
            StmtKind::Block(all) => {
                if with_pragmas {
                    self.pragmas(body);
                }
                all.iter().for_each(|&it| self.statement(it));
            }
            _ => self.statement(body),
        }
        if has_tail {
            self.out.line("ck_tail;");
        }
        self.joins.is_together = was_together;
        self.out.depth -= 1;
        self.out.line("}");
    }

    fn branch(&mut self, mut id: StmtId) {
        let (unit, mut keyword, has_tails) = (self.unit, "if", self.holds_barrier(id));
        while let StmtKind::If {
            condition,
            then,
            otherwise,
        } = unit[id].kind
        {
            let head = format!("{keyword} ({}) ", self.condition(condition).test());
            self.braced(id, &head, then, has_tails);
            match otherwise {
                Some(next)
                    if matches!(unit[next].kind, StmtKind::If { .. })
                        && unit[next].pragmas.is_empty() =>
                {
                    (id, keyword) = (next, "else if");
                }
                Some(last) => {
                    self.out.append(" else ");
                    return self.block(last, true, has_tails);
                }
                None => return,
            }
        }
    }

    fn repeat(&mut self, id: StmtId, it: Loop) {
        let unit = self.unit;
        let mut init = match it.init.map(|init| (init, &unit[init].kind)) {
            Some((_, &StmtKind::Expr(value))) => {
                vec![self.effect(value).into_code().at(COMMA) + ";"]
            }
            Some((init, _)) => self.simple(init),
            None => Vec::new(),
        };
        let is_wrapped = init.len() > 1;
        if is_wrapped {
            self.out.line_at(
                unit,
                unit[id].span,
                &format!("{{ {}", std::mem::take(&mut init).join(" ")),
            );
        }
        let condition = self
            .loop_condition(id, it.condition)
            .map(|it| it.test())
            .unwrap_or_default();
        let step = it
            .step
            .map(|step| self.effect(step).into_code().at(COMMA))
            .unwrap_or_default();
        let head = match it.init {
            Some(_) => format!(
                "for ({} {condition}; {step}) ",
                init.first().map_or(";", |it| it)
            ),
            None if it.tests_first => format!("while ({condition}) "),
            None => "do ".to_owned(),
        };
        self.pragmas(id);
        let head = format!("{} {head}", attributes(&unit[id].attributes));
        self.out.line_at(unit, unit[id].span, head.trim_start());
        self.body_of(Some(id), it.body);
        if !it.tests_first {
            self.out.append(&format!(" while ({condition});"));
        }
        if is_wrapped {
            self.out.append(" }");
        }
    }

    fn loop_condition(&mut self, id: StmtId, condition: Option<ExprId>) -> Option<Code> {
        let own = condition.map(|condition| {
            let value = self.truth(condition);
            if self.is_voted(condition) {
                self.vote(condition, value.prefix("!").prefix("!"), true)
            } else {
                value
            }
        });
        let ends = self.variant.can_fault
            && self
                .variant
                .checks
                .is_some_and(|it| it.governing.ends_on_fault(self.unit, id));
        let unfaulted = ends.then(|| Code::atom("ck->site").binary(BinaryOp::Eq, &Code::atom(0)));
        Code::all(own.into_iter().chain(unfaulted))
    }

    fn label(&mut self, label: &Label) -> String {
        let unit = self.unit;
        let mut constant = |id: ExprId| match unit.integer_value(id) {
            Some(value) if self.is_checked() => {
                integer_literal(value, unit.arithmetic(unit[id].ty).unwrap_or(Scalar::Int)).test()
            }
            _ => self.expr(id).test(),
        };
        match *label {
            Label::Named(name) => format!("{}:", user_name(&unit[name])),
            Label::Case(value) => format!("case {}:", constant(value)),
            Label::CaseRange(low, high) => {
                format!("case {} ... {}:", constant(low), constant(high))
            }
            Label::Default => "default:".to_owned(),
        }
    }

    fn asm(&mut self, asm: &Asm) -> String {
        let mut operands = |all: &[AsmOperand]| {
            let texts = all
                .iter()
                .map(|it| format!("{}({})", it.constraint, self.expr(it.value).value()));
            texts.collect::<Vec<_>>().join(", ")
        };
        let mut parts = vec![asm.template.clone()];
        if asm.is_extended {
            parts.extend([operands(&asm.outputs), operands(&asm.inputs)]);
            parts.extend((!asm.clobbers.is_empty()).then(|| asm.clobbers.join(", ")));
        }
        format!(
            "__asm__{}({});",
            if asm.is_volatile { " volatile" } else { "" },
            parts.join(" : ")
        )
    }
}

fn statements(effect: Effect) -> Vec<String> {
    let mut all: Vec<_> = effect
        .steps
        .iter()
        .map(|step| step.at(COMMA) + ";")
        .collect();
    let guard = effect
        .guard
        .map(|guard| format!("if ({}) ", guard.test()))
        .unwrap_or_default();
    all.push(format!("{guard}{};", effect.action.at(COMMA)));
    all
}
