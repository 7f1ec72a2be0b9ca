//! The benchmark of the checks finds every output right.

use std::process::Command;

#[test]
fn checked_and_unchecked_kernels_agree() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cl-bench"));
    let output = command
        .args(["checks", "--power", "14", "--rounds", "0"])
        // To fill the disk cache, PoCL would compile every kernel a second time.
        .env("CL_NO_CACHE", "1")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("outputs are right")
    );
}
