//! Long lists of numbers inside a link: `z.`, then their JSON, deflated, in base 64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use serde_json::Value;
use std::io::Read;

pub const PREFIX: &str = "z.";
/// Of a document. Parsed numbers take about forty times the room of their text, so larger data belongs in a file.
const MAX_BYTES: usize = 16 << 20;
/// Of a document with few enough numbers: an imported model's have up to 16 characters each.
const MAX_MODEL_BYTES: usize = 48 << 20;
const MAX_MODEL_NUMBERS: usize = 2_200_000;

/// Whether this text is within the limits of a document.
pub fn fits(text: &[u8]) -> bool {
    let commas = || text.iter().filter(|&&byte| byte == b',').count();
    text.len() <= MAX_BYTES || text.len() <= MAX_MODEL_BYTES && commas() <= MAX_MODEL_NUMBERS
}

/// A full stop stands for `_`, which Markdown would read as emphasis.
pub fn pack(value: &Value) -> String {
    let mut bytes = Vec::new();
    // Reading from memory cannot fail.
    DeflateEncoder::new(value.to_string().as_bytes(), Compression::best()).read_to_end(&mut bytes).ok();
    format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes).replace('_', "."))
}

/// `None` if the text is damaged, or would unpack to more than a document may hold.
pub fn unpack(text: &str) -> Option<Value> {
    let bytes = URL_SAFE_NO_PAD.decode(text.strip_prefix(PREFIX)?.replace('.', "_")).ok()?;
    let mut json = Vec::new();
    DeflateDecoder::new(&bytes[..]).take(MAX_MODEL_BYTES as u64).read_to_end(&mut json).ok()?;
    fits(&json).then(|| serde_json::from_slice(&json).ok())?
}
