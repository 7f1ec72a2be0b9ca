//! Nothing is lost, and every failure is one line.

use std::fs;

use cl_filters::image::{ColorType::*, DynamicImage};

use crate::common::noise;
use crate::folder::Folder;

#[test]
fn unreadable_inputs_give_one_line() {
    let folder = Folder::new();
    fs::write(folder.path("empty.png"), "").unwrap();
    fs::write(folder.path("text.png"), "not a picture").unwrap();
    folder.write("phone.jpg", b"\0\0\0\x18ftypheic\0\0\0\0");
    fs::create_dir(folder.path("nothing")).unwrap();
    folder.fails("missing.png -o out.png", 1, &["cannot read missing.png"]);
    folder.fails("empty.png -o out.png", 1, &["empty.png", "is empty"]);
    folder.fails("text.png -o out.png", 1, &["text.png", "not a PNG"]);
    folder.fails("phone.jpg -o out.png", 1, &["phone.jpg", "HEIC"]);
    folder.fails("nothing -o out", 1, &["no PNG", "in nothing"]);
}

#[test]
fn truncated_inputs_give_one_line() {
    for name in ["a.png", "a.jpg", "a.tiff", "a.webp", "a.bmp", "a.gif"] {
        let folder = Folder::with(name, &noise((24, 24), Rgb8));
        let bytes = fs::read(folder.path(name)).unwrap();
        for len in [20, bytes.len() / 2, bytes.len() * 9 / 10] {
            fs::write(folder.path(name), &bytes[..len]).unwrap();
            folder.fails(&format!("{name} -o out.png"), 1, &["cannot read", name]);
        }
    }
}

