//! Each benchmark runs to its end on a small input. No time is asserted.

use std::process::Command;

fn bench(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cl-bench"));
    command.args(args.split(' '));
    command
}

#[track_caller]
fn assert_prints(command: &mut Command, parts: &[&str]) {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    for part in parts {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn filters_print_their_tables_and_chart() {
    let chart = tempfile::NamedTempFile::new().unwrap();
    assert_prints(
        bench("filters --size 67x35,9x9 --filter box:2 --chart").arg(chart.path()),
        &[
            "| box 5×5 | cl-filters",
            "| geometric mean",
            "9×9 |",
            "OpenCV",
        ],
    );
    let chart = std::fs::read_to_string(chart).unwrap();
    assert!(chart.contains(">box 5×5</text>") && chart.ends_with("</svg>\n"));
}

#[test]
fn filters_without_a_square_agree_with_their_definitions() {
    assert_prints(
        bench("filters --size 41x23 --color l16 --limit 0 --no-peers --filter")
            .arg("lanczos:0.5,bilinear:1.5,rotate:10,equalize,bilateral:2")
            .env("CL_NO_CACHE", "1"),
        &["41x23 L16", "| Lanczos ×0.5", "| rotate 10°", "| equalize"],
    );
}

#[test]
fn batch_prints_its_table_and_accounts_for_each_peer() {
    assert_prints(
        &mut bench("batch --files 5 --width 320"),
        &[
            "| cl-filter",
            "libvips",
            "ImageMagick",
            "5 files in",
            "--equalize ",
        ],
    );
}

#[test]
fn checked_and_unchecked_kernels_agree() {
    assert_prints(
        // To fill the disk cache, PoCL would compile every kernel a second time.
        bench("checks --power 14 --rounds 0").env("CL_NO_CACHE", "1"),
        &["outputs are right"],
    );
}

#[test]
fn the_sanitizer_prints_its_table() {
    assert_prints(
        bench("sanitizer --power 14 --only saxpy").env("CL_NO_CACHE", "1"),
        &["found nothing", "| saxpy"],
    );
}

#[test]
fn kernels_of_functions_agree_with_those_written_out() {
    assert_prints(
        bench("functions --power 6 --rounds 0").env("CL_NO_CACHE", "1"),
        &["outputs are right"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn soak_prints_its_table() {
    assert_prints(&mut bench("soak --launches 1600"), &["1600"]);
}

#[cfg(target_os = "linux")]
#[test]
fn backlog_prints_a_row_for_each_pattern() {
    assert_prints(
        &mut bench("backlog --launches 300"),
        &["| chained", "| kept", "| faulting"],
    );
}

#[test]
fn algorithms_print_their_table() {
    assert_prints(
        bench("algorithms --powers 10 --only f32").env("CL_NO_CACHE", "1"),
        &["outputs are right", "| sum f32", "| argmax f32"],
    );
}
