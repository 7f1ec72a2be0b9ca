//! The code that `#[cl_kernel]` and `#[cl_program]` generate.

mod declaration;
mod launcher;
mod requires;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{AttrStyle, Attribute, ItemMod};

use crate::check::{self, Findings};
use crate::errors::Errors;
use crate::generate;
use crate::model::{Kernel, Program};

pub(crate) fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(mut program) = Program::of_kernel(options, function.clone(), &mut errors) else {
        return quote!(#errors #function);
    };
    let findings = check(&mut program, false, &mut errors);
    let declaration = errors
        .is_empty()
        .then(|| declaration::program(&program, &findings, false));
    let launchers = program
        .kernels()
        .map(|kernel| launcher::launcher(&program, kernel, declaration.as_ref()));
    let (imports, rebuild) = (
        use_imports(&program),
        declaration::rebuild_on_change(&program, &findings, &errors),
    );
    quote!(#errors #(#launchers)* #imports #rebuild)
}

pub(crate) fn program(options: TokenStream, module: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Ok(mut module) = syn::parse2::<ItemMod>(module.clone()) else {
        errors.at(
            Span::call_site(),
            "`#[cl_program]` goes on a module; a function takes `#[cl_kernel]`",
        );
        return quote!(#errors #module);
    };
    let Some((_, mut items)) = module.content.take() else {
        errors.on(
            &module.ident,
            "a program is written in place: give the module a body, `{ … }`",
        );
        return errors.into_token_stream();
    };
    let mut program = Program::of_module(options, &module, &mut items, &mut errors);
    let findings = check(&mut program, true, &mut errors);
    let is_generated = !program.files.is_empty() && program.verbatim.is_none();
    let types =
        is_generated.then(|| generate::from_files(&mut program, &items, &findings, &mut errors));
    let notes = Some(&program.notes)
        .filter(|notes| !notes.is_empty())
        .map(|notes| quote!(#[doc = #notes]));
    let rebuild = declaration::rebuild_on_change(&program, &findings, &errors);

    let krate = &program.krate;
    let reference = errors.is_empty().then(|| quote!(*__CL_PROGRAM));
    let constant = errors.is_empty().then(|| {
        let declaration = declaration::program(&program, &findings, true);
        quote!(#[allow(dead_code, deprecated)] const __CL_PROGRAM: &#krate::__private::ProgramDecl = &#declaration;)
    });
    let launchers = program
        .kernels()
        .map(|kernel| launcher::launcher(&program, kernel, reference.as_ref()));
    let imports = use_imports(&program);
    let ItemMod {
        attrs,
        vis,
        ident,
        mod_token,
        ..
    } = &module;
    let (outer, inner): (Vec<_>, Vec<_>) = attrs
        .iter()
        .partition(|attr| matches!(attr.style, AttrStyle::Outer));
    quote! {
        #errors
        #(#outer)*
        #notes
        #vis #mod_token #ident {
            #(#inner)*
            #(#items)*
            #types
            #rebuild
            #constant
            #(#launchers)*
            #imports
        }
    }
}

/// Runs the front end, unless the Rust is wrong already.
fn check(program: &mut Program, is_module: bool, errors: &mut Errors) -> Findings {
    if !errors.is_empty() {
        return Findings::default();
    }
    let findings = check::check(program, is_module, errors);
    let named = program
        .kernels()
        .filter(|kernel| kernel.body.is_some() && !kernel.is_generic())
        .flat_map(Kernel::named_types);
    let shared = named
        .map(|(name, ty)| (name.to_string(), ty))
        .filter(|(name, _)| findings.file_types.contains(name));
    program.file_types = shared.collect();
    findings
}

/// `cl!`, and `#[cl_kernel]` within a program, are consumed as tokens. Using them once keeps their
/// imports from being reported as unused, and the outer `use` serves a scope that has none.
fn use_imports(program: &Program) -> TokenStream {
    let krate = &program.krate;
    quote! {
        #[allow(unused_imports)]
        const _: () = {
            use #krate::__private::consumed::*;
            {
                use self::*;
                {
                    use cl_kernel as _;
                    cl!(@imported);
                }
            }
        };
    }
}

fn is_any_of(attr: &Attribute, names: &[&str]) -> bool {
    names.iter().any(|name| attr.path().is_ident(name))
}

/// The `#[cfg]`s, which everything generated for an item has to share.
fn conditions(attrs: &[Attribute]) -> TokenStream {
    attrs
        .iter()
        .filter(|attr| is_any_of(attr, &["cfg"]))
        .map(ToTokens::to_token_stream)
        .collect()
}
