//! NumPy's `.npy` format, versions 1 to 3, for arrays of plain numbers.

use super::array::{Array, Kind, Layout};
use super::error::ReadError;
use super::words::quoted;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_AXES: usize = 64;

pub fn read(bytes: &[u8]) -> Result<Array, ReadError> {
    layout(bytes)?.array(bytes)
}

/// A file of little-endian f32, in row-major order.
pub fn write(array: &Array) -> Vec<u8> {
    let mut bytes = float_header(&array.shape);
    bytes.extend(array.values.iter().flat_map(f32::to_le_bytes));
    bytes
}

pub(super) fn float_header(shape: &[usize]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({shape}), }}");
    // The format asks that the numbers start at a multiple of 64 bytes.
    let prefix = MAGIC.len() + 4;
    let length = (prefix + header.len() + 1).next_multiple_of(64) - prefix;
    let header = format!("{header:<0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes()].concat()
}

pub(super) fn layout(bytes: &[u8]) -> Result<Layout, ReadError> {
    let damaged = || ReadError::Damaged("its NumPy header cannot be read".into());
    let (header, start) = header(bytes).ok_or_else(damaged)?;
    let descr = entry(header, "descr").ok_or_else(damaged)?;
    let name = descr.split(['\'', '"']).nth(1).unwrap_or_default();
    let (kind, size) = number_type(name).filter(|_| !descr.starts_with('[')).ok_or_else(|| {
        let held =
            if descr.starts_with('[') { "records".into() } else { format!("the type {}", quoted(name)) };
        ReadError::Unsupported(format!("the array holds {held}; save it as booleans, integers or floats"))
    })?;
    let shape = entry(header, "shape").and_then(shape).ok_or_else(damaged)?;
    let column_major = entry(header, "fortran_order").ok_or_else(damaged)?.starts_with("True");
    Ok(Layout { shape, start, kind, size, big_endian: name.starts_with('>'), column_major })
}

/// The header's text, which is a Python dictionary, and where the numbers start.
fn header(bytes: &[u8]) -> Option<(&str, usize)> {
    let (length, rest) = match bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (header, numbers) = rest.split_at_checked(length as usize)?;
    Some((str::from_utf8(header).ok()?, bytes.len() - numbers.len()))
}

/// The header from a key's value onwards.
fn entry<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(key)?.1.split_once(':')?.1.trim_start())
}

fn number_type(name: &str) -> Option<(Kind, usize)> {
    let (letter, size) = name.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
    match (letter, size.parse().ok()?) {
        ("b" | "u", size @ (1 | 2 | 4 | 8)) => Some((Kind::Unsigned, size)),
        ("i", size @ (1 | 2 | 4 | 8)) => Some((Kind::Signed, size)),
        ("f", size @ (2 | 4 | 8)) => Some((Kind::Float, size)),
        _ => None,
    }
}

fn shape(text: &str) -> Option<Vec<usize>> {
    let lengths = text.strip_prefix('(')?.split_once(')')?.0.splitn(MAX_AXES, ',');
    // Python 2 wrote long integers as 8L.
    let lengths =
        lengths.map(|length| length.trim().trim_end_matches('L')).filter(|length| !length.is_empty());
    lengths.map(|length| Some(usize::try_from(length.parse::<u64>().ok()?).unwrap_or(usize::MAX))).collect()
}
