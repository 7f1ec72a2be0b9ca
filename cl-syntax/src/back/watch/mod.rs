//! Prints `assert` and the sanitizer's instrumentation. Each work-item keeps its state in `ck_w`.

mod accesses;
mod operations;

use super::Printer;
use super::assign::Effect;
use super::code::Code;
use crate::abi::{Extent, FINDING_WORD, IndexForm, Indexing, RACE_WORD, SITE_BITS, Site, SiteKind};
use crate::ir::walk::*;
use crate::ir::{BinaryOp, DeclId, ExprId, TypeKind, Unit};
use crate::plan::watch::{Object, Ordering, Room, Watch};
use crate::plan::{Plan, objects};

pub(super) const WATCH: &str = "ck_w";

/// What the program's entry points share. Empty if none watches for anything.
pub(super) fn definitions(unit: &Unit, plan: &Plan, sites: usize) -> String {
    let mut watches = plan.entries().map(|it| &it.checks.watch);
    let Some(sanitizers) = watches.find(|it| it.is_on()).map(|it| it.sanitizers) else {
        return String::new();
    };
    let Room {
        arena,
        arena_align,
        objects,
        value,
        value_align,
    } = Room::for_all(plan);
    let mut text = String::from("\n#line 1 \"findings\"\n");
    for (name, value) in [
        ("ARENA", arena),
        ("ARENA_ALIGN", arena_align),
        ("OBJECTS", objects),
        ("VALUE", value),
        ("VALUE_ALIGN", value_align),
        ("RACES", sanitizers.races.into()),
        ("PTX", unit.dialect.intrinsics.ptx.is_some().into()),
        ("SITE_BITS", u64::from((sites + 1).ilog2() + 1)),
        ("RECORD_BITS", SITE_BITS.into()),
        ("RACE_WORD", RACE_WORD as u64),
        ("FINDING_WORD", FINDING_WORD as u64),
    ] {
        text += &format!("#define CK_{name} {value}\n");
    }
    text += include_str!("findings.cl");
    if arena > 0 || objects > 0 {
        // A generic pointer's number can differ from that of the pointer that it was made from.
        let generic = unit.dialect.generic_space;
        let through = if generic {
            "(const volatile void *)"
        } else {
            ""
        };
        text += &format!("#define ck_address(p) ((ulong)(size_t){through}(p))\n");
        text += include_str!("actions.cl");
    }
    text += if arena > 0 {
        include_str!("unset.cl")
    } else {
        ""
    };
    text += if objects > 0 {
        include_str!("shadow.cl")
    } else {
        ""
    };
    text
}

