//! A program: a `#[cl_program]` module, or a lone kernel with what its attribute puts around it.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Attribute, Ident, ItemMod, LitStr, Meta, Path, Type};

use super::kernel::{Function, Surroundings, validate_used};
use super::options::{Define, Options, Place};
use super::{File, Kernel, Safety, Text, file};
use crate::errors::Errors;

pub(crate) struct Program {
    pub(crate) ident: Ident,
    /// The path of `cl_runtime`.
    pub(crate) krate: Path,
    pub(crate) files: Vec<File>,
    pub(crate) defines: Vec<Define>,
    pub(crate) flags: Vec<LitStr>,
    include_folders: Vec<String>,
    /// From `types(C = Rust)`.
    pub(crate) mapped: Vec<(Ident, Type)>,
    /// The types that the files declare and that inline C may use, as the files spell them.
    pub(crate) file_types: Vec<(String, Type)>,
    /// The keyword of `unsafe(unchecked)`.
    pub(crate) unchecked: Option<Span>,
    pub(crate) verbatim: Option<Span>,
    /// For the module's docs.
    pub(crate) notes: String,
    pub(crate) uses: Vec<Type>,
    pub(crate) items: Vec<Item>,
}

pub(crate) enum Item {
    Helper { attrs: Vec<Attribute>, text: Text },
    Kernel(Box<Kernel>),
}

impl Program {
    pub(crate) fn of_kernel(
        options: TokenStream,
        function: TokenStream,
        errors: &mut Errors,
    ) -> Option<Self> {
        let Ok(function) = syn::parse2::<Function>(function) else {
            errors.at(
                Span::call_site(),
                "`#[cl_kernel]` goes on a function; a module takes `#[cl_program]`",
            );
            return None;
        };
        let mut options = Options::parse(options, Place::LoneKernel, errors);
        // A `file` that did not parse must not be reported as missing too.
        let around = Surroundings {
            has_files: !options.files.is_empty() || !errors.is_empty(),
            unchecked: None,
        };
        let kernel = Kernel::new(function, &mut options, around, errors);
        let mut program = Self::new(&kernel.ident, options, errors);
        program.items.push(Item::Kernel(Box::new(kernel)));
        program.validate(false, errors);
        Some(program)
    }

    /// Takes the kernels and the helpers out of `items`, and leaves the ordinary Rust.
    pub(crate) fn of_module(
        options: TokenStream,
        module: &ItemMod,
        items: &mut Vec<syn::Item>,
        errors: &mut Errors,
    ) -> Self {
        let options = Options::parse(options, Place::Program, errors);
        let around = Surroundings {
            has_files: !options.files.is_empty() || !errors.is_empty(),
            unchecked: options.unchecked,
        };
        let mut program = Self::new(&module.ident, options, errors);
        items.retain(|item| match parse_item(item, around, errors) {
            Some(item) => {
                program.items.push(item);
                false
            }
            None => true,
        });
        if program.kernels().next().is_none() && !around.has_files {
            errors.on(&module.ident, "this program has no kernels: add a `#[cl_kernel]` function, or name a `file = \"…\"`");
        }
        program.validate(true, errors);
        program
    }

    fn new(ident: &Ident, mut options: Options, errors: &mut Errors) -> Self {
        options
            .uses
            .retain(|ty| errors.keep(validate_used(ty)).is_some());
        Self {
            ident: ident.unraw(),
            krate: options
                .krate
                .unwrap_or_else(|| syn::parse_quote!(::cl_runtime)),
            files: options
                .files
                .iter()
                .filter_map(|name| errors.keep(File::read(name)))
                .collect(),
            defines: options.defines,
            flags: options.flags,
            include_folders: options
                .includes
                .iter()
                .filter_map(|path| errors.keep(file::include_folder(path)))
                .collect(),
            mapped: options.mapped,
            file_types: Vec::new(),
            unchecked: options.unchecked,
            verbatim: options.verbatim,
            notes: String::new(),
            uses: options.uses,
            items: Vec::new(),
        }
    }

    pub(crate) fn kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.items.iter().filter_map(|item| match item {
            Item::Kernel(kernel) => Some(&**kernel),
            Item::Helper { .. } => None,
        })
    }

    pub(crate) fn resolver(&self) -> cl_syntax::FileIncludes {
        file::resolver(&self.include_folders)
    }

    fn validate(&self, is_module: bool, errors: &mut Errors) {
        if !errors.is_empty() {
            return;
        }
        if let Some(span) = self.verbatim {
            if self
                .kernels()
                .any(|kernel| matches!(kernel.safety, Safety::Checked))
            {
                errors.at(span, "`verbatim` C cannot be bounds-checked: add `unsafe(unchecked)`, or declare an `unsafe fn`");
            } else if self.kernels().next().is_none() {
                errors.at(span, "`verbatim` files are not read, so no launchers are generated: declare the kernels in the module");
            }
        }
        if let Some((name, _)) = self
            .mapped
            .first()
            .filter(|_| !is_module || self.files.is_empty())
        {
            errors.on(name, "`types` is for the launchers that `#[cl_program]` generates from a file: write the type in the signature");
        }
    }
}

impl Item {
    /// Whether its C is known for sure: it is not a helper under `#[cfg]`, and has its line breaks.
    pub(crate) fn is_legible(&self) -> bool {
        match self {
            Self::Helper { attrs, text } => {
                text.has_layout && attrs.iter().all(|attr| !attr.path().is_ident("cfg"))
            }
            Self::Kernel(kernel) => kernel.body.as_ref().is_none_or(|body| body.has_layout),
        }
    }
}

fn parse_item(item: &syn::Item, around: Surroundings, errors: &mut Errors) -> Option<Item> {
    match item {
        syn::Item::Macro(item) if is_named(&item.mac.path, "cl") => {
            let mut text = Text::from_macro(&item.mac);
            text.escape(&[]);
            Some(Item::Helper {
                attrs: item.attrs.clone(),
                text,
            })
        }
        // A function with no body is no valid item, so syn leaves it as tokens.
        syn::Item::Fn(_) | syn::Item::Verbatim(_) => {
            let mut function: Function = syn::parse2(item.to_token_stream()).ok()?;
            let position = function
                .attrs
                .iter()
                .position(|attr| is_named(attr.path(), "cl_kernel"))?;
            let tokens = match function.attrs.remove(position).meta {
                Meta::Path(_) => TokenStream::new(),
                Meta::List(list) => list.tokens,
                Meta::NameValue(other) => {
                    errors.on(
                        other,
                        "options go in parentheses, as in `#[cl_kernel(name = Launcher)]`",
                    );
                    TokenStream::new()
                }
            };
            let mut options = Options::parse(tokens, Place::KernelInProgram, errors);
            Some(Item::Kernel(Box::new(Kernel::new(
                function,
                &mut options,
                around,
                errors,
            ))))
        }
        _ => None,
    }
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.segments
        .last()
        .is_some_and(|segment| segment.ident == name)
}
