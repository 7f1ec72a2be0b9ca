//! The text that the front end gets, and where each part of it comes from.

use cl_syntax::{Define, Input, Source, prototype};
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Lit, Type};

use crate::model::{Item, Kernel, Program, Text, types};

pub(super) struct Unit<'a> {
    pub(super) input: Input,
    /// One for each of the input's sources.
    pub(super) origins: Vec<Origin<'a>>,
    pub(super) kernels: Vec<&'a Kernel>,
    /// Where to report what has no place of its own.
    pub(super) span: Span,
}

pub(super) enum Origin<'a> {
    /// A file, or C that was written for the user, with the Rust that it stands for.
    Elsewhere(Span),
    /// The user's inline C, which starts at byte `start`.
    Inline {
        text: &'a Text,
        start: usize,
        kernel: Option<&'a Kernel>,
    },
}

impl<'a> Unit<'a> {
    pub(super) fn of_files(program: &'a Program) -> Self {
        let mut input = Input::default();
        input.defines = program
            .defines
            .iter()
            .map(|define| Define::new(define.name.to_string(), &define.value))
            .collect();
        input.standard = program.flags.iter().find_map(|flags| {
            flags
                .value()
                .split_whitespace()
                .find_map(prototype::standard)
        });
        let mut unit = Self {
            input,
            origins: Vec::new(),
            kernels: Vec::new(),
            span: program.ident.span(),
        };
        program
            .uses
            .iter()
            .filter_map(types::named)
            .for_each(|(name, _)| unit.add_opaque(&name.to_string(), true));
        unit.add_generated(prototype::PRELUDE, unit.span);
        for file in &program.files {
            unit.add(file.source.clone(), Origin::Elsewhere(file.span));
        }
        unit
    }

    /// The program without its generic kernels, but for `generic`.
    pub(super) fn new(
        program: &'a Program,
        generic: Option<&'a Kernel>,
        file_types: &[String],
    ) -> Self {
        let mut unit = Self::of_files(program);
        // Leaving out a helper would make errors of its uses, so it is all the inline C or none.
        let is_legible = program.items.iter().all(Item::is_legible);
        let shared = program
            .items
            .iter()
            .filter(|item| !matches!(item, Item::Kernel(kernel) if kernel.is_generic()));
        for item in shared {
            match item {
                Item::Helper { text, .. } if is_legible => unit.add_inline(text, "", None),
                Item::Helper { .. } => {}
                Item::Kernel(kernel) => unit.add_kernel(kernel, is_legible, file_types),
            }
        }
        if let Some(kernel) = generic {
            unit.add_kernel(kernel, is_legible, file_types);
        }
        unit
    }

    fn add_kernel(&mut self, kernel: &'a Kernel, is_legible: bool, file_types: &[String]) {
        // Two of one name are alternatives under `#[cfg]`.
        if self
            .kernels
            .iter()
            .any(|other| other.name() == kernel.name())
        {
            return;
        }
        self.kernels.push(kernel);
        self.input.opaque.constants.extend(
            kernel
                .generics
                .const_params()
                .map(|param| param.ident.unraw().to_string()),
        );
        for (name, _) in kernel
            .named_types()
            .iter()
            .filter(|(name, _)| file_types.iter().all(|known| name != known))
        {
            self.add_opaque(&name.to_string(), !is_scalar_generic(kernel, name));
        }
        let Some(body) = kernel.body.as_ref().filter(|_| is_legible) else {
            return;
        };
        let params = kernel.params.iter().filter_map(|param| {
            let (passing, ty) = param.data.as_ref()?;
            let ty = if passing.has_data() {
                self.type_name(ty)
            } else {
                String::new()
            };
            Some(passing.declare(&ty, &param.c_name))
        });
        let params: Vec<String> = params.collect();
        let head = prototype::head(&kernel.c_name(), &params, kernel.group_size.as_deref());
        self.add_generated(&(head + " {"), kernel.ident.span());
        self.add_inline(body, "\n}", Some(kernel));
    }

    /// One word for `ty`.
    fn type_name(&mut self, ty: &Type) -> String {
        let unnamed = format!(
            "rs_type{}_{}",
            self.origins.len(),
            self.input.opaque.types.len()
        );
        if let Type::Array(array) = types::bare(ty) {
            if let Expr::Lit(syn::ExprLit {
                lit: Lit::Int(len), ..
            }) = &array.len
                && len.base10_parse::<u32>().is_ok_and(|len| len > 0)
            {
                let (element, name) = (
                    self.type_name(&array.elem),
                    format!("rs_array{}", self.origins.len()),
                );
                self.add_generated(
                    &format!("typedef {element} {name}[{}];", len.base10_digits()),
                    len.span(),
                );
                return name;
            }
        } else if let Some(name) =
            types::builtin(ty).or_else(|| Some(types::named(ty)?.0.to_string()))
        {
            return name;
        }
        self.add_opaque(&unnamed, true);
        unnamed
    }

    fn add_opaque(&mut self, name: &str, may_be_struct: bool) {
        let opaque = &mut self.input.opaque;
        opaque.structs |= may_be_struct;
        if opaque.types.iter().all(|known| known != name) {
            opaque.types.push(name.to_owned());
        }
    }

    fn add_inline(&mut self, text: &'a Text, end: &str, kernel: Option<&'a Kernel>) {
        let directive = prototype::line_directive(&text.file, text.line);
        let source = Source::new(prototype::INLINE, format!("{directive}{}{end}", text.text));
        self.add(
            source,
            Origin::Inline {
                text,
                start: directive.len(),
                kernel,
            },
        );
    }

    fn add_generated(&mut self, text: &str, span: Span) {
        self.add(
            Source::new(prototype::INLINE, text),
            Origin::Elsewhere(span),
        );
    }

    fn add(&mut self, source: Source, origin: Origin<'a>) {
        self.input.sources.push(source);
        self.origins.push(origin);
    }
}

fn is_scalar_generic(kernel: &Kernel, name: &Ident) -> bool {
    let is_scalar = |bound: &syn::TypeParamBound| matches!(bound, syn::TypeParamBound::Trait(bound) if bound.path.segments.last().is_some_and(|last| last.ident == "Scalar"));
    kernel
        .generics
        .type_params()
        .any(|param| param.ident == *name && param.bounds.iter().any(is_scalar))
}
