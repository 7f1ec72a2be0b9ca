//! Rust types for the C types of a file's kernels.

use std::collections::HashMap;

use cl_syntax::Scalar;
use cl_syntax::program::{self, Record, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Path, parse_quote};

use super::names::{Names, ident};
use super::{docs, records};
use crate::errors::Errors;
use crate::model::{Program, types};

/// Defines each type the first time that it is needed.
pub(super) struct Types<'a> {
    pub(super) krate: &'a Path,
    pub(super) summary: &'a program::Program,
    /// From `types(C = Rust)`.
    mapped: &'a [(Ident, syn::Type)],
    records: HashMap<usize, Option<syn::Type>>,
    enums: HashMap<usize, syn::Type>,
    definitions: TokenStream,
    /// How the C spells each record that has a name.
    declared: Vec<(String, syn::Type)>,
}

impl<'a> Types<'a> {
    pub(super) fn new(program: &'a Program, summary: &'a program::Program) -> Self {
        Self {
            krate: &program.krate,
            summary,
            mapped: &program.mapped,
            records: HashMap::new(),
            enums: HashMap::new(),
            definitions: TokenStream::new(),
            declared: Vec::new(),
        }
    }

    /// `None` if a host cannot supply the type. `hint` names it if the C does not.
    pub(super) fn of(&mut self, ty: &Type, hint: &str, names: &mut Names) -> Option<syn::Type> {
        match ty {
            Type::Void => Some(self.number(Scalar::Uchar, 1)),
            Type::Scalar(scalar) => Some(self.number(*scalar, 1)),
            Type::Vector(scalar, lanes) => Some(self.number(*scalar, *lanes)),
            Type::Array(element, len) => {
                let (element, len) = (
                    self.of(element, hint, names)?,
                    Literal::u64_unsuffixed(len.filter(|&len| len > 0)?),
                );
                Some(parse_quote!([#element; #len]))
            }
            Type::Enum(index) => Some(self.enumeration(*index, names)),
            Type::Record(index) => {
                if !self.records.contains_key(index) {
                    let defined = self.record(&self.summary.records[*index], hint, names);
                    self.records.insert(*index, defined);
                }
                self.records[index].clone()
            }
            _ => None,
        }
    }

    /// The user's type for a record.
    pub(super) fn mapping(&self, record: &Record) -> Option<&'a syn::Type> {
        self.mapped
            .iter()
            .find(|(name, _)| is_called(record, name))
            .map(|(_, ty)| ty)
    }

    /// The definitions, and the records by their C spelling.
    pub(super) fn finish(self, errors: &mut Errors) -> (TokenStream, Vec<(String, syn::Type)>) {
        let known = |name: &Ident| {
            self.summary
                .records
                .iter()
                .any(|record| is_called(record, name))
        };
        for (name, _) in self.mapped.iter().filter(|(name, _)| !known(name)) {
            if errors.is_empty() {
                errors.on(name, format!("no kernel in the files takes a struct `{name}`: write its name as the C does"));
            }
        }
        (self.definitions, self.declared)
    }

    fn number(&self, scalar: Scalar, lanes: u8) -> syn::Type {
        let (krate, name) = (self.krate, ident(&types::rust_name(scalar, lanes)));
        if lanes > 1 || scalar == Scalar::Half {
            parse_quote!(#krate::#name)
        } else {
            parse_quote!(::core::primitive::#name)
        }
    }

    fn record(&mut self, record: &Record, hint: &str, names: &mut Names) -> Option<syn::Type> {
        let ty = match self.mapping(record) {
            Some(ty) => {
                self.definitions.extend(self.layout_assertions(record, ty));
                ty.clone()
            }
            None => {
                let (name, definition) =
                    records::define(record, record.name().unwrap_or(hint), self, names)?;
                self.definitions.extend(definition);
                parse_quote!(#name)
            }
        };
        let keyword = if record.is_union { "union" } else { "struct" };
        let spelled = record
            .typedef
            .clone()
            .or_else(|| Some(format!("{keyword} {}", record.tag.as_ref()?)));
        self.declared
            .extend(spelled.map(|spelled| (spelled, ty.clone())));
        Some(ty)
    }

    /// An integer, since a device can write values that are none of the constants.
    fn enumeration(&mut self, index: usize, names: &mut Names) -> syn::Type {
        if let Some(known) = self.enums.get(&index) {
            return known.clone();
        }
        let (in_c, allow) = (&self.summary.enums[index], docs::allowances());
        let mut ty = self.number(in_c.scalar, 1);
        if let Some(name) = in_c.name() {
            let (docs, name) = (
                docs::attribute(&in_c.docs, &format!("The C enum `{name}`.")),
                names.claim(name, "_"),
            );
            self.definitions
                .extend(quote!(#docs #allow pub type #name = #ty;));
            ty = parse_quote!(#name);
        }
        for constant in &in_c.constants {
            let Some(value) = constant.value.map(Literal::i128_unsuffixed) else {
                continue;
            };
            let docs = docs::attribute(
                &constant.docs,
                &format!("The C constant `{}`.", constant.name),
            );
            let name = names.claim(&constant.name, "_");
            self.definitions
                .extend(quote!(#docs #allow pub const #name: #ty = #value;));
        }
        self.enums.insert(index, ty.clone());
        ty
    }

    /// The size, and what each field starts with. The runtime compares the rest.
    fn layout_assertions(&self, record: &Record, ty: &syn::Type) -> Option<TokenStream> {
        let (krate, name, size) = (self.krate, record.name()?, record.layout?.size as usize);
        let fields = record.fields.iter().filter(|_| !record.is_union).filter_map(|field| {
            let (offset, scalar) = (field.offset? as usize, self.first_number(&field.ty)?);
            let message = format!(
                "`{name}` has `{} {}` at byte {offset} in the C: give this type the same fields",
                self.summary.spell(&field.ty),
                field.name.as_deref().unwrap_or(""),
            );
            let number = quote::format_ident!("{}", format!("{scalar:?}"), span = ty.span());
            Some(quote_spanned!(ty.span()=> ::core::assert!(ty.has_number_at(#offset, #krate::__private::Number::#number), #message);))
        });
        let message = format!(
            "`{name}` is {size} bytes in the C: give this type the same fields, and its padding"
        );
        Some(quote_spanned! {ty.span()=>
            const _: () = {
                let ty = <#ty as #krate::ClType>::C_TYPE;
                #(#fields)*
                ::core::assert!(ty.size == #size, #message);
            };
        })
    }

    fn first_number(&self, ty: &Type) -> Option<Scalar> {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => {
                Some(*scalar).filter(|&scalar| scalar != Scalar::Bool)
            }
            Type::Array(element, _) => self.first_number(element),
            Type::Record(index) => {
                let record =
                    Some(&self.summary.records[*index]).filter(|record| !record.is_union)?;
                self.first_number(&record.fields.first()?.ty)
            }
            _ => None,
        }
    }
}

fn is_called(record: &Record, name: &Ident) -> bool {
    [&record.typedef, &record.tag]
        .into_iter()
        .flatten()
        .any(|own| name == own)
}
