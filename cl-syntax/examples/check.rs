//! Checks OpenCL C files, joined in order, and lists their kernels.
//!
//! `cargo run -p cl-syntax --example check -- [-DNAME=VALUE] [-IFOLDER] FILE...`

use std::process::ExitCode;

use cl_syntax::{Define, FileIncludes, Input, analyze};

fn main() -> std::io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let option = |flag| arguments.iter().filter_map(move |it| it.strip_prefix(flag));
    let files = FileIncludes::new("", option("-I"));
    let names = arguments.iter().filter(|it| !it.starts_with('-'));
    let mut input = Input::new(
        names
            .map(|name| files.read(name))
            .collect::<Result<Vec<_>, _>>()?,
    );
    input
        .defines
        .extend(option("-D").map(|define| match define.split_once('=') {
            Some((name, value)) => Define::new(name, value),
            None => Define::flag(define),
        }));

    let analysis = analyze(&input, &files);
    for diagnostic in &analysis.diagnostics {
        eprintln!("{diagnostic}\n");
    }
    for kernel in &analysis.program.kernels {
        let parameters = kernel.parameters.iter();
        let parameters =
            parameters.map(|it| format!("{} {}", analysis.program.spell(&it.ty), it.name));
        println!("{}({})", kernel.name, Vec::from_iter(parameters).join(", "));
    }
    Ok(if analysis.diagnostics.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
