//! The fields of a BMP's header that the codec keeps to itself.

/// Where the second header starts. Its first field is its own length.
const INFO: usize = 14;
const OS2_INFO_BYTES: usize = 12;
const V5_INFO_BYTES: usize = 124;

fn field(bmp: &[u8], at: usize) -> Option<usize> {
    let bytes = bmp.get(INFO + at..)?.first_chunk()?;
    Some(u32::from_le_bytes(*bytes) as usize)
}

pub(super) fn has_palette(bmp: &[u8]) -> bool {
    let bits_per_pixel = match field(bmp, 0) {
        Some(OS2_INFO_BYTES) => 10,
        _ => 14,
    };
    matches!(bmp.get(INFO + bits_per_pixel), Some(1..=8))
}

pub(super) fn icc_profile(bmp: &[u8]) -> Option<Vec<u8>> {
    const EMBEDDED: usize = u32::from_be_bytes(*b"MBED") as usize;
    let [header, space, start, length] = [0, 56, 112, 116].map(|at| field(bmp, at));
    if header? < V5_INFO_BYTES || space? != EMBEDDED {
        return None;
    }
    Some(bmp[INFO..].get(start?..)?.get(..length?)?.to_vec())
}
