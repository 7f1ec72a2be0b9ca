//! Each benchmark runs to its end on a small input. No time is asserted.

use std::process::Command;

#[test]
fn filters_print_their_tables_and_chart() {
    let chart = tempfile::NamedTempFile::new().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_cl-bench"))
        .args([
            "filters",
            "--size",
            "67x35,9x9",
            "--filter",
            "box:2",
            "--chart",
        ])
        .arg(chart.path())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    for part in [
        "| box 5×5 | cl-filters",
        "| geometric mean",
        "9×9 |",
        "OpenCV",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let chart = std::fs::read_to_string(chart).unwrap();
    assert!(chart.contains(">box 5×5</text>") && chart.ends_with("</svg>\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn soak_prints_its_table() {
    let output = Command::new(env!("CARGO_BIN_EXE_cl-bench"))
        .args(["soak", "--launches", "1600"])
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && text.contains("1600"), "{text}");
}
