//! The batch benchmark runs to its end on small files. No time is asserted.

use std::process::Command;

#[test]
fn batch_prints_its_table_and_accounts_for_each_peer() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cl-bench"));
    let output = command
        .args(["batch", "--files", "5", "--width", "320"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    for words in ["| cl-filter", "libvips", "ImageMagick", "5 files in"] {
        assert!(text.contains(words), "{text}");
    }
}
