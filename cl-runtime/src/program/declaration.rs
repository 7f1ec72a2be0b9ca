//! What the macros know of a program, as constants.

#![doc(hidden)]

use cl_syntax::prototype::Passing;

use crate::types::CType;

/// A `#[cl_program]` module, or what a lone `#[cl_kernel]` has around it.
pub struct ProgramDecl {
    pub name: &'static str,
    /// Joined in this order, before the items.
    pub files: &'static [File],
    pub items: &'static [Item],
    pub types: &'static [TypeName],
    /// Defaults, which `with_options` can replace.
    pub defines: &'static [(&'static str, &'static str)],
    pub flags: &'static str,
}

pub enum Item {
    Helper(Text),
    Kernel(&'static KernelDecl),
}

pub struct KernelDecl {
    pub name: &'static str,
    pub params: &'static [ParamDecl],
    /// `None` if the kernel is in one of the program's files.
    pub body: Option<Text>,
    /// The arguments of `reqd_work_group_size`, in C.
    pub group_size: Option<&'static str>,
    pub types: &'static [TypeName],
    /// The values of the const generics.
    pub constants: &'static [(&'static str, i128)],
}

pub struct ParamDecl {
    pub name: &'static str,
    /// Differs from `name` where that means something else in C.
    pub c_name: &'static str,
    pub passing: Passing,
    pub ty: &'static CType,
}

/// A type, and the name that the Rust source calls it by, which the C can use too.
pub struct TypeName {
    pub name: &'static str,
    pub ty: &'static CType,
}

/// C from a Rust file.
pub struct Text {
    pub file: &'static str,
    pub line: u32,
    pub text: &'static str,
}

pub struct File {
    pub name: &'static str,
    pub contents: &'static [u8],
}
