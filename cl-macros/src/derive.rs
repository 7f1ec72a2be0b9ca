//! `#[derive(ClType)]`.

use cl_syntax::names;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Ident, Member, Path};

use crate::errors::Errors;
use crate::model::types;

pub(crate) fn cl_type(item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(item) = errors.keep(syn::parse2::<DeriveInput>(item)) else {
        return quote!(#errors);
    };
    let krate = errors
        .keep(runtime_path(&item))
        .unwrap_or_else(|| syn::parse_quote!(::cl_runtime));
    let fields = validate(&item, &mut errors).filter(|_| errors.is_empty());
    let impls = match fields {
        Some(fields) => impls(
            &krate,
            &item.ident,
            &names::member(&item.ident.unraw().to_string()),
            fields,
        ),
        None => stub(&krate, &item),
    };
    quote!(#errors #impls)
}

/// `ClType`, `Pod` and `Zeroable` for a `#[repr(C)]` struct that C knows as `c_name`.
pub(crate) fn impls(krate: &Path, ident: &Ident, c_name: &str, fields: &Fields) -> TokenStream {
    let name = ident.unraw().to_string();
    let members: Vec<Member> = fields.members().collect();
    let extents = members.iter().zip(fields).map(|(member, field)| {
        let (label, ty) = (label(member), &field.ty);
        quote!((#label, ::core::mem::offset_of!(#ident, #member), ::core::mem::size_of::<#ty>()))
    });
    let described = members.iter().zip(fields).map(|(member, field)| {
        let (name, ty) = (c_name_of(member), &field.ty);
        let ty = quote_spanned!(ty.span()=> <#ty as #krate::ClType>::C_TYPE);
        quote!(#krate::__private::Field { name: #name, offset: ::core::mem::offset_of!(#ident, #member), ty: #ty })
    });
    // bytemuck's own derive does not work through a re-export.
    quote! {
        #[allow(deprecated)]
        const _: () = {
            let padding = #krate::__private::Padding::of(#name, ::core::mem::size_of::<#ident>(), &[#(#extents),*]);
            if let ::core::option::Option::Some(cure) = padding.cure() {
                ::core::panic!("{}", cure);
            }

            // SAFETY: every field is a `ClType`, or `C_TYPE` would not compile, and there is no padding.
            unsafe impl #krate::bytemuck::Zeroable for #ident {}
            unsafe impl #krate::bytemuck::Pod for #ident {}
            // The bound leaves `Pod` alone to report a missing `Copy`.
            unsafe impl #krate::ClType for #ident where for<'any> Self: ::core::marker::Copy {
                const C_TYPE: &'static #krate::__private::CType = &#krate::__private::CType::of::<Self>(
                    #krate::__private::Shape::Struct { name: #c_name, fields: &[#(#described),*] },
                );
            }
        };
    }
}

/// Keeps the kernels that use the type from adding errors of their own. The crate does not compile.
fn stub(krate: &Path, item: &DeriveInput) -> TokenStream {
    let ident = &item.ident;
    let mut generics = item.generics.clone();
    let bound =
        quote!(::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync + 'static);
    generics
        .make_where_clause()
        .predicates
        .push(syn::parse_quote!(for<'any> Self: #bound));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        unsafe impl #impl_generics #krate::bytemuck::Zeroable for #ident #type_generics #where_clause {}
        unsafe impl #impl_generics #krate::bytemuck::Pod for #ident #type_generics #where_clause {}
        unsafe impl #impl_generics #krate::ClType for #ident #type_generics #where_clause {
            const C_TYPE: &'static #krate::__private::CType = <::core::primitive::u8 as #krate::ClType>::C_TYPE;
        }
    }
}

fn label(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

fn c_name_of(member: &Member) -> String {
    match member {
        Member::Named(_) => names::member(&label(member)),
        Member::Unnamed(index) => format!("_{}", index.index),
    }
}

/// From `#[cl_type(crate = path)]`.
fn runtime_path(item: &DeriveInput) -> syn::Result<Path> {
    let mut path = syn::parse_quote!(::cl_runtime);
    for attr in item
        .attrs
        .iter()
        .filter(|attr| attr.path().is_ident("cl_type"))
    {
        attr.parse_nested_meta(|option| {
            if !option.path.is_ident("crate") {
                return Err(option.error("the only option is `crate = path::to::cl_runtime`"));
            }
            path = option.value()?.parse()?;
            Ok(())
        })?;
    }
    Ok(path)
}

fn validate<'a>(item: &'a DeriveInput, errors: &mut Errors) -> Option<&'a Fields> {
    let fields = match &item.data {
        Data::Struct(data) => &data.fields,
        Data::Enum(data) => {
            errors.on(data.enum_token, "a device may write any bits, and not all are a variant: use an integer, with constants");
            return None;
        }
        Data::Union(data) => {
            errors.on(data.union_token, "a union's smaller fields leave bytes undefined: store an array, and cast it with bytemuck");
            return None;
        }
    };
    if !item.generics.params.is_empty() {
        errors.on(
            &item.generics,
            "C has no generic structs: declare one struct for each type",
        );
    }
    if fields.is_empty() {
        errors.on(&item.ident, "C has no empty structs: add a field");
    } else if !has_c_layout(item) {
        errors.on(
            &item.ident,
            "Rust may reorder these fields: add `#[repr(C)]`",
        );
    }
    for field in fields {
        errors.keep(types::validate(&field.ty));
    }
    for ident in fields
        .iter()
        .filter_map(|field| field.ident.as_ref())
        .chain([&item.ident])
    {
        if !names::is_identifier(&ident.unraw().to_string()) {
            errors.on(
                ident,
                "this name is used in the C too: keep to ASCII letters, digits and underscores",
            );
        }
    }
    Some(fields)
}

fn has_c_layout(item: &DeriveInput) -> bool {
    let lists = item
        .attrs
        .iter()
        .filter(|attr| attr.path().is_ident("repr"))
        .filter_map(|attr| attr.meta.require_list().ok());
    let mut words = lists.flat_map(|list| list.tokens.clone());
    words.any(|word| matches!(word.to_string().as_str(), "C" | "transparent"))
}
