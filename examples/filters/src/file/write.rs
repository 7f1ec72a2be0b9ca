//! Encoding a file, all or nothing.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use image::codecs::{bmp, gif, jpeg, png, tiff, webp};
use image::{DynamicImage, ImageEncoder, ImageFormat};

use super::fit::{Change, fit};
use super::{FORMATS, Picture};
use crate::error::{Cause, Error, Result};

const JPEG_QUALITY: u8 = 90;

/// Where an image is to be written. Make it first: a bad name is then found before any work is done.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    format: ImageFormat,
}

impl Output {
    /// An output in the format that the extension of `path` names. Nothing is written yet.
    ///
    /// # Errors
    /// [`Error::Write`] if the extension names no format, or the folder does not exist.
    pub fn new(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let source = match ImageFormat::from_path(&path) {
            Ok(_) if !folder_of(&path).is_dir() => {
                format!("there is no folder {}", folder_of(&path).display())
            }
            Ok(
                format @ (ImageFormat::Png
                | ImageFormat::Jpeg
                | ImageFormat::Tiff
                | ImageFormat::WebP
                | ImageFormat::Bmp
                | ImageFormat::Gif),
            ) => return Ok(Self { path, format }),
            _ => format!("its extension must name a format: {FORMATS}"),
        };
        Err(Error::Write {
            path,
            source: source.into(),
        })
    }

    /// Writes the picture, and returns what had to change for the format to hold it.
    ///
    /// The file appears whole or not at all: after an error, an older one is as it was.
    pub fn write(&self, picture: &Picture) -> Result<Vec<Change>> {
        let write = || -> Result<_, Cause> {
            let (bytes, changes) = encode(picture, self.format)?;
            replace(&self.path, &bytes)?;
            Ok(changes)
        };
        write().map_err(|source| Error::Write {
            path: self.path.clone(),
            source,
        })
    }
}

fn encode(picture: &Picture, format: ImageFormat) -> Result<(Vec<u8>, Vec<Change>), Cause> {
    let (image, mut changes) = fit(&picture.image, format);
    let profile = picture
        .icc_profile
        .as_deref()
        .filter(|profile| describes(profile, &image));
    let mut bytes = Cursor::new(Vec::new());
    let out = &mut bytes;
    let has_profile = match format {
        ImageFormat::Jpeg => encode_with(
            jpeg::JpegEncoder::new_with_quality(out, JPEG_QUALITY),
            &image,
            profile,
        ),
        ImageFormat::Tiff => encode_with(tiff::TiffEncoder::new(out), &image, profile),
        ImageFormat::WebP => encode_with(webp::WebPEncoder::new_lossless(out), &image, profile),
        ImageFormat::Bmp => encode_with(bmp::BmpEncoder::new(out), &image, profile),
        ImageFormat::Gif => encode_with(gif::GifEncoder::new_with_speed(out, 10), &image, profile),
        _ => encode_with(png::PngEncoder::new(out), &image, profile),
    }?;
    if picture.icc_profile.is_some() && !has_profile {
        changes.push(Change::ProfileDropped);
    }
    Ok((bytes.into_inner(), changes))
}

/// Returns whether the profile was written too.
fn encode_with(
    mut encoder: impl ImageEncoder,
    image: &DynamicImage,
    profile: Option<&[u8]>,
) -> Result<bool, Cause> {
    let has_profile = profile.is_some_and(|bytes| encoder.set_icc_profile(bytes.to_vec()).is_ok());
    encoder.write_image(
        image.as_bytes(),
        image.width(),
        image.height(),
        image.color().into(),
    )?;
    Ok(has_profile)
}

/// Whether the profile's header names the image's colour space. A CMYK file's does not, once decoded.
fn describes(profile: &[u8], image: &DynamicImage) -> bool {
    let space: &[u8] = if image.color().has_color() {
        b"RGB "
    } else {
        b"GRAY"
    };
    profile.get(16..20) == Some(space)
}

/// Writes a temporary file beside `path`, and renames it.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link: the file that it points to is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it exists, and is not an ordinary file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it exists, and is read-only"));
    }
    // Made by hand to get a new file's usual permissions, not a temporary file's private ones.
    let mut file = tempfile::Builder::new()
        .prefix(".cl-filter")
        .make_in(folder_of(&path), |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
