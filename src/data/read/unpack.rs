use std::io::{self, Read};

use super::error::ReadError;

/// Decompresses twice: once to count, so that a file past the limit is refused before any allocation.
/// The size that a compressed file declares cannot be trusted.
pub fn unpack<R: Read>(open: impl Fn() -> R, limit: usize) -> Result<Vec<u8>, ReadError> {
    let damaged = |error: io::Error| ReadError::Damaged(format!("it cannot be unpacked ({error})"));
    let size = io::copy(&mut open().take(limit as u64 + 1), &mut io::sink()).map_err(damaged)?;
    if size > limit as u64 {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = vec![0; size as usize];
    open().read_exact(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}