#[test]
fn a_damaged_png_names_its_chunk() {
    let folder = Folder::with("a.png", &noise((4, 4), Rgb8));
    let mut bytes = folder.read("a.png");
    bytes[30] ^= 1;
    folder.write("a.png", bytes);
    let words = ["a.png: the PNG data is damaged: CRC error", "IHDR chunk"];
    folder.fails("a.png -o out.png", 1, &words);
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::with("too-wide.png", &DynamicImage::new(70_000, 1, L8));
    fs::write(folder.path("out.jpg"), "old").unwrap();
    folder.fails("too-wide.png -o out.jpg", 1, &["cannot write out.jpg"]);
    assert_eq!(fs::read(folder.path("out.jpg")).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let image = noise((2, 2), L8);
    let folder = Folder::with("a.png", &image);
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
    };
    folder.succeeds("a.png -o out.png");
    assert_eq!(mode("out.png"), mode("a.png"));

    fs::write(folder.path("out.png"), "old").unwrap();
    fs::set_permissions(folder.path("out.png"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("out.png", folder.path("link.png")).unwrap();
    folder.succeeds("a.png -o link.png");
    assert_eq!(
        (folder.open("out.png"), mode("out.png") & 0o777),
        (image, 0o640)
    );
}

#[test]
fn a_jpeg_that_lost_its_middle_is_an_error() {
    let folder = Folder::with("a.jpg", &noise((64, 64), Rgb8));
    let bytes = folder.read("a.jpg");
    folder.write("a.jpg", [&bytes[..bytes.len() / 2], b"\xff\xd9"].concat());
    folder.fails("a.jpg -o out.png", 1, &["cannot read a.jpg"]);
}

#[test]
fn the_pixel_limit_is_applied_from_the_header_and_can_be_moved() {
    let folder = Folder::with("a.bmp", &noise((40, 30), Rgb8));
    folder.succeeds("a.bmp --max-pixels 1.2k -o out.png");
    folder.fails(
        "a.bmp --max-pixels 1199 -o new.png",
        1,
        &["a.bmp", "40x30", "--max-pixels"],
    );
    folder.fails(
        "a.bmp --resize 90000x -o new.png",
        1,
        &["a.bmp", "90000x67500", "--max-pixels"],
    );

    let mut bytes = folder.read("a.bmp");
    bytes[18..26].copy_from_slice(&[60_000u32.to_le_bytes(); 2].concat());
    folder.write("a.bmp", bytes);
    folder.fails(
        "a.bmp -o new.png",
        1,
        &["a.bmp", "60000x60000", "500000000 pixels"],
    );
}

#[test]
fn strips_give_the_same_result() {
    let folder = Folder::with("a.png", &noise((70, 90), Rgb8));
    folder.succeeds("a.png --gaussian 2 --resize 50% -o whole.png");
    folder.succeeds("a.png --gaussian 2 --resize 50% --strip-size 40k -o strips.png");
    assert_eq!(folder.read("strips.png"), folder.read("whole.png"));
    folder.fails(
        "a.png --gaussian 2 --strip-size 100 -o new.png",
        1,
        &["a.png", "strip"],
    );
}

#[test]
fn unwritable_outputs_give_one_line() {
    let folder = Folder::with("a.png", &noise((2, 2), L8));
    fs::create_dir_all(folder.path("out/a.png")).unwrap();
    folder.fails("a.png -o out.xyz", 2, &["out.xyz", "extension"]);
    folder.fails("a.png -o out.jpg --format png", 2, &["out.jpg", "--format"]);
    folder.fails("a.png -o nowhere/out.png", 1, &["no folder nowhere"]);
    folder.fails("a.png -o out", 1, &["a.png", "not an ordinary file"]);
    folder.fails("a.png -o a.png/", 1, &["a.png"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with("a.png", &noise((2, 2), L8));
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = folder.command("a.png -o -").stdout(full).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains("standard output: No space left"),
        "{message}"
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_stops_half_way_leaves_the_old_file_and_no_other() {
    let folder = Folder::with("a.png", &noise((40, 40), Rgb8));
    folder.write("out.bmp", "old");
    let mut command = folder.command_after("ulimit -f 1", "a.png -o out.bmp");
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("out.bmp: File too large"), "{message}");
    assert_eq!(folder.names("."), ["a.png", "out.bmp"]);
    assert_eq!(folder.read("out.bmp"), b"old");
}

#[cfg(unix)]
#[test]
fn a_hang_up_is_ignored_under_nohup() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let image = noise((1024, 512), Rgb8);
    let folder = Folder::with("a.bmp", &image);
    let mut command = folder.command_after("trap '' HUP", "- -o out.bmp");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    // More than a pipe holds, so the program is reading by the time that this returns.
    pipe.write_all(&folder.read("a.bmp")).unwrap();
    let kill = ["-c".into(), format!("kill -HUP {}", child.id())];
    assert!(Command::new("sh").args(kill).status().unwrap().success());
    drop(pipe);
    assert!(child.wait().unwrap().success());
    assert!(folder.open("out.bmp") == image);
}

#[test]
fn an_input_is_overwritten_only_in_place() {
    let mut image = noise((5, 4), Rgb8);
    let folder = Folder::with("a.png", &image);
    for args in [
        "a.png -o a.png",
        "a.png -o ./a.png",
        "a.png -o .",
        ". -o .",
        ". -o new/..",
    ] {
        folder.fails(&format!("--invert {args}"), 1, &["a.png", "--in-place"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.png", folder.path("link.png")).unwrap();
        folder.fails(
            "a.png --invert -o link.png",
            1,
            &["link.png", "the input a.png"],
        );
        let input = fs::File::open(folder.path("a.png")).unwrap();
        let status = folder
            .command("- --invert -o a.png")
            .stdin(input)
            .output()
            .unwrap()
            .status;
        assert_eq!(status.code(), Some(1));
    }
    assert_eq!(folder.open("a.png"), image);

    folder.succeeds("a.png ./a.png --invert --in-place");
    image.invert();
    assert_eq!(folder.open("a.png"), image);
}

#[test]
fn two_inputs_never_share_an_output() {
    let folder = Folder::new();
    for name in ["a.png", "a.jpg", "more/a.png"] {
        folder.save(name, &noise((2, 2), L8));
    }
    folder.fails("a.png more -o out", 1, &["a.png and more", "both"]);
    folder.fails(
        "a.png a.jpg --format bmp -o out",
        1,
        &["a.png and a.jpg", "a.bmp"],
    );
    folder.fails("a.png a.jpg -o out.png", 2, &["out.png", "folder"]);
    folder.fails("a.png a.jpg -o -", 2, &["several inputs"]);
}
