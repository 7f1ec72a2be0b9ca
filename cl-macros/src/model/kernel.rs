//! A `#[cl_kernel]` function.

use cl_syntax::names;
use proc_macro2::{Group, Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Generics, Ident, ReturnType, Signature, Token, Type, Visibility};

use super::options::Options;
use super::{Param, Text, types};
use crate::errors::Errors;

/// Who answers for the kernel's memory accesses.
#[derive(Clone, Copy)]
pub(crate) enum Safety {
    /// The bounds checks.
    Checked,
    /// The author, at this `unsafe(unchecked)`.
    Vouched(Span),
    /// Whoever launches it, because of this `unsafe fn`.
    Unsafe(Span),
}

pub(crate) struct Kernel {
    pub(crate) attrs: Vec<Attribute>,
    pub(crate) vis: Visibility,
    pub(crate) ident: Ident,
    /// For a generated kernel, whose name in C may be none in Rust.
    pub(crate) name_in_file: Option<String>,
    pub(crate) launcher: Ident,
    pub(crate) generics: Generics,
    pub(crate) params: Vec<Param>,
    /// `None` if the C is in a file.
    pub(crate) body: Option<Text>,
    pub(crate) safety: Safety,
    pub(crate) requires: Vec<syn::Expr>,
    pub(crate) group_size: Option<String>,
    pub(crate) uses: Vec<Type>,
}

/// A function whose body, if it has one, is left as tokens.
pub(super) struct Function {
    pub(super) attrs: Vec<Attribute>,
    vis: Visibility,
    sig: Signature,
    body: Option<Group>,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, vis, sig) = (
            input.call(Attribute::parse_outer)?,
            input.parse()?,
            input.parse()?,
        );
        let body = match input.parse::<Option<Token![;]>>()? {
            Some(_) => None,
            None => {
                let content;
                let brace = syn::braced!(content in input);
                let mut group = Group::new(
                    proc_macro2::Delimiter::Brace,
                    content.parse::<TokenStream>()?,
                );
                group.set_span(brace.span.join());
                Some(group)
            }
        };
        Ok(Self {
            attrs,
            vis,
            sig,
            body,
        })
    }
}

/// What a kernel takes over from the program around it.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    pub(super) has_files: bool,
    pub(super) unchecked: Option<Span>,
}

impl Kernel {
    /// Takes the options that are about a kernel out of `options`.
    pub(super) fn new(
        function: Function,
        options: &mut Options,
        around: Surroundings,
        errors: &mut Errors,
    ) -> Self {
        let Function {
            attrs,
            vis,
            sig,
            body: block,
        } = function;
        validate_signature(&sig, errors);
        let mut params: Vec<Param> = sig
            .inputs
            .iter()
            .enumerate()
            .filter_map(|(i, arg)| Param::parse(arg, i, errors))
            .collect();
        validate_names(&sig, &mut params, errors);

        let mut body = block
            .as_ref()
            .and_then(|block| errors.keep(Text::from_body(block)));
        if let Some(body) = &mut body {
            let names: Vec<String> = params.iter().map(Param::name).collect();
            for (param, c_name) in params.iter_mut().zip(body.escape(&names)) {
                param.c_name = c_name;
            }
        }
        if block.is_none() && !around.has_files {
            errors.on(
                &sig.ident,
                "this kernel has no C: give it a body, `{ cl! { … } }`, or name a `file = \"…\"`",
            );
        }
        if let (None, Some((span, _))) = (&block, &options.group_size) {
            errors.at(
                *span,
                "the C of this kernel is in a file: put the attribute on it there",
            );
        }

        let safety = match (&sig.safety, options.unchecked) {
            (syn::Safety::Unsafe(keyword), own) => {
                if let Some(span) = own {
                    errors.at(span, "an `unsafe fn` is unchecked already: keep it for an unsafe `launch`, or this for a safe one");
                }
                Safety::Unsafe(keyword.span)
            }
            (_, own) => own
                .or(around.unchecked)
                .map_or(Safety::Checked, Safety::Vouched),
        };
        options
            .uses
            .retain(|ty| errors.keep(validate_used(ty)).is_some());
        let mut generics = sig.generics;
        generics.params = generics
            .params
            .into_iter()
            .filter(|p| !matches!(p, syn::GenericParam::Lifetime(_)))
            .collect();
        Self {
            launcher: options
                .name
                .take()
                .unwrap_or_else(|| launcher_name(&sig.ident)),
            requires: std::mem::take(&mut options.requires),
            group_size: options.group_size.take().map(|(_, sizes)| sizes),
            uses: std::mem::take(&mut options.uses),
            ident: sig.ident,
            name_in_file: None,
            attrs,
            vis,
            generics,
            params,
            body,
            safety,
        }
    }

