//! Compares kernels' signatures with Clang's.
//!
//! Names, address spaces and access come from the metadata of Clang's output. Types and layouts
//! are put to Clang as declarations and assertions after the program, which it must accept.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use cl_corpus::clang::Clang;
use cl_syntax::program::{Kernel, Program, Type};
use cl_syntax::{AddressSpace, Input, Source};

/// The first way in which `program` differs from what Clang makes of `input`.
pub(crate) fn difference(
    program: &Program,
    input: &Input,
    folders: &[PathBuf],
    clang: &Clang,
) -> Result<Option<String>> {
    let mut input = input.clone();
    input.sources.push(Source::new("claims", claims(program)));
    let options = ["-S", "-emit-llvm", "-O0", "-cl-kernel-arg-info", "-o", "-"];
    let theirs = match clang.output(&input, folders, &options) {
        Ok(module) => kernels_in(&module),
        Err(refusal) => return Ok(Some(refusal.to_string())),
    };
    let mut ours: Vec<_> = program.kernels.iter().map(describe).collect();
    ours.sort();
    let odd = ours
        .iter()
        .find(|it| !theirs.contains(it))
        .or_else(|| theirs.iter().find(|it| !ours.contains(it)));
    Ok(odd.map(|odd| format!("only one has {odd}")))
}

/// A kernel that differs on an unknown device, without being marked as depending on it.
pub(crate) fn unannounced_difference(known: &Program, unknown: &Program) -> Option<String> {
    let fixed = unknown
        .kernels
        .iter()
        .filter(|kernel| !kernel.depends_on_device);
    let mut odd = fixed.filter(|&kernel| {
        known
            .kernel(&kernel.name)
            .is_none_or(|other| prototype(known, other) != prototype(unknown, kernel))
    });
    odd.next()
        .map(|kernel| format!("{} differs on an unknown device", kernel.name))
}

/// C that compiles only if the types and layouts are right: a second prototype with other types
/// is an error.
fn claims(program: &Program) -> String {
    let mut text = String::from_iter(
        program
            .kernels
            .iter()
            .map(|kernel| prototype(program, kernel)),
    );
    for (index, record) in program.records.iter().enumerate() {
        let (Some(_), Some(layout)) = (record.name(), record.layout) else {
            continue;
        };
        let name = declare(program, &Type::Record(index), String::new());
        let mut claim = |value: String, is: u64| {
            let _ = writeln!(text, "_Static_assert({value} == {is}, \"\");");
        };
        claim(format!("sizeof({name})"), layout.size);
        claim(format!("__alignof__({name})"), layout.align);
        for field in &record.fields {
            if let (Some(field), Some(offset)) = (&field.name, field.offset) {
                // A macro may have been given the field's name since.
                claim(
                    format!("\n#undef {field}\n__builtin_offsetof({name}, {field})"),
                    offset,
                );
            }
        }
    }
    text
}

fn prototype(program: &Program, kernel: &Kernel) -> String {
    let parameters = kernel
        .parameters
        .iter()
        .map(|it| declare(program, &it.ty, String::new()));
    format!(
        "__kernel void {}({});\n",
        kernel.name,
        Vec::from_iter(parameters).join(", ")
    )
}

fn declare(program: &Program, ty: &Type, inner: String) -> String {
    let named = |keyword: &str, typedef: &Option<String>, tag: &Option<String>| match (tag, typedef)
    {
        (Some(tag), _) => format!("{keyword} {tag} {inner}"),
        (None, typedef) => format!("{} {inner}", typedef.as_deref().unwrap_or("unnamed")),
    };
    match ty {
        Type::Pointer(it) => {
            let flags = [(it.is_const, "const "), (it.is_volatile, "volatile ")];
            let flags = String::from_iter(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
            match it.pointee {
                Type::Pointer(_) => declare(
                    program,
                    &it.pointee,
                    format!("{flags}__{} *{inner}", it.space),
                ),
                _ => format!(
                    "{flags}__{} {}",
                    it.space,
                    declare(program, &it.pointee, format!("(*{inner})"))
                ),
            }
        }
        Type::Array(element, len) => declare(
            program,
            element,
            format!(
                "{inner}[{}]",
                len.map_or(String::new(), |it| it.to_string())
            ),
        ),
        Type::Record(index) => {
            let record = &program.records[*index];
            named(
                if record.is_union { "union" } else { "struct" },
                &record.typedef,
                &record.tag,
            )
        }
        Type::Enum(index) => named(
            "enum",
            &program.enums[*index].typedef,
            &program.enums[*index].tag,
        ),
        _ => format!("{} {inner}", program.spell(ty)),
    }
}

/// A kernel in the form that [`kernels_in`] gives.
fn describe(kernel: &Kernel) -> String {
    let space = |ty: &Type| match ty {
        Type::Pointer(pointer) if pointer.space == AddressSpace::Constant => "i32 2",
        Type::Pointer(pointer) if pointer.space == AddressSpace::Local => "i32 3",
        Type::Pointer(_) | Type::Image(_) => "i32 1",
        Type::Other(name) if name.contains("pipe") => "i32 1",
        _ => "i32 0",
    };
    let names = Vec::from_iter(
        kernel
            .parameters
            .iter()
            .map(|it| format!("!\"{}\"", it.name)),
    )
    .join(", ");
    let spaces = Vec::from_iter(kernel.parameters.iter().map(|it| space(&it.ty))).join(", ");
    let size = Vec::from_iter(
        kernel
            .required_group_size
            .iter()
            .flatten()
            .map(|it| format!("i32 {it}")),
    )
    .join(", ");
    format!("{} {{{names}}} {{{spaces}}} {{{size}}}", kernel.name)
}

fn kernels_in(module: &str) -> Vec<String> {
    let metadata: HashMap<_, _> = module
        .lines()
        .filter_map(|line| line.split_once(" = !"))
        .collect();
    let describe = |line: &str| {
        let name = line.split_once('@')?.1.split_once('(')?.0;
        let node = |key: &str| {
            let id = line
                .split_once(key)
                .and_then(|(_, rest)| rest.split(' ').next());
            id.and_then(|id| metadata.get(id)).copied().unwrap_or("{}")
        };
        let [names, spaces, size] = [
            "!kernel_arg_name ",
            "!kernel_arg_addr_space ",
            "!reqd_work_group_size ",
        ]
        .map(node);
        Some(format!("{name} {names} {spaces} {size}"))
    };
    let is_kernel = |line: &&str| line.starts_with("define dso_local spir_kernel");
    module
        .lines()
        .filter(is_kernel)
        .filter_map(describe)
        .collect()
}
