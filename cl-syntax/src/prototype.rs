//! The C prototype of a kernel that is declared in Rust. The macros and the runtime both write it.

/// How a parameter reaches the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// `T`
    Value,
    /// `&[T]`
    Slice,
    /// `&mut [T]`
    SliceMut,
    /// `Constant<T>`
    Constant,
    /// `Local<T>`
    Local,
}

impl Passing {
    /// The declaration of a parameter whose value or element is of type `ty`.
    pub fn declare(self, ty: &str, name: &str) -> String {
        match self {
            Self::Value => format!("{ty} {name}"),
            // Rust lets nothing write what a `&[T]` sees. A written pointer is not `restrict`, or
            // compilers would move its accesses across barriers.
            Self::Slice => format!("global const {ty}* restrict {name}"),
            Self::SliceMut => format!("global {ty}* {name}"),
            Self::Constant => format!("constant {ty}* {name}"),
            Self::Local => format!("local {ty}* {name}"),
        }
    }
}

/// The C name of a kernel, which cannot clash with a keyword or a built-in such as `step`.
pub fn symbol(rust_name: &str) -> String {
    format!("rs_{rust_name}")
}

/// All of a kernel's definition before its body, on one line.
pub fn head(symbol: &str, params: &[String], group_size: Option<&str>) -> String {
    let attribute =
        group_size.map(|size| format!("__attribute__((reqd_work_group_size({size}))) "));
    let params = if params.is_empty() {
        "void".to_owned()
    } else {
        params.join(", ")
    };
    format!(
        "kernel {}void {symbol}({params})",
        attribute.unwrap_or_default()
    )
}

/// A whole line that makes the next one count as `line` of `file`.
pub fn line_directive(file: &str, line: u32) -> String {
    let file = file.replace('\\', "/").replace(['"', '\n', '\r'], "_");
    format!("#line {} \"{file}\"\n", line.max(1))
}
