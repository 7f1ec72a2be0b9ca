//! Each benchmark runs to its end on a small input. No time is asserted.

use std::process::Command;

#[test]
fn gaussian_prints_its_table() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cl-bench"));
    let output = command
        .args(["gaussian", "--size", "67x35", "--sigma", "0.6"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("| copy") && text.contains("| 5×5, σ 0.6 | cl-filters"),
        "{text}"
    );
    assert!(
        ["No peer", "| NPP", "| imageproc"]
            .iter()
            .any(|peer| text.contains(peer)),
        "{text}"
    );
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
