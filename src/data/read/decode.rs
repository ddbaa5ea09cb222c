//! The one place where bytes become text, for tables and experiments alike.

use std::borrow::Cow;

use chardetng::EncodingDetector;
use encoding_rs::Encoding;

/// The detector is slow, so it sees only this much after the first byte that is not ASCII.
const MAX_DETECTED_BYTES: usize = 1 << 16;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + MAX_DETECTED_BYTES);
    let mut detector = EncodingDetector::new();
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, true).decode(bytes).0
}
