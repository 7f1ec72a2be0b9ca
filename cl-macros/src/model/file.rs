//! A file of OpenCL C that an attribute names.

use std::path::PathBuf;

use syn::LitStr;

pub(crate) struct File {
    /// As the user wrote it.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
}

impl File {
    pub(super) fn find(name: &LitStr) -> syn::Result<Self> {
        let path = locate(name);
        std::fs::read(&path).map_err(|error| {
            let message = format!(
                "cannot read `{}`: {error}; the path starts at the folder of Cargo.toml",
                name.value()
            );
            syn::Error::new(name.span(), message)
        })?;
        Ok(Self {
            name: name.value(),
            path,
        })
    }
}

fn locate(name: &LitStr) -> PathBuf {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    PathBuf::from(manifest).join(name.value().replace('\\', "/"))
}