    pub(crate) fn name(&self) -> String {
        self.name_in_file
            .clone()
            .unwrap_or_else(|| self.ident.unraw().to_string())
    }

    pub(crate) fn c_name(&self) -> String {
        if self.body.is_some() {
            cl_syntax::prototype::symbol(&self.name())
        } else {
            self.name()
        }
    }

    /// The type parameters that stand for data, and not for an image's pixels.
    pub(crate) fn data_generics(&self) -> impl Iterator<Item = &Ident> {
        let pixels = || {
            self.params
                .iter()
                .filter_map(|param| param.data.as_ref())
                .filter(|(passing, _)| !passing.has_data())
        };
        let is_pixel = move |name: &Ident| {
            pixels().any(|(_, ty)| types::last_segment(ty).is_some_and(|last| last.ident == *name))
        };
        self.generics
            .type_params()
            .map(|param| &param.ident)
            .filter(move |name| !is_pixel(name))
    }

    pub(crate) fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// The types that the kernel's C can name, beyond C's own. A file declares those of its signatures itself.
    pub(crate) fn named_types(&self) -> Vec<(Ident, Type)> {
        let generics = self
            .data_generics()
            .map(|name| (name.unraw(), syn::parse_quote!(#name)));
        let params = self
            .params
            .iter()
            .filter(|_| self.body.is_some())
            .filter_map(|param| param.data.as_ref());
        let params = params
            .filter(|(passing, _)| passing.has_data())
            .map(|(_, ty)| ty);
        let others = self
            .uses
            .iter()
            .chain(params)
            .filter_map(types::named)
            .map(|(name, ty)| (name, ty.clone()));
        let mut named: Vec<(Ident, Type)> = Vec::new();
        for (name, ty) in generics.chain(others) {
            if named.iter().all(|(known, _)| *known != name) {
                named.push((name, ty));
            }
        }
        named
    }
}

/// `box_blur` gives `BoxBlur`.
pub(crate) fn launcher_name(kernel: &Ident) -> Ident {
    let name = kernel.unraw().to_string();
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect::<String>()
    };
    let camel: String = name.split('_').map(capitalise).collect();
    let usable = camel.starts_with(char::is_alphabetic) && camel != "Self";
    Ident::new(
        &if usable {
            camel
        } else {
            format!("Kernel{camel}")
        },
        kernel.span(),
    )
}

pub(super) fn validate_used(ty: &Type) -> syn::Result<()> {
    types::validate(ty)?;
    match types::named(ty) {
        Some(_) => Ok(()),
        None => Err(syn::Error::new_spanned(
            ty,
            "`uses` takes the name of a struct or of an alias: the C knows other types already",
        )),
    }
}

fn validate_signature(sig: &Signature, errors: &mut Errors) {
    if let Some(keyword) = &sig.constness {
        errors.on(
            keyword,
            "a kernel runs on a device, never at compile time: remove `const`",
        );
    }
    if let Some(keyword) = &sig.asyncness {
        errors.on(keyword, "`launch` returns at once already: remove `async`");
    }
    if let Some(abi) = &sig.abi {
        errors.on(abi, "a kernel has no Rust ABI: remove `extern`");
    }
    if let Some(dots) = &sig.variadic {
        errors.on(
            dots,
            "a kernel has a fixed number of parameters: pass the rest as `&[T]`",
        );
    }
    if let ReturnType::Type(_, ty) = &sig.output
        && !matches!(types::bare(ty), Type::Tuple(unit) if unit.elems.is_empty())
    {
        errors.on(
            ty,
            "a kernel returns nothing: write the result to a `&mut [T]` parameter",
        );
    }
    if let Some(lifetime) = sig.generics.lifetimes().next() {
        errors.on(
            lifetime,
            "a kernel's buffers are borrowed only for the launch: remove the lifetime",
        );
    }
}

fn validate_names(sig: &Signature, params: &mut [Param], errors: &mut Errors) {
    let generics = || {
        sig.generics
            .type_params()
            .map(|p| &p.ident)
            .chain(sig.generics.const_params().map(|p| &p.ident))
    };
    for ident in std::iter::once(&sig.ident)
        .chain(generics())
        .chain(params.iter().map(|p| &p.ident))
    {
        if !names::is_identifier(&ident.unraw().to_string()) {
            errors.on(
                ident,
                "this name is used in the C too: keep to ASCII letters, digits and underscores",
            );
        }
    }
    for index in 1..params.len() {
        if params[..index]
            .iter()
            .any(|earlier| earlier.name() == params[index].name())
        {
            errors.on(
                &params[index].ident,
                "another parameter has this name: rename one",
            );
            params[index].ident = quote::format_ident!("unnamed_{index}");
        }
    }
}
