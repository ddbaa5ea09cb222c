use std::fmt;

use super::limits::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS};
use super::words::counted;
use crate::data::MAX_CLASSES;

/// A cell's position, counted from 1 as in the user's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub row: usize,
    pub column: usize,
    /// Whether it is in the file of held-out rows.
    pub held_out: bool,
}

impl Place {
    pub fn new(row: usize, column: usize) -> Self {
        Self { row, column, held_out: false }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let file = if self.held_out { " of the held-out file" } else { "" };
        write!(f, "row {}, column {}{file}", self.row, self.column)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("the file is empty")]
    Empty,
    #[error("the file has no rows of numbers, true/false or yes/no; it starts with {0}")]
    NoRows(String),
    #[error(
        "every column is an index, a label or text; data must be numbers, true/false or yes/no. data.ignore and data.label say which columns are set aside"
    )]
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
    #[error("data.skip, data.skip_last and data.header leave no row of data")]
    AllSkipped,
    #[error("column {0} has more than {MAX_CLASSES} different values, so data.label cannot name it")]
    TooManyClasses(usize),
    #[error(
        "row {row} has {} but the table has {}, so column {} is {}{remedy}",
        counted(*.cells, "cell"), counted(*.width, "column"), .cells.min(.width) + 1,
        if .cells < .width { "missing" } else { "extra" }
    )]
    Ragged { row: usize, cells: usize, width: usize, remedy: String },
    #[error("{place} is {text}; it must be a finite number, true/false or yes/no{remedy}")]
    BadCell { place: Place, text: String, remedy: String },
    #[error("{place} opens a quotation mark that is never closed")]
    OpenQuote { place: Place },
    #[error("the brackets do not make a table: {0}; save the data as CSV or as one .npy array")]
    Brackets(String),
    /// A doubt that must be answered, with the keys that answer it.
    #[error("{0}")]
    Ambiguous(String),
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
