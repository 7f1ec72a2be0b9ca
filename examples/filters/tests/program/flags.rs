//! The command line.

use cl_filters::image::{ColorType::*, DynamicImage};
use cl_filters::*;

use crate::common::{assert_blurred, noise};
use crate::folder::{Folder, context};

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
    for (flag, words) in [
        ("--median 1.5", "whole number"),
        ("--resize 800", "800x600"),
        ("--resize 0x5", "not 0"),
        ("--sharpen -1", "--sharpen -1"),
        ("--sobel=z", "x, y or xy"),
        ("--convolve nowhere.csv", "nowhere.csv"),
        ("--convolve a.png", "not text"),
        ("--quality 0", "1..=100"),
        ("--max-pixels lots", "80M"),
        ("--timeout 0", "above 0"),
        ("--jobs 0", "above 0"),
        ("--normalize", "--convolve"),
        ("--interpolation bilinear", "--resize"),
        ("--emboss", "'--emboss' found (see --help)"),
    ] {
        folder.fails(&format!("a.png {flag} -o out.png"), 2, &[words]);
    }
    folder.fails("a.png --gaussian 1", 2, &["--output"]);
    folder.fails(
        "a.png --gaussian 1 --device abacus -o out.png",
        1,
        &["abacus"],
    );
}

#[test]
fn a_setting_that_is_unlikely_to_be_meant_gets_a_note() {
    let folder = Folder::with("a.png", &noise((2, 2), Rgb8));
    let notes = folder.succeeds("a.png --quality 50 -o out.webp");
    assert!(notes.contains("JPEG alone"), "{notes}");
    assert_eq!(folder.succeeds("a.png --quality 50 -o out.jpg"), "");
    let notes = folder.succeeds("a.png --threshold 0.4 -o out.png");
    assert!(notes.contains("write 40%"), "{notes}");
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

fn by_library(image: &DynamicImage, pipeline: &Pipeline) -> Result<DynamicImage> {
    pipeline.run(&Target::new(&context()?), image)
}

#[test]
fn each_flag_is_its_filter_in_the_order_given() -> Result<()> {
    let image = noise((40, 30), Rgb8);
    let folder = Folder::with("a.png", &image);
    let new = Pipeline::new;
    for (flags, pipeline) in [
        (
            "--invert --gamma 2 --invert --dilate 2 --erode 1 --median 1 --box 1 --sharpen",
            (new()
                .then(Invert::new())
                .then(Gamma::new(2.0)?)
                .then(Invert::new()))
            .then(Dilate::new(2))
            .then(Erode::new(1))
            .then(Median::new(1)?)
            .then(BoxBlur::new(1))
            .then(Sharpen::default()),
        ),
        (
            "--resize 30x --rotate -90 --bilateral 1,50 --resize x25 --sharpen 0.5 --sobel",
            (new().then(Resize::to_width(30)?).then(Rotate::new(-90.0)?))
                .then(Bilateral::new(1.0, 50.0)?)
                .then(Resize::to_height(25)?)
                .then(Sharpen::new(0.5)?)
                .then(Sobel::Magnitude),
        ),
        (
            "--sobel Y --resize 21x17 --interpolation bilinear --grayscale --equalize --threshold 40%",
            (new()
                .then(Sobel::Y)
                .then(Resize::new(21, 17)?.with(Interpolation::Bilinear)))
            .then(Grayscale::new())
            .then(Equalize::new())
            .then(Threshold::new(102.0)?),
        ),
    ] {
        // The input follows the flags, where an optional value could be mistaken for it.
        assert_eq!(folder.succeeds(&format!("{flags} a.png -o out.png")), "");
        assert_eq!(
            folder.open("out.png"),
            by_library(&image, &pipeline)?,
            "{flags}"
        );
    }
    Ok(())
}

#[test]
fn a_matrix_comes_from_a_file_or_the_command_line() -> Result<()> {
    let image = noise((9, 8), Rgb8);
    let folder = Folder::with("a.png", &image);
    let matrix = Convolve::new(3, 2, [0.5, 0.25, 0.0, 0.0, 0.0, 0.25])?;
    let expected = by_library(&image, &Pipeline::new().then(matrix))?;
    folder.write("m.csv", "\u{feff}0,5;0,25;0\r\n0;0;0,25\r\n");
    for matrix in ["m.csv", "2,1,0;0,0,1 --normalize"] {
        assert_eq!(
            folder.succeeds(&format!("a.png --convolve {matrix} -o out.png")),
            ""
        );
        assert_eq!(folder.open("out.png"), expected, "{matrix}");
    }
    let notes = folder.succeeds("a.png --convolve 2,1,0;0,0,1 -o out.png");
    assert!(
        notes.contains("add up to 4") && notes.contains("--normalize"),
        "{notes}"
    );
    Ok(())
}

#[test]
fn completions_name_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let output = Folder::new().run(&format!("--completions {shell}"));
        let script = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{shell}");
        assert!(
            script.contains("bilateral") && script.contains("skip-existing"),
            "{shell}"
        );
        // In zsh, this would end the completion of flags at the first input.
        assert!(!script.contains("'*::"), "{shell}");
    }
}
