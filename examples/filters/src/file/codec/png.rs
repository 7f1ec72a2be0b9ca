//! The PNG chunks that the codec passes over.

/// The signature and the header chunk, whose length is fixed.
const HEADER_BYTES: usize = 33;

/// Each chunk before the pixels, whole: its length, its name, its data and its checksum.
fn leading_chunks(png: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = png.get(HEADER_BYTES..).unwrap_or_default();
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        rest.split_off(..length.checked_add(12)?)
    })
    .take_while(|chunk| name(chunk) != b"IDAT")
}

fn name(chunk: &[u8]) -> &[u8] {
    &chunk[4..8]
}

fn first_number(chunk: &[u8]) -> Option<u32> {
    chunk[8..].first_chunk().copied().map(u32::from_be_bytes)
}

fn is_intact(chunk: &[u8]) -> bool {
    chunk.ends_with(&crc32fast::hash(&chunk[4..chunk.len() - 4]).to_be_bytes())
}

pub(super) fn is_animated(png: &[u8]) -> bool {
    leading_chunks(png).any(|chunk| name(chunk) == b"acTL" && first_number(chunk) > Some(1))
}

/// The chunks that say, as an ICC profile would, what the samples mean.
pub(super) fn colour_chunks(png: &[u8]) -> Vec<Vec<u8>> {
    leading_chunks(png)
        .filter(|chunk| matches!(name(chunk), b"gAMA" | b"cHRM" | b"sRGB" | b"cICP"))
        .filter(|chunk| is_intact(chunk))
        .map(<[u8]>::to_vec)
        .collect()
}

/// Whether the chunks give a gamma other than the 1/2.2 that viewers assume.
pub(in crate::file) fn has_unusual_gamma(chunks: &[Vec<u8>]) -> bool {
    chunks
        .iter()
        .filter(|chunk| name(chunk) == b"gAMA")
        .filter_map(|chunk| first_number(chunk))
        .any(|gamma| gamma.abs_diff(45_455) > 1_000)
}

pub(in crate::file) fn insert_chunks(png: &mut Vec<u8>, chunks: &[Vec<u8>]) {
    png.splice(HEADER_BYTES..HEADER_BYTES, chunks.concat());
}
