//! Counts of what each row and column holds. They are facts, and decide nothing.

use super::cell::{self, Cell};
use super::read::data_rows;
use super::sheet::{Row, Sheet};
use crate::data::read::error::Place;
use crate::data::read::reading::{Decimal, Reading};

const MAX_SAMPLE: usize = 200;

#[derive(Clone, Copy, Default)]
pub struct RowTally {
    pub number: usize,
    pub cells: usize,
    pub filled: usize,
    /// Letters included, where they stand in a column of letters.
    pub values: usize,
    pub letters: usize,
    pub texts: usize,
    /// Whether a value is beyond -1 to 1.
    pub is_grey: bool,
    pub starts_with_text: bool,
    /// Which of the words that name a total is its first cell.
    pub total: Option<&'static str>,
}

pub const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

/// Each row that is not a comment.
pub fn rows(sheet: &Sheet) -> Vec<RowTally> {
    let has_letters = letter_columns(sheet);
    let tally = |row: Row| {
        let mut tally = RowTally {
            number: row.number,
            cells: row.cells.len(),
            filled: row.filled(),
            starts_with_text: Cell::guess(&row.cells[0]) == Cell::Text,
            total: TOTALS.into_iter().find(|word| row.is_named(&[word])),
            ..RowTally::default()
        };
        for (i, cell) in row.cells.iter().map(Cell::guess).enumerate() {
            let is_letter = matches!(cell, Cell::Letter(_));
            let is_value = cell.value().is_some() || is_letter && has_letters.get(i) == Some(&true);
            tally.values += usize::from(is_value);
            tally.letters += usize::from(is_value && is_letter);
            tally.texts += usize::from(cell == Cell::Text || is_letter && !is_value);
            tally.is_grey |= cell.value().is_some_and(|value| value.abs() > 1.0);
        }
        tally
    };
    sheet.rows().filter(|row| !row.is_comment).map(tally).collect()
}

/// Whether each column is mostly y, n, t and f below its first row.
fn letter_columns(sheet: &Sheet) -> Vec<bool> {
    let rows: Vec<Row> = sheet.rows().filter(|row| !row.is_comment).take(50).collect();
    let vote = |row: &Row, i: usize| match row.cells.get(i).map(Cell::guess) {
        Some(Cell::Letter(_)) => 1,
        Some(Cell::Number(_) | Cell::Text) => -1,
        _ => 0,
    };
    let (below, width) = (&rows[usize::from(rows.len() > 1)..], rows.iter().map(|row| row.cells.len()).max());
    (0..width.unwrap_or(0)).map(|i| below.iter().map(|row| vote(row, i)).sum::<i32>() > 0).collect()
}

pub type Example = Option<(Place, String)>;

#[derive(Clone, Default)]
pub struct Column {
    /// From each row above the data that names the columns.
    pub names: Vec<String>,
    /// The first values.
    pub sample: Vec<f32>,
    pub values: usize,
    pub letters: usize,
    pub texts: usize,
    pub missing: usize,
    /// Values other than 0, 1 and -1.
    pub grey: usize,
    /// Values other than whole numbers from 0 to 255.
    pub unlike_bytes: usize,
    /// Values that do not continue a count from the first.
    pub out_of_sequence: usize,
    pub first_text: Example,
    /// The first cell that needs a decimal point, that needs a comma, that is like 1.234, and like 1,234.
    pub marks: [Example; 4],
}

/// Each column of the reading's data rows.
pub fn columns(sheet: &Sheet, reading: &Reading, headings: &[Row]) -> Vec<Column> {
    let width = reading.roles.len();
    let mut columns = vec![Column::default(); width];
    for names in headings.iter().filter_map(|row| row.header(width)) {
        columns.iter_mut().zip(names).for_each(|(column, name)| column.names.push(name));
    }
    for row in data_rows(sheet, reading) {
        for (i, (column, text)) in columns.iter_mut().zip(&row.cells).enumerate() {
            column.add(text, Place::new(row.number, i + 1));
        }
    }
    columns
}

impl Column {
    fn add(&mut self, text: &str, place: Place) {
        match Cell::guess(text) {
            Cell::Number(value) | Cell::Word(value) => {
                self.sample.extend((self.values < MAX_SAMPLE).then_some(value));
                self.out_of_sequence += usize::from(value != self.sample[0] + self.values as f32);
                self.grey += usize::from(value != 0.0 && value.abs() != 1.0);
                self.unlike_bytes += usize::from(value != f32::from(value as u8));
                self.values += 1;
                let has_comma = text.contains(',');
                if has_comma || self.marks[0].is_none() && text.contains('.') {
                    let mark = match [Decimal::Point, Decimal::Comma].map(|mark| cell::number(text, mark)) {
                        [Some(_), Some(_)] => 2 + usize::from(has_comma),
                        [point, _] => usize::from(point.is_none()),
                    };
                    self.marks[mark].get_or_insert_with(|| (place, text.into()));
                }
            }
            Cell::Letter(_) => self.letters += 1,
            Cell::Text => {
                self.texts += 1;
                self.first_text.get_or_insert_with(|| (place, text.into()));
            }
            Cell::Missing => self.missing += 1,
            Cell::Blank => {}
        }
    }

    pub fn is_named(&self, names: &[&str]) -> bool {
        self.names.iter().any(|own| names.iter().any(|name| own.eq_ignore_ascii_case(name)))
    }

    pub fn is_unnamed(&self) -> bool {
        self.names.iter().all(String::is_empty)
    }

    pub fn is_whole(&self) -> bool {
        self.sample.iter().all(|value| value.fract() == 0.0)
    }

    /// The smallest and the largest magnitude in the sample.
    pub fn sizes(&self) -> (f32, f32) {
        extent(self.sample.iter().map(|value| value.abs()))
    }
}

pub fn extent(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// Whether any of the first items comes twice.
pub fn repeats<T: PartialEq>(items: &[T]) -> bool {
    (0..items.len().min(MAX_SAMPLE)).any(|i| items[..i].contains(&items[i]))
}

pub fn counts_up(values: &[f32]) -> bool {
    values.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
}

pub fn rises(values: &[f32]) -> bool {
    values.is_sorted_by(|a, b| a < b)
}
