//! Rewriting a TIFF in memory, where the decoder would refuse or misread it.

use std::io::Cursor;

use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::error::Cause;

const BLACK_IS_ZERO: u8 = 1;
const PALETTE: u16 = 3;
const NO_PREDICTOR: u8 = 1;
const UNCOMPRESSED: u16 = 1;
const PACK_BITS: u16 = 32_773;
const LOW_BIT_FIRST: u16 = 2;

/// Returns the palette, if there is one: its indexes are then read as grey.
pub(super) fn adapt(bytes: &mut [u8]) -> Result<Option<Vec<u16>>, Cause> {
    let mut decoder = Decoder::new(Cursor::new(&*bytes))?;
    let directory = decoder.ifd_pointer().ok_or("there is no page")?.0 as usize;
    let [model, compression, predictor, fill_order] = [
        Tag::PhotometricInterpretation,
        Tag::Compression,
        Tag::Predictor,
        Tag::FillOrder,
    ]
    .map(|tag| decoder.get_tag_unsigned::<u16>(tag).ok());
    let palette = (model == Some(PALETTE)).then(|| decoder.get_tag_u16_vec(Tag::ColorMap));
    let [starts, lengths] = [Tag::StripOffsets, Tag::StripByteCounts]
        .map(|tag| decoder.get_tag_u64_vec(tag).unwrap_or_default());

    if palette.is_some() {
        relabel(
            bytes,
            directory,
            Tag::PhotometricInterpretation,
            BLACK_IS_ZERO,
        )?;
    }
    // Writers leave this tag on data that it does not apply to, and libtiff ignores it there.
    if predictor.is_some() && matches!(compression, None | Some(UNCOMPRESSED | PACK_BITS)) {
        relabel(bytes, directory, Tag::Predictor, NO_PREDICTOR)?;
    }
    // As fax machines write.
    if fill_order == Some(LOW_BIT_FIRST) {
        if starts.is_empty() {
            return Err("tiles with the low bit first are not supported".into());
        }
        for (start, length) in starts.into_iter().zip(lengths) {
            let strip = bytes.get_mut(start as usize..start.saturating_add(length) as usize);
            for byte in strip.ok_or("cut short")? {
                *byte = byte.reverse_bits();
            }
        }
    }
    Ok(palette.transpose()?)
}

/// Changes a tag whose value is from 1 to 255.
fn relabel(bytes: &mut [u8], directory: usize, tag: Tag, value: u8) -> Result<(), Cause> {
    let is_big = bytes[2..4].contains(&43);
    let (count_bytes, entry_bytes, value_at) = if is_big { (8, 20, 12) } else { (2, 12, 8) };
    let number = match bytes[0] {
        b'I' => tag.to_u16().to_le_bytes(),
        _ => tag.to_u16().to_be_bytes(),
    };
    let entries = bytes.get_mut(directory + count_bytes..).unwrap_or_default();
    let old = entries
        .chunks_exact_mut(entry_bytes)
        .find(|entry| entry.starts_with(&number))
        .and_then(|entry| entry[value_at..].iter_mut().find(|byte| **byte != 0));
    *old.ok_or_else(|| format!("the {tag:?} tag has no value"))? = value;
    Ok(())
}
