//! MNIST's format: two zero bytes, a type, the number of axes, then each length. All is big-endian.

use super::array::{Kind, Layout};
use super::error::ReadError;

pub fn is_idx(bytes: &[u8]) -> bool {
    matches!(bytes, [0, 0, 0x08 | 0x09 | 0x0B..=0x0E, 1..=255, ..])
}

pub fn layout(bytes: &[u8]) -> Result<Layout, ReadError> {
    let (kind, size) = match bytes[2] {
        0x08 => (Kind::Unsigned, 1),
        0x09 => (Kind::Signed, 1),
        0x0B => (Kind::Signed, 2),
        0x0C => (Kind::Signed, 4),
        0x0D => (Kind::Float, 4),
        _ => (Kind::Float, 8),
    };
    if bytes[3] == 1 {
        return Err(ReadError::Unsupported("this idx file holds labels; choose the file of images".into()));
    }
    let start = 4 + 4 * usize::from(bytes[3]);
    let lengths = bytes.get(4..start).ok_or_else(|| ReadError::Damaged("its header is incomplete".into()))?;
    let shape = lengths.as_chunks().0.iter().map(|length| u32::from_be_bytes(*length) as usize).collect();
    Ok(Layout { shape, start, kind, size, big_endian: true, column_major: false })
}
