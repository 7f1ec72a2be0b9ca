//! The files of OpenCL C that an attribute names.

use cl_syntax::{FileIncludes, Source};
use proc_macro2::Span;
use syn::LitStr;

const RELATIVE: &str = "a relative path starts at the folder of Cargo.toml";

pub(crate) struct File {
    /// Named as the user wrote it.
    pub(crate) source: Source,
    pub(crate) span: Span,
}

impl File {
    pub(super) fn read(path: &LitStr) -> syn::Result<Self> {
        let name = path.value().replace('\\', "/");
        match resolver(&[]).read(&name) {
            Ok(source) => Ok(Self {
                source,
                span: path.span(),
            }),
            Err(error) => Err(syn::Error::new(
                path.span(),
                format!("cannot read `{name}`: {error}; {RELATIVE}"),
            )),
        }
    }
}

pub(super) fn include_folder(path: &LitStr) -> syn::Result<String> {
    let name = path.value().replace('\\', "/");
    if resolver(&[]).path(&name).is_dir() {
        Ok(name)
    } else {
        Err(syn::Error::new(
            path.span(),
            format!("there is no folder `{name}`; {RELATIVE}"),
        ))
    }
}

pub(super) fn resolver(folders: &[String]) -> FileIncludes {
    FileIncludes::new(
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default(),
        folders,
    )
}
