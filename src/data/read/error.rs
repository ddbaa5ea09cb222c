use std::fmt;

use super::limits::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS};
use super::words::counted;

/// A cell's position, counted from 1 as in the user's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("the file is empty")]
    Empty,
    #[error("the file has no rows of numbers, true/false or yes/no; it starts with {0}")]
    NoRows(String),
    #[error("every column is an index, a label or text; data must be numbers, true/false or yes/no")]
    NoColumns,
    #[error("the file is {0}; save the data as CSV or as one .npy array")]
    Foreign(&'static str),
    #[error("the file is larger than the limit of {} MB once unpacked", MAX_FILE_BYTES / 1_000_000)]
    TooLarge,
    #[error("the file has more than the limit of {},000 rows", MAX_ROWS / 1000)]
    TooManyRows,
    #[error("the file has more than the limit of {},{} columns", MAX_COLUMNS / 1000, MAX_COLUMNS % 1000)]
    TooManyColumns,
    #[error("the file is damaged or cut short: {0}")]
    Damaged(String),
    #[error("{0}")]
    Unsupported(String),
    #[error(
        "row {row} has {} but row {usual_row} has {usual}, so column {} is {}",
        counted(*.cells, "cell"), .cells.min(.usual) + 1, if .cells < .usual { "missing" } else { "extra" }
    )]
    Ragged { row: usize, cells: usize, usual_row: usize, usual: usize },
    #[error("{place} is {text}; it must be a finite number, true/false or yes/no")]
    BadCell { place: Place, text: String },
    #[error("{place} opens a quotation mark that is never closed")]
    OpenQuote { place: Place },
    #[error(
        "{place} has a comma that may mark decimals or thousands; \
         save the file with decimal points and no thousands separator"
    )]
    AmbiguousComma { place: Place },
    #[error(
        "{point} has a decimal point but {comma} has a comma; use one of them, and no thousands separator"
    )]
    MixedDecimals { point: Place, comma: Place },
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<(), ReadError> {
    if rows > MAX_ROWS {
        Err(ReadError::TooManyRows)
    } else if columns > MAX_COLUMNS {
        Err(ReadError::TooManyColumns)
    } else {
        Ok(())
    }
}
