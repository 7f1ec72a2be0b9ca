//! The constants that describe a program and its kernels to the runtime.

use cl_syntax::prototype::Passing;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, Path, Type};

use super::conditions;
use crate::model::{File, Item, Kernel, Program, Text, types};

/// A `ProgramDecl`. It lists the kernels of a module, but for the generic ones: those are added to it for each instance.
pub(super) fn program(program: &Program, is_module: bool) -> TokenStream {
    let krate = &program.krate;
    let items = program.items.iter().filter_map(|item| match item {
        Item::Helper {
            attrs,
            text: helper,
        } => {
            let (conditions, helper) = (conditions(attrs), text(krate, helper));
            Some(quote!(#conditions #krate::__private::Item::Helper(#helper)))
        }
        Item::Kernel(kernel) if is_module && !kernel.is_generic() => {
            let (conditions, launcher) = (conditions(&kernel.attrs), &kernel.launcher);
            Some(quote!(#conditions #krate::__private::Item::Kernel(#launcher::__KERNEL)))
        }
        Item::Kernel(_) => None,
    });
    let files = program.files.iter().map(|source| file(krate, source));
    let types = program
        .uses
        .iter()
        .filter_map(types::named)
        .map(|(name, ty)| type_name(krate, &name, ty));
    let defines = program.defines.iter().map(|define| {
        let (name, value) = (define.name.to_string(), &define.value);
        quote!((#name, #value))
    });
    let (name, flags) = (program.ident.to_string(), &program.flags);
    quote! {
        #krate::__private::ProgramDecl {
            name: #name,
            files: &[#(#files),*],
            items: &[#(#items),*],
            types: &[#(#types),*],
            defines: &[#(#defines),*],
            flags: #flags,
        }
    }
}

/// A `KernelDecl`.
pub(super) fn kernel(krate: &Path, kernel: &Kernel) -> TokenStream {
    let params = kernel.params.iter().filter_map(|param| {
        let (passing, ty) = param.data.as_ref()?;
        let (name, c_name, ty) = (param.name(), &param.c_name, c_type(krate, ty));
        let passing = match passing {
            Passing::Value => quote!(Value),
            Passing::Slice => quote!(Slice),
            Passing::SliceMut => quote!(SliceMut),
            Passing::Constant => quote!(Constant),
            Passing::Local => quote!(Local),
        };
        Some(quote! {
            #krate::__private::ParamDecl { name: #name, c_name: #c_name, passing: #krate::__private::Passing::#passing, ty: #ty }
        })
    });
    let types = kernel
        .named_types()
        .into_iter()
        .map(|(name, ty)| type_name(krate, &name, &ty));
    let constants = kernel.generics.const_params().map(|param| {
        let (ident, name) = (&param.ident, param.ident.unraw().to_string());
        quote!((#name, #ident as ::core::primitive::i128))
    });
    let body = option(kernel.body.as_ref().map(|body| text(krate, body)));
    let group_size = option(kernel.group_size.as_ref().map(|sizes| quote!(#sizes)));
    let name = kernel.name();
    quote! {
        #krate::__private::KernelDecl {
            name: #name,
            params: &[#(#params),*],
            body: #body,
            group_size: #group_size,
            types: &[#(#types),*],
            constants: &[#(#constants),*],
        }
    }
}

fn c_type(krate: &Path, ty: &Type) -> TokenStream {
    quote_spanned!(ty.span()=> <#ty as #krate::ClType>::C_TYPE)
}

fn type_name(krate: &Path, name: &Ident, ty: &Type) -> TokenStream {
    let (name, ty) = (name.to_string(), c_type(krate, ty));
    quote!(#krate::__private::TypeName { name: #name, ty: #ty })
}

fn text(
    krate: &Path,
    Text {
        text, file, line, ..
    }: &Text,
) -> TokenStream {
    quote!(#krate::__private::Text { file: #file, line: #line, text: #text })
}

/// `include_bytes!` also makes Cargo rebuild when the file changes.
fn file(krate: &Path, File { name, path }: &File) -> TokenStream {
    let path = path.to_string_lossy();
    quote!(#krate::__private::File { name: #name, contents: ::core::include_bytes!(#path) })
}

fn option(value: Option<TokenStream>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
