//! Many files, pipes, and several devices.

use std::io::Write;
use std::process::Stdio;

use cl_filters::image::{self, ColorType::*, ImageFormat};

use crate::common::{assert_blurred, noise};
use crate::folder::Folder;

/// A folder with `in/0.png` and so on, each of another size.
fn with_inputs(count: u32) -> Folder {
    let folder = Folder::new();
    for i in 0..count {
        folder.save(&format!("in/{i}.png"), &noise((20 + i, 15), Rgb8));
    }
    folder
}

#[track_caller]
fn assert_all_blurred(folder: &Folder) {
    assert_eq!(folder.names("out"), folder.names("in"));
    for name in folder.names("in") {
        let [input, output] = ["in", "out"].map(|side| folder.open(&format!("{side}/{name}")));
        assert_blurred(&input, 2.0, &output);
    }
}

#[test]
fn a_folder_goes_to_a_folder() {
    let folder = with_inputs(9);
    assert_eq!(folder.succeeds("in --gaussian 2 --jobs 4 -o out"), "");
    assert_all_blurred(&folder);
}

#[test]
fn a_folder_is_searched_by_content_and_what_is_skipped_is_said() {
    let folder = with_inputs(1);
    folder.write("in/scan.001", folder.read("in/0.png"));
    folder.write("in/notes.txt", "BMW, red");
    folder.write("in/._0.png", "left by macOS");
    folder.save("in/trip/B.JPG", &noise((3, 3), L8));
    let notes = folder.succeeds("in -o flat");
    assert!(
        notes.contains("notes.txt") && notes.contains("--recursive"),
        "{notes}"
    );
    assert_eq!(folder.names("flat"), ["0.png", "scan.001.png"]);

    for _ in 0..2 {
        folder.succeeds("in --recursive --format bmp -o in/out");
        assert_eq!(folder.names("in/out"), ["0.bmp", "scan.001.bmp", "trip"]);
        assert_eq!(folder.names("in/out/trip"), ["B.bmp"]);
    }
}

#[test]
fn a_bad_file_does_not_stop_the_rest_and_a_batch_resumes() {
    let folder = with_inputs(4);
    let whole = folder.read("in/1.png");
    folder.write("in/1.png", &whole[..100]);
    let output = folder.run("in --gaussian 2 -o out");
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("1.png: the PNG data is cut short"),
        "{message}"
    );
    assert!(message.ends_with("3 written, 1 failed\n"), "{message}");
    assert_eq!(folder.names("out"), ["0.png", "2.png", "3.png"]);

    folder.write("in/1.png", whole);
    folder.write("out/0.png", "kept");
    let notes = folder.succeeds("in --gaussian 2 -o out --skip-existing");
    assert_eq!(notes, "cl-filter: 1 written, 3 already there\n");
    assert_eq!(folder.read("out/0.png"), b"kept");
    assert_blurred(&folder.open("in/1.png"), 2.0, &folder.open("out/1.png"));
}

#[test]
fn pipes_carry_images() {
    let folder = with_inputs(1);
    for (flags, format) in [
        ("", ImageFormat::Png),
        (" --format tiff", ImageFormat::Tiff),
    ] {
        let mut command = folder.command(&format!("- --gaussian 2 -o -{flags}"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(&folder.read("in/0.png"))
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        let blurred = image::load_from_memory_with_format(&output.stdout, format).unwrap();
        assert_blurred(&folder.open("in/0.png"), 2.0, &blurred);
    }
    folder.fails("- -o out.png", 1, &["standard input", "empty"]);
    folder.fails("- in -o out", 2, &["standard input"]);
}

#[test]
fn the_profile_names_every_step() {
    let report = with_inputs(2).succeeds("in --gaussian 2 --invert -o out --profile");
    let mut rest = &report[..];
    for step in [
        "2 files",
        "decode",
        "upload",
        "--gaussian",
        "--invert",
        "download",
        "encode",
        "write",
    ] {
        rest = rest
            .split_once(step)
            .unwrap_or_else(|| panic!("no {step} in {report}"))
            .1;
    }
}

/// The test script installs PoCL on Linux alone.
#[cfg(target_os = "linux")]
#[test]
fn all_devices_share_a_batch() {
    let folder = with_inputs(8);
    let mut command = folder.command("in --gaussian 2 -o out --device all --profile");
    // The driver is `pthread` up to PoCL 3, and `cpu` after.
    let output = command
        .env("POCL_DEVICES", "pthread pthread cpu cpu")
        .env_remove("OCL_ICD_VENDORS")
        .env_remove("CL_DEVICE")
        .output()
        .unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{report}");
    let devices = report.lines().filter(|line| line.starts_with("device"));
    assert!(
        devices.filter(|line| !line.ends_with(" 0 files")).count() >= 2,
        "{report}"
    );
    assert_all_blurred(&folder);
}

/// On PoCL, so that no desktop's GPU is kept busy.
#[cfg(target_os = "linux")]
#[test]
fn a_device_that_does_not_answer_in_time_ends_the_batch() {
    let folder = Folder::new();
    for i in 0..3 {
        folder.save(&format!("in/{i}.bmp"), &noise((1000, 1000), Rgb8));
    }
    let output = folder.run("in --bilateral 300 --timeout 0.2 --jobs 1 --device pocl -o out");
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(
        message.contains("0.bmp") && message.contains("--timeout"),
        "{message}"
    );
    assert!(
        message.contains("2 not tried because no device answers"),
        "{message}"
    );
    assert_eq!(folder.names("out"), [""; 0]);
}
