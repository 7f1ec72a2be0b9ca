//! Rust structs with the layout of C structs and unions.

use cl_syntax::program::{Layout, Program, Record, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{Fields, Ident, parse_quote};

use super::docs;
use super::names::{Names, ident};
use super::types::Types;

struct Member {
    name: Ident,
    docs: syn::Attribute,
    ty: syn::Type,
    offset: u64,
    size: u64,
}

/// The struct's name and its definition. `None` if a host cannot supply it.
pub(super) fn define(
    record: &Record,
    wanted: &str,
    types: &mut Types<'_>,
    names: &mut Names,
) -> Option<(Ident, TokenStream)> {
    let layout = record.layout.filter(|layout| layout.size > 0)?;
    let is_packed = is_packed(types.summary, record);
    let members = members(record, wanted, is_packed, types, names)?;
    let (krate, name, allow) = (types.krate, names.claim(wanted, "_"), docs::allowances());

    let (fields, accessors) = if record.is_union {
        as_bytes(krate, &members, layout)
    } else {
        (padded(&members, layout), TokenStream::new())
    };
    let align = Literal::u64_unsuffixed(layout.align);
    let repr = if is_packed {
        quote!(C, packed)
    } else if needs_alignment(types.summary, record) {
        quote!(C, align(#align))
    } else {
        quote!(C)
    };
    // The user's own types may have neither.
    let compares =
        (!holds_mapped(types, record)).then(|| quote!(::core::fmt::Debug, ::core::cmp::PartialEq));
    let kind = if record.is_union { "union" } else { "struct" };
    let docs = docs::attribute(&record.docs, &format!("The C {kind} `{wanted}`."));
    let impls = crate::derive::impls(krate, &name, &cl_syntax::names::member(wanted), &fields);
    let definition = quote! {
        #docs
        #allow
        #[derive(::core::clone::Clone, ::core::marker::Copy, #compares)]
        #[repr(#repr)]
        pub struct #name #fields

        #allow
        const _: () = {
            /// All zeros.
            impl ::core::default::Default for #name {
                fn default() -> Self {
                    #krate::bytemuck::Zeroable::zeroed()
                }
            }

            impl #name { #accessors }
            #impls
        };
    };
    Some((name, definition))
}

fn members(
    record: &Record,
    owner: &str,
    is_packed: bool,
    types: &mut Types<'_>,
    names: &mut Names,
) -> Option<Vec<Member>> {
    let mut members = Vec::new();
    for (position, field) in record.fields.iter().enumerate() {
        let name = field
            .name
            .clone()
            .unwrap_or_else(|| format!("unnamed_{position}"));
        let ty = if is_packed {
            unaligned(types.summary, &field.ty)?
        } else {
            field.ty.clone()
        };
        members.push(Member {
            docs: docs::attribute(
                &field.docs,
                &format!("`{}` in the C.", types.summary.spell(&field.ty)),
            ),
            ty: types.of(&ty, &format!("{owner}_{name}"), names)?,
            name: ident(&name),
            offset: field.offset?,
            size: types.summary.layout(&field.ty)?.size,
        });
    }
    Some(members)
}

/// The members, with a field for each gap.
fn padded(members: &[Member], layout: Layout) -> Fields {
    let is_free = |name: &Ident| {
        members
            .iter()
            .all(|member| syn::ext::IdentExt::unraw(&member.name) != *name)
    };
    let mut gap_names = (0usize..)
        .map(|count| format_ident!("_pad{count}"))
        .filter(is_free);
    let ends = members
        .iter()
        .skip(1)
        .map(|next| next.offset)
        .chain([layout.size]);
    let fields = members.iter().zip(ends).map(
        |(
            Member {
                name,
                docs,
                ty,
                offset,
                size,
            },
            end,
        )| {
            let gap = Some(end - offset - size).filter(|&gap| gap > 0).map(|gap| {
                let (name, gap) = (gap_names.next(), Literal::u64_unsuffixed(gap));
                quote!(#[doc = "Padding."] pub #name: [::core::primitive::u8; #gap],)
            });
            quote!(#docs pub #name: #ty, #gap)
        },
    );
    let fields: Vec<_> = fields.collect();
    Fields::Named(parse_quote!({ #(#fields)* }))
}

/// A Rust union would leave the bytes beyond a small member undefined, so this holds the bytes.
fn as_bytes(krate: &syn::Path, members: &[Member], layout: Layout) -> (Fields, TokenStream) {
    let accessors = members.iter().map(
        |Member {
             name,
             docs,
             ty,
             size,
             ..
         }| {
            let (setter, size) = (format_ident!("set_{}", name), *size as usize);
            quote! {
                #docs
                pub fn #name(&self) -> #ty {
                    #krate::bytemuck::pod_read_unaligned(&self.bytes[..#size])
                }

                /// Writes this member over the others.
                pub fn #setter(&mut self, value: #ty) {
                    self.bytes[..#size].copy_from_slice(#krate::bytemuck::bytes_of(&value));
                }
            }
        },
    );
    let size = Literal::u64_unsuffixed(layout.size);
    let fields = parse_quote!({ #[doc = "The bytes that the members share."] pub bytes: [::core::primitive::u8; #size] });
    (Fields::Named(fields), accessors.collect())
}

/// The alignment that a type has in Rust, where a packed struct has none.
fn alignment(summary: &Program, ty: &Type) -> u64 {
    match ty {
        Type::Array(element, _) => alignment(summary, element),
        Type::Record(index) if is_packed(summary, &summary.records[*index]) => 1,
        _ => summary.layout(ty).map_or(1, |layout| layout.align),
    }
}

fn is_packed(summary: &Program, record: &Record) -> bool {
    let own = record.layout.map_or(1, |layout| layout.align);
    let align_of = |ty| summary.layout(ty).map_or(1, |layout| layout.align);
    !record.is_union
        && record.fields.iter().any(|field| {
            align_of(&field.ty) > own
                || !field
                    .offset
                    .unwrap_or(0)
                    .is_multiple_of(align_of(&field.ty))
        })
}

fn needs_alignment(summary: &Program, record: &Record) -> bool {
    let natural = record
        .fields
        .iter()
        .filter(|_| !record.is_union)
        .map(|field| alignment(summary, &field.ty))
        .max();
    !is_packed(summary, record)
        && record
            .layout
            .is_some_and(|layout| layout.align > natural.unwrap_or(1))
}

/// A packed struct cannot hold a type with `repr(align)`, so its vectors become arrays.
fn unaligned(summary: &Program, ty: &Type) -> Option<Type> {
    match ty {
        Type::Vector(scalar, lanes) => Some(Type::Array(
            Box::new(Type::Scalar(*scalar)),
            Some(u64::from(*lanes).next_power_of_two()),
        )),
        Type::Array(element, len) => {
            Some(Type::Array(Box::new(unaligned(summary, element)?), *len))
        }
        Type::Record(index) => {
            let record = &summary.records[*index];
            let is_plain = |field: &cl_syntax::program::Field| {
                unaligned(summary, &field.ty).as_ref() == Some(&field.ty)
            };
            (is_packed(summary, record)
                || (!needs_alignment(summary, record) && record.fields.iter().all(is_plain)))
            .then(|| ty.clone())
        }
        _ => Some(ty.clone()),
    }
}

fn holds_mapped(types: &Types<'_>, record: &Record) -> bool {
    record.fields.iter().any(|field| {
        let mut ty = &field.ty;
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        let Type::Record(index) = ty else {
            return false;
        };
        let inner = &types.summary.records[*index];
        types.mapping(inner).is_some() || holds_mapped(types, inner)
    })
}
