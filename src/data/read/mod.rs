//! Turns a user's file into a table of numbers, and says what it set aside.
//!
//! The kind of file is told from its bytes, never from its name.

mod array;
mod error;
mod idx;
mod limits;
pub mod npy;
pub mod npz;
mod table;
mod text;
mod unpack;
mod words;

use std::borrow::Cow;

pub use array::Array;
pub use error::{Place, ReadError};
pub use limits::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS};
pub use table::{Table, Values};
use unpack::unpack;
pub use words::quoted;

/// Formats that people may well try, by their first bytes.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "a zip archive, such as a workbook or a .npz file"),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook"),
    (b"\x89PNG", "a picture"),
    (b"\xFF\xD8\xFF", "a picture"),
    (b"%PDF", "a PDF document"),
    (b"PAR1", "a Parquet file"),
    (b"\x89HDF", "an HDF5 file"),
    (b"MATLAB 5", "a MATLAB file"),
];

/// Reads delimited text, NumPy's `.npy` or MNIST's idx, each gzipped or not.
pub fn read(bytes: &[u8]) -> Result<Table, ReadError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let bytes: Cow<[u8]> = if bytes.starts_with(b"\x1F\x8B") {
        unpack(|| flate2::bufread::MultiGzDecoder::new(bytes), MAX_FILE_BYTES)?.into()
    } else {
        bytes.into()
    };
    if let Some((_, kind)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        Err(ReadError::Foreign(kind))
    } else if bytes.starts_with(npy::MAGIC) {
        npy::layout(&bytes)?.table(bytes, "a NumPy array")
    } else if idx::is_idx(&bytes) {
        idx::layout(&bytes)?.table(bytes, "an idx file")
    } else {
        text::read(&bytes)
    }
}
