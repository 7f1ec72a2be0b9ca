//! `cl-filter` as its users run it, on files that each test makes.

mod common;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use cl_filters::file;
use cl_filters::image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
use cl_filters::image::{ColorType::*, DynamicImage, ImageEncoder};
use common::{assert_blurred, image_of, levels, noise};
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(name: &str, image: &DynamicImage) -> Self {
        let folder = Self::new();
        image.save(folder.path(name)).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self, name: &str) -> DynamicImage {
        cl_filters::image::open(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        names.sort();
        names
    }

    fn run(&self, args: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cl-filter"));
        command
            .args(args.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    /// Returns the notes that it printed.
    #[track_caller]
    fn succeeds(&self, args: &str) -> String {
        let output = self.run(args);
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{args}: {notes}");
        notes
    }

    /// Expects one line with all of `words` in it, and no new file.
    #[track_caller]
    fn fails(&self, args: &str, status: i32, words: &[&str]) {
        let before = self.names();
        let output = self.run(args);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}: {message}");
        assert_eq!(message.lines().count(), 1, "{args}: {message}");
        assert!(
            words.iter().all(|word| message.contains(word)),
            "{args}: {message}"
        );
        assert_eq!(self.names(), before);
    }
}

#[test]
fn blurs_a_file_and_keeps_its_colour_type() {
    for (color, name) in [
        (L8, "a.png"),
        (Rgb8, "a.jpg"),
        (Rgba16, "a.png"),
        (Rgb32F, "a.tiff"),
    ] {
        let folder = Folder::with(name, &noise((33, 21), color));
        let out = if color == Rgb32F {
            "out.tiff"
        } else {
            "out.png"
        };
        assert_eq!(
            folder.succeeds(&format!("{name} --gaussian 2 -o {out}")),
            ""
        );
        assert_blurred(&folder.open(name), 2.0, &folder.open(out));
    }
}

#[test]
fn the_content_tells_the_format() {
    let image = noise((5, 4), Rgb8);
    let folder = Folder::with("a.png", &image);
    fs::rename(folder.path("a.png"), folder.path("a.jpg")).unwrap();
    folder.succeeds("a.jpg -o out.png");
    assert_eq!(folder.open("out.png"), image);
}

#[test]
fn the_exif_orientation_is_applied() {
    let folder = Folder::new();
    let mut encoder = JpegEncoder::new(fs::File::create(folder.path("a.jpg")).unwrap());
    // A big-endian TIFF directory with one entry: orientation (0x112) 6, a quarter turn clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    noise((16, 8), L8).write_with_encoder(encoder).unwrap();
    folder.succeeds("a.jpg -o out.png");
    assert_eq!(folder.open("out.png"), folder.open("a.jpg").rotate90());
}

#[test]
fn the_colour_profile_is_kept_or_its_loss_is_said() {
    let folder = Folder::new();
    let profile = [&[0; 16][..], b"RGB ", &[7; 120]].concat();
    let mut encoder = PngEncoder::new(fs::File::create(folder.path("a.png")).unwrap());
    encoder.set_icc_profile(profile.clone()).unwrap();
    encoder.write_image(&[1, 2, 3], 1, 1, Rgb8.into()).unwrap();
    for out in ["out.png", "out.jpg", "out.webp", "out.tiff"] {
        assert_eq!(folder.succeeds(&format!("a.png -o {out}")), "");
        assert_eq!(
            file::read(folder.path(out)).unwrap().icc_profile.as_ref(),
            Some(&profile),
            "{out}"
        );
    }
    assert!(folder.succeeds("a.png -o out.bmp").contains("ICC profile"));
}

#[test]
fn transparency_in_a_jpeg_becomes_white_and_is_said() {
    let folder = Folder::with("clear.png", &image_of((8, 8), La8, |_| 0.0));
    let notes = folder.succeeds("clear.png -o out.jpg");
    assert!(
        notes.contains("out.jpg") && notes.contains("over white"),
        "{notes}"
    );
    assert_eq!(folder.open("out.jpg"), image_of((8, 8), L8, |_| 1.0));

    let folder = Folder::with("opaque.png", &image_of((8, 8), Rgba8, |_| 1.0));
    assert_eq!(folder.succeeds("opaque.png -o out.jpg"), "");
}

#[test]
fn every_colour_type_goes_into_every_format() {
    let folder = Folder::new();
    for color in [
        L8, La8, Rgb8, Rgba8, L16, La16, Rgb16, Rgba16, Rgb32F, Rgba32F,
    ] {
        let image = image_of((9, 7), color, |_| 0.6);
        for extension in ["png", "jpg", "tiff", "webp", "bmp", "gif"] {
            let path = folder.path(&format!("out.{extension}"));
            let changes = file::Output::new(&path)
                .unwrap()
                .write(&image.clone().into())
                .unwrap();
            let back = file::read(&path).unwrap().image;
            let case = format!("{color:?} as {extension}: {changes:?}");
            if changes.is_empty() {
                assert_eq!(back.to_rgba16(), image.to_rgba16(), "{case}");
            }
            let flattened = changes.contains(&file::Change::Flattened);
            let expected = if flattened { 0.6 * 0.6 + 0.4 } else { 0.6 } * 255.0;
            assert!(
                (levels(&back.to_luma8().into())[0] - expected).abs() < 2.0,
                "{case}"
            );
        }
    }
}

#[test]
fn unreadable_inputs_give_one_line() {
    let folder = Folder::new();
    fs::write(folder.path("empty.png"), "").unwrap();
    fs::write(folder.path("text.png"), "not a picture").unwrap();
    fs::create_dir(folder.path("folder.png")).unwrap();
    folder.fails("missing.png -o out.png", 1, &["cannot read missing.png"]);
    folder.fails("empty.png -o out.png", 1, &["empty.png", "is empty"]);
    folder.fails("text.png -o out.png", 1, &["text.png", "not a PNG"]);
    folder.fails("folder.png -o out.png", 1, &["cannot read folder.png"]);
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
fn a_huge_image_is_refused_from_its_header() {
    let folder = Folder::with("a.bmp", &noise((2, 2), Rgb8));
    let mut bytes = fs::read(folder.path("a.bmp")).unwrap();
    bytes[18..26].copy_from_slice(&[60_000u32.to_le_bytes(); 2].concat());
    fs::write(folder.path("a.bmp"), bytes).unwrap();
    folder.fails("a.bmp -o out.png", 1, &["a.bmp", "60000x60000", "2 GiB"]);
}

#[test]
fn bad_arguments_give_one_line() {
    let folder = Folder::with("a.png", &noise((2, 2), L8));
    for sigma in ["-1", "NaN", "inf", "-inf"] {
        folder.fails(
            &format!("a.png --gaussian {sigma} -o out.png"),
            2,
            &[sigma, "0 or more"],
        );
    }
    folder.fails("a.png --gaussian 1,5 -o out.png", 2, &["1,5", "a number"]);
    folder.fails(
        "a.png --gausian 1 -o out.png",
        2,
        &["--gausian", "--gaussian"],
    );
    folder.fails("a.png --gaussian 1", 2, &["--output"]);
    folder.fails(
        "a.png --gaussian 1 --device abacus -o out.png",
        1,
        &["abacus"],
    );
}

#[test]
fn unwritable_outputs_give_one_line() {
    let folder = Folder::with("a.png", &noise((2, 2), L8));
    fs::create_dir(folder.path("folder.png")).unwrap();
    folder.fails("a.png -o out.xyz", 1, &["out.xyz", "extension"]);
    folder.fails("a.png -o nowhere/out.png", 1, &["no folder nowhere"]);
    folder.fails(
        "a.png -o folder.png",
        1,
        &["folder.png", "not an ordinary file"],
    );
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
fn listed_devices_can_be_chosen() {
    let folder = Folder::with("a.png", &noise((9, 9), L8));
    let list = String::from_utf8(folder.run("--list-devices").stdout).unwrap();
    let chosen: Vec<_> = list
        .lines()
        .filter_map(|line| line.strip_prefix("* "))
        .collect();
    assert_eq!(chosen.len(), 1, "{list}");
    let (index, _) = chosen[0].split_once(':').unwrap();
    folder.succeeds(&format!("a.png --gaussian 2 --device {index} -o out.png"));
    assert_blurred(&folder.open("a.png"), 2.0, &folder.open("out.png"));
}
