//! The code that `#[cl_kernel]` and `#[cl_program]` generate.

mod declaration;
mod launcher;
mod requires;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{AttrStyle, Attribute, ItemMod};

use crate::errors::Errors;
use crate::model::Program;

pub(crate) fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(program) = Program::of_kernel(options, function.clone(), &mut errors) else {
        return quote!(#errors #function);
    };
    let declaration = errors
        .is_empty()
        .then(|| declaration::program(&program, false));
    let launchers = program
        .kernels()
        .map(|kernel| launcher::launcher(&program, kernel, declaration.as_ref()));
    let imports = use_imports(&program);
    quote!(#errors #(#launchers)* #imports)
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
    let program = Program::of_module(options, &module, &mut items, &mut errors);

    let krate = &program.krate;
    let reference = errors.is_empty().then(|| quote!(*__CL_PROGRAM));
    let constant = errors.is_empty().then(|| {
        let declaration = declaration::program(&program, true);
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
        #vis #mod_token #ident {
            #(#inner)*
            #(#items)*
            #constant
            #(#launchers)*
            #imports
        }
    }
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
