//! The one place where bytes become text, for tables and experiments alike.

use encoding::all::{UTF_8, WINDOWS_1252};
use encoding::{DecoderTrap, Encoding};

/// `encoding_rs` would add its Asian tables, 130 kB, to every visitor's download.
pub fn decode(bytes: &[u8]) -> String {
    let as_windows_saves =
        DecoderTrap::Call(|_, bytes, text| WINDOWS_1252.decode_to(bytes, DecoderTrap::Replace, text).is_ok());
    encoding::decode(bytes, as_windows_saves, UTF_8).0.unwrap_or_default()
}