impl<'a> Printer<'a, '_> {
    pub(super) fn watch(&self) -> &'a Watch {
        &self.checks.watch
    }

    /// The site of a finding at `id`, or -1 for a work-item whose findings do not count.
    fn finding_site(&mut self, id: ExprId, kind: SiteKind) -> Code {
        let text = objects::spelling(self.unit, id);
        let site = self.site(id, kind, &text, IndexForm::Exact);
        let mut is_silent = Code::atom("ck->site");
        if self.is_in_flat_function() {
            is_silent = is_silent.binary(BinaryOp::Or, &Code::atom("ck_asleep"));
        }
        is_silent.choose(&Code::atom(1).prefix("-"), &site)
    }

    /// Notes a finding at `id` if `is_wrong`.
    fn find(&mut self, is_wrong: Code, id: ExprId, kind: SiteKind) -> Code {
        let (site, none) = (self.finding_site(id, kind), Code::atom(0));
        Code::call(
            "ck_find",
            &[Code::atom(WATCH), is_wrong, site, none.clone(), none],
        )
    }

    /// The site that stands for an object, not for a place in the code.
    fn object_site(&mut self, decl: DeclId, indexing: Indexing) -> usize {
        let (unit, sites) = (self.unit, &mut self.shared.sites);
        let entry = self.shared.object_sites.entry((decl, indexing));
        *entry.or_insert_with(|| {
            let (file, line) = unit.sources.line(unit[decl].span);
            sites.push(Site {
                kind: SiteKind::Object(indexing),
                object: unit.name(decl).to_owned(),
                file: file.to_owned(),
                line,
                index: IndexForm::Exact,
            });
            sites.len() - 1
        })
    }

    pub(super) fn assertion(&mut self, arguments: &[ExprId]) -> Code {
        match *arguments {
            [condition] if self.is_checked() => {
                // The site depends on whether evaluating the condition has faulted.
                let (holds, mut steps) = (self.expr(condition), Vec::new());
                let holds = self.keep_as("bool", &holds, &mut steps);
                (self.find(holds.prefix("!"), condition, SiteKind::Assertion)).after(steps)
            }
            _ => Code::atom(0).cast("void"),
        }
    }

    /// What an entry point does first, once its pointers are at the start of their views.
    pub(super) fn start_watch(&mut self, prologue: &mut Vec<String>) {
        let watch = self.watch();
        if !watch.is_on() {
            return;
        }
        prologue.push(format!("ck_watch {WATCH}[1] = {{0}};"));
        if watch.objects.is_empty() {
            return;
        }
        let mut orderings = watch.orderings.values();
        let sub_groups = match self.survey.sub_groups.size() {
            _ if !orderings.any(|it| matches!(it, Ordering::SubGroup(_))) => "0, true".to_owned(),
            Some(size) => format!("{size}, true"),
            None => "get_max_sub_group_size(), false".to_owned(),
        };
        prologue.push(format!(
            "ck_start({WATCH}, {sub_groups}); ulong ck_used = 0;"
        ));
        for (number, object) in watch.objects.iter().enumerate() {
            let ((start, size), shadow) = (self.extent(object), object.shadow);
            let site = self.object_site(object.decl, object.indexing);
            prologue.push(format!(
                "ck_used = ck_shade({WATCH}->objects + {number}, ck_shadow, ck_shadow_words, ck_used, \
                 {start}, {size}, {}, {}, {site});",
                shadow.granule, shadow.is_local
            ));
        }
    }

    /// An object's address and size.
    fn extent(&self, object: &Object) -> (String, String) {
        let (unit, decl) = (self.unit, object.decl);
        match (object.shadow.extent, unit[decl].ty.kind) {
            (Extent::Fixed(size), _) => (
                format!("ck_address(&{})", self.variable(decl)),
                size.to_string(),
            ),
            (_, TypeKind::Image(kind, _)) => {
                let name = self.variable(decl);
                let sizes = (image_extents(kind).0.iter())
                    .map(|it| format!("(ulong)get_image_{it}({name})"));
                ("0".to_owned(), Vec::from_iter(sizes).join(" * "))
            }
            _ => {
                let element = unit.layout(pointee(unit, unit[decl].ty));
                let stride = element.map_or(1, |it| it.size.max(1));
                (
                    format!("ck_address({})", self.incoming(decl)),
                    format!("{} * {stride}", self.length(decl)),
                )
            }
        }
    }

    /// What an entry point does last, before it reports a fault.
    pub(super) fn end_watch(&self) -> String {
        let (watch, mut text) = (self.watch(), String::new());
        if !watch.objects.is_empty() {
            text += &format!("ck_report_race({WATCH}, ck_record, ck_tag); ");
        }
        if watch.is_on() {
            text += &format!("ck_report_finding({WATCH}, ck, ck_record, ck_tag); ");
        }
        text
    }

    /// What a work-item notes once it has made the call `id`, if that puts accesses in order.
    pub(super) fn passing(&self, id: ExprId) -> Option<Code> {
        let if_awake = |awake: Code, asleep: Code| match self.is_in_flat_function() {
            true => Code::atom("ck_asleep").choose(&asleep, &awake),
            false => awake,
        };
        let (function, spaces) = match *self.watch().orderings.get(&id)? {
            Ordering::Group(spaces) => ("ck_pass_barrier", spaces),
            Ordering::SubGroup(spaces) => ("ck_pass_sub_group_barrier", spaces),
            Ordering::Copies => {
                let [started, finished] =
                    ["copies", "finished_copies"].map(|it| Code::atom(format!("{WATCH}->{it}")));
                return Some(finished.assign("=", &if_awake(started, finished.clone())));
            }
        };
        let spaces = if_awake(Code::atom(spaces), Code::atom(0));
        Some(Code::call(function, &[Code::atom(WATCH), spaces]))
    }

    /// The call `id`, and then that note.
    pub(super) fn ordered(&mut self, id: ExprId, mut call: Effect) -> Effect {
        let (ty, Some(note)) = (self.unit[id].ty, self.passing(id)) else {
            return call;
        };
        let mut steps = Vec::new();
        call.action = if ty.is_void() {
            steps.push(call.action);
            // All must have noted their shares of the copies before any goes on.
            if self.watch().orderings[&id] == Ordering::Copies {
                steps.push(Code::atom("barrier(CLK_GLOBAL_MEM_FENCE)"));
            }
            note.cast("void").after(steps)
        } else {
            let result = self.keep(ty, &call.action, &mut steps);
            steps.push(note);
            result.after(steps)
        };
        call
    }
}
