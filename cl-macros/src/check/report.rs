//! Turns the front end's diagnostics into Rust errors.

use cl_syntax::prototype::{self, Passing};
use cl_syntax::{Diagnostic, DiagnosticKind, names};
use proc_macro2::Span;
use quote::quote_spanned;

use super::unit::{Origin, Unit};
use crate::model::{Kernel, Text};

/// `refused` is the kernel that the diagnostic keeps from being checked.
pub(super) fn error(
    unit: &Unit<'_>,
    diagnostic: &Diagnostic,
    refused: Option<&Kernel>,
) -> syn::Error {
    let position = &diagnostic.position;
    let in_root = position.included_from.last().unwrap_or(&position.location);
    let (mut span, mut end, mut is_underlined, mut owner) = (unit.span, unit.span, false, None);
    match in_root.root.map(|root| &unit.origins[root]) {
        Some(&Origin::Elsewhere(place)) => {
            (span, end, is_underlined) = (place, place, in_root.source.name() == prototype::INLINE);
        }
        Some(&Origin::Inline {
            text,
            start,
            kernel,
        }) => {
            let offset = |at: usize| at.saturating_sub(start);
            span = token_at(text, offset(in_root.range.start));
            end = token_at(
                text,
                offset(in_root.range.end.saturating_sub(1).max(in_root.range.start)),
            );
            (is_underlined, owner) = (
                !text.tokens.is_empty() && position.included_from.is_empty(),
                kernel,
            );
        }
        None => {}
    }

    let mut diagnostic = diagnostic.clone();
    // Such a note points into C that the user never wrote.
    diagnostic.notes.retain(|note| {
        note.location
            .as_ref()
            .is_none_or(|place| place.file != prototype::INLINE)
    });
    if let Some(cure) = cure(&diagnostic, owner) {
        diagnostic.help = Some(cure);
    }
    // Rust can underline a token, but not a place within a string or in another file.
    let mut message = if is_underlined {
        std::iter::once(diagnostic.message.clone())
            .chain(diagnostic.details())
            .collect::<Vec<_>>()
            .join("\n")
    } else {
        diagnostic.to_string()
    };
    if let Some(kernel) = refused {
        message += &format!(
            "\nnote: so `{}` cannot be bounds-checked: change it, or vouch for it with `unsafe(unchecked)`",
            kernel.name()
        );
    }
    let (first, last) = (quote_spanned!(span=> _), quote_spanned!(end=> _));
    syn::Error::new_spanned(quote::quote!(#first #last), with_rust_names(message, unit))
}

fn token_at(text: &Text, offset: usize) -> Span {
    let after = text.tokens.partition_point(|&(start, _)| start <= offset);
    text.tokens
        .get(after.saturating_sub(1))
        .map_or(text.span, |&(_, span)| span)
}

/// The help for an error whose cure lies in the Rust.
fn cure(diagnostic: &Diagnostic, kernel: Option<&Kernel>) -> Option<String> {
    let param = |name: &str| {
        let param = kernel?.params.iter().find(|param| param.c_name == name)?;
        let (passing, ty) = param.data.as_ref()?;
        Some((
            *passing,
            param.name(),
            crate::model::one_line(quote::quote!(#ty)),
        ))
    };
    match &diagnostic.kind {
        DiagnosticKind::MissingDefine { name }
            if diagnostic
                .help
                .as_ref()
                .is_none_or(|help| !help.contains("did you mean")) =>
        {
            Some(format!(
                "if it is a macro, give it a default with `define({name} = …)`, which `with_options` can replace"
            ))
        }
        DiagnosticKind::WriteThroughConst { name: Some(name) }
        | DiagnosticKind::WriteToReadOnlyImage { name } => {
            let (passing, name, ty) = param(name)?;
            let writable = match passing {
                Passing::Slice | Passing::Constant => Passing::SliceMut,
                Passing::Image(kind) => Passing::ImageMut(kind),
                _ => return None,
            };
            Some(format!("declare it `{name}: {}`", writable.in_rust(&ty)))
        }
        DiagnosticKind::ReadOfWriteOnlyImage { name } => param(name).map(|_| {
            "a `&mut` image is only written: read from another, declared with `&`".to_owned()
        }),
        _ => None,
    }
}

fn with_rust_names(mut message: String, unit: &Unit<'_>) -> String {
    for kernel in unit.kernels.iter().filter(|kernel| kernel.body.is_some()) {
        message = message.replace(
            &format!("`{}`", kernel.c_name()),
            &format!("`{}`", kernel.name()),
        );
        for name in kernel.params.iter().map(|param| param.name()) {
            message = message.replace(
                &format!("`{}`", names::escaped(&name)),
                &format!("`{name}`"),
            );
        }
    }
    message
}
