//! The OpenCL C of a declared program.

use cl_syntax::prototype::{self, Passing};

use cl_syntax::translate::Hidden;

use super::options::integer;
use super::typedefs::Typedefs;
use super::{BuildOptions, Item, KernelDecl, ProgramDecl, Text};
use crate::error::{Error, Result};
use crate::types::{Number, Shape};

const PRELUDE: &str = "\
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
";

/// Everything that a build depends on but the device.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    pub(super) name: String,
    pub(super) text: String,
    pub(super) flags: String,
    /// By the kernel's name in Rust.
    pub(super) entry_points: Vec<(String, EntryPoint)>,
    /// The extensions that the parameters need, and why.
    pub(super) needs: Vec<(&'static str, String)>,
}

/// How the driver knows a kernel.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct EntryPoint {
    pub(crate) symbol: String,
    /// The parameters that follow the declared ones.
    pub(crate) hidden: Vec<Hidden>,
}

/// The source of `program`, with `kernel` added if it is not among its items, as a generic one is not.
pub(crate) fn assemble(
    program: &ProgramDecl,
    kernel: &KernelDecl,
    options: &BuildOptions,
) -> Result<Source> {
    let defaults = program
        .defines
        .iter()
        .fold(BuildOptions::new(), |o, (name, value)| {
            o.define(name, value)
        });
    let options = defaults.flag(program.flags).with(options);
    let source = Source {
        name: program.name.to_owned(),
        text: PRELUDE.to_owned() + &options.directives()?,
        flags: options.flags().join(" "),
        ..Source::default()
    };
    let mut writer = Writer {
        source,
        typedefs: Typedefs::default(),
    };

    let listed = || {
        program.items.iter().filter_map(|item| match item {
            Item::Kernel(kernel) => Some(*kernel),
            Item::Helper(_) => None,
        })
    };
    let added = listed()
        .all(|other| other.name != kernel.name)
        .then_some(kernel);
    program
        .types
        .iter()
        .try_for_each(|named| writer.typedefs.alias(named.name, named.ty))?;
    listed()
        .chain(added.filter(|k| k.body.is_none()))
        .try_for_each(|k| writer.declare_names(k))?;
    writer.source.text += &writer.typedefs.take();

    for file in program.files {
        let text = String::from_utf8_lossy(file.contents);
        writer.write_at(file.name, 1, text.trim_start_matches('\u{feff}'));
    }
    for item in program.items {
        match item {
            Item::Helper(helper) => writer.write_at(helper.file, helper.line, helper.text),
            Item::Kernel(kernel) => writer.write_kernel(kernel)?,
        }
    }
    if let Some(kernel) = added {
        if kernel.body.is_some() {
            writer.declare_names(kernel)?;
        }
        writer.write_kernel(kernel)?;
    }
    Ok(writer.source)
}

struct Writer {
    source: Source,
    typedefs: Typedefs,
}

impl Writer {
    fn write_at(&mut self, file: &str, line: u32, text: &str) {
        self.source.text += &format!("{}{text}\n", prototype::line_directive(file, line));
    }

    fn declare_names(&mut self, kernel: &KernelDecl) -> Result<()> {
        for (name, value) in kernel.constants {
            self.source.text += &format!("#undef {name}\n#define {name} {}\n", integer(*value));
        }
        kernel
            .types
            .iter()
            .try_for_each(|named| self.typedefs.alias(named.name, named.ty))
    }

    fn write_kernel(&mut self, kernel: &KernelDecl) -> Result<()> {
        self.note_needs(kernel)?;
        let point = match &kernel.body {
            Some(body) => self.write_definition(kernel, body),
            None => EntryPoint {
                symbol: kernel.name.to_owned(),
                hidden: Vec::new(),
            },
        };
        self.source
            .entry_points
            .push((kernel.name.to_owned(), point));
        Ok(())
    }

    fn write_definition(&mut self, kernel: &KernelDecl, body: &Text) -> EntryPoint {
        let mut params: Vec<String> = kernel
            .params
            .iter()
            .map(|p| p.passing.declare(&self.typedefs.name(p.ty), p.c_name))
            .collect();
        let (mut hidden, mut prologue) = (Vec::new(), String::new());
        for (index, param) in kernel
            .params
            .iter()
            .enumerate()
            .filter(|(_, p)| p.passing != Passing::Value)
        {
            let name = param.c_name;
            hidden.push(Hidden::Length(index));
            params.push(format!("ulong rs_len_{name}"));
            if param.passing != Passing::Local {
                hidden.push(Hidden::Offset(index));
                params.push(format!("ulong rs_offset_{name}"));
                prologue += &format!(" {name} += rs_offset_{name};");
            }
        }
        let symbol = prototype::symbol(kernel.name);
        let head = prototype::head(&symbol, &params, kernel.group_size);
        self.source.text += &self.typedefs.take();
        self.source.text += "#define len(slice) ((size_t)rs_len_##slice)\n";
        self.write_at(body.file, body.line, &format!("{head} {{{prologue}"));
        self.write_at(
            body.file,
            body.line,
            &format!("{}\n}}\n#undef len", body.text),
        );
        EntryPoint { symbol, hidden }
    }

    fn note_needs(&mut self, kernel: &KernelDecl) -> Result<()> {
        for param in kernel.params {
            let what = || format!("parameter `{}` of kernel `{}`", param.name, kernel.name);
            let by_value = param.passing == Passing::Value;
            if by_value && matches!(param.ty.shape, Shape::Array(..)) {
                return Err(Error::invalid(format!(
                    "{} is an array, which C cannot pass by value: wrap it in a struct with `#[derive(ClType)]`",
                    what()
                )));
            }
            if param.ty.contains(Number::Double) {
                self.source
                    .needs
                    .push(("cl_khr_fp64", format!("`f64` in {}", what())));
            }
            // Any device can point at halves, for `vload_half` and `vstore_half`.
            let pointer_to_halves = !by_value && param.ty.shape == Shape::Scalar(Number::Half);
            if param.ty.contains(Number::Half) && !pointer_to_halves {
                self.source
                    .needs
                    .push(("cl_khr_fp16", format!("`f16` in {}", what())));
            }
        }
        Ok(())
    }
}
