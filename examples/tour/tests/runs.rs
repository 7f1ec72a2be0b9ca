//! The programs assert their own results, so each only has to end well.

use std::path::Path;
use std::process::Command;

#[test]
fn every_program_runs_and_the_numbers_have_no_holes() {
    let sources = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin")).unwrap();
    let mut sources = Vec::from_iter(sources.map(|entry| entry.unwrap().path()));
    sources.sort();
    for (number, source) in (1..).zip(sources) {
        let name = source.file_stem().unwrap().to_str().unwrap();
        assert!(
            name.starts_with(&format!("{number:02}_")),
            "{name} should be number {number}"
        );
        let program = Path::new(env!("CARGO_BIN_EXE_01_devices")).with_file_name(name);
        let output = Command::new(program).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success(),
            "{name}: {}\n{errors}",
            output.status
        );
    }
}
