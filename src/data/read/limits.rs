pub const MAX_FILE_BYTES: usize = 256_000_000;
pub const MAX_ROWS: usize = 200_000;
pub const MAX_COLUMNS: usize = 16_384;
