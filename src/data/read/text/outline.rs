//! Which rows are the table, and which are titles and headers above it.

use std::collections::BTreeMap;

use super::cell::{Cell, Spelling};
use super::split::{Row, Sheet};
use crate::data::read::error::check_size;
use crate::data::read::words::counted;
use crate::data::read::{MAX_ROWS, ReadError, quoted};

/// Room for titles, headers and comments.
const MAX_OTHER_ROWS: usize = 1000;
const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];

/// What a row looks like, without its contents.
#[derive(Clone, Copy, Default)]
struct Profile {
    number: usize,
    cells: usize,
    /// Cells up to the last that is not blank.
    filled: usize,
    values: usize,
    texts: usize,
    is_remark: bool,
    is_total: bool,
    starts_blank: bool,
    starts_with_text: bool,
    /// The first value, if the others follow it as 1, 2, 3 follow 0.
    counts_from: Option<f32>,
    has_whole_numbers: bool,
    largest: f32,
}

impl Profile {
    fn of(row: &Row) -> Self {
        let first = Cell::parse(row.cells[0]);
        let mut profile = Self {
            number: row.number,
            cells: row.cells.len(),
            filled: row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1),
            is_remark: row.is_remark(),
            is_total: TOTALS.iter().any(|word| word.eq_ignore_ascii_case(row.cells[0].trim_end_matches(':'))),
            starts_blank: first == Cell::Blank,
            starts_with_text: first == Cell::Text,
            ..Self::default()
        };
        for cell in &row.cells {
            match Cell::parse(cell) {
                Cell::Value(value, spelling) => {
                    let start = if profile.values == 0 { Some(value) } else { profile.counts_from };
                    let is_whole = spelling == Spelling::Whole;
                    profile.counts_from =
                        start.filter(|start| is_whole && value == start + profile.values as f32);
                    profile.has_whole_numbers |= is_whole;
                    profile.largest = profile.largest.max(value.abs());
                    profile.values += 1;
                }
                Cell::Text => profile.texts += 1,
                Cell::Blank | Cell::Missing => {}
            }
        }
        profile
    }

    /// Whether this row, found above the first typical one, is a title or a header and not faulty data.
    fn is_heading(&self, typical: &Self) -> bool {
        let is_mostly_words =
            self.texts > 0 && (self.values == 0 || self.texts > typical.texts + self.values);
        let is_unlike_data = self.texts != typical.texts || 2 * self.values < typical.values;
        let is_caption = self.starts_with_text && self.filled != typical.filled && self.values <= self.texts;
        self.is_remark || is_mostly_words || is_caption && is_unlike_data
    }

    /// Whether this row numbers the columns, as pandas does for a table without names.
    fn numbers_the_columns(&self, below: &[Self]) -> bool {
        let (Some(start), [next, ..]) = (self.counts_from, below) else { return false };
        let stands_out = self.starts_blank && !next.starts_blank || !next.has_whole_numbers;
        match self.values {
            // 0,1 is also a pattern.
            0..=2 => start == 0.0 && stands_out,
            3..=7 => start == 0.0 || stands_out || below.iter().all(|row| row.largest <= 1.0),
            _ => true,
        }
    }
}

pub struct Outline {
    /// The number of each row of data, ascending.
    pub rows: Vec<usize>,
    pub width: usize,
    /// Header rows, each with a name for every column.
    pub headers: Vec<Vec<String>>,
}

impl Outline {
    pub fn of(sheet: &Sheet, notes: &mut Vec<String>) -> Result<Self, ReadError> {
        let mut profiles = profiles(sheet)?;
        while let Some(total) = profiles.pop_if(|row| row.is_total) {
            notes.push(format!("Set aside row {} as a total.", total.number));
        }
        let Some(typical) = typical(&profiles) else { return Err(no_rows(sheet)) };
        let first_typical = profiles.iter().position(|row| row.number == typical.number).unwrap_or(0);
        let mut start =
            profiles[..first_typical].iter().rposition(|row| row.is_heading(&typical)).map_or(0, |i| i + 1);
        let is_named = profiles[..start].iter().any(|row| row.filled == typical.filled);
        if !is_named && profiles[start].numbers_the_columns(&profiles[start + 1..]) {
            start += 1;
        } else if !is_named && profiles[start].counts_from == Some(0.0) && profiles[start].cells == 2 {
            notes.push(format!("Row {} (0, 1) was read as data, not as a header.", profiles[start].number));
        }

        let (remarks, data): (Vec<&Profile>, Vec<&Profile>) =
            profiles[start..].iter().partition(|row| row.is_remark);
        // Separators at the end of a row add no column.
        let Some(usual) =
            data.iter().rev().filter(|row| row.cells == typical.cells).max_by_key(|row| row.filled)
        else {
            return Err(no_rows(sheet));
        };
        let width = usual.filled;
        if let Some(row) = data.iter().find(|row| row.filled > width || row.cells < width) {
            let cells = if row.cells < width { row.cells } else { row.filled };
            return Err(ReadError::Ragged { row: row.number, cells, usual_row: usual.number, usual: width });
        }
        check_size(data.len(), 0)?;

        let rows: Vec<usize> = data.iter().map(|row| row.number).collect();
        let headers = headers(sheet, rows[0], width, notes)?;
        let blanks = rows[rows.len() - 1] + 1 - rows[0] - rows.len();
        if blanks + remarks.len() > 0 {
            let below = remarks
                .iter()
                .filter(|row| row.number > rows[rows.len() - 1] || row.number < rows[0])
                .count();
            notes.push(format!("Skipped {}.", counted(blanks + below, "blank or comment row")));
        }
        Ok(Self { rows, width, headers })
    }
}

fn profiles(sheet: &Sheet) -> Result<Vec<Profile>, ReadError> {
    let mut profiles = Vec::new();
    sheet.for_each_row(usize::MAX, |row| {
        row.check_width()?;
        profiles.push(Profile::of(&row));
        if profiles.len() > MAX_ROWS + MAX_OTHER_ROWS { Err(ReadError::TooManyRows) } else { Ok(()) }
    })?;
    Ok(profiles)
}

/// The first row of the commonest width and make-up. Among equals, that with the most values.
fn typical(profiles: &[Profile]) -> Option<Profile> {
    let candidates = profiles.iter().filter(|row| row.values > 0 && !row.is_remark);
    let mut widths = BTreeMap::new();
    let mut kinds = BTreeMap::new();
    for row in candidates {
        *widths.entry(row.cells).or_insert(0) += 1;
        kinds.entry((row.cells, row.values, row.texts)).or_insert((0, *row)).0 += 1;
    }
    let (_, row) = kinds.into_values().max_by_key(|(count, row)| (widths[&row.cells], *count, row.values))?;
    // A title such as "Week 3", above a header and nothing else.
    let is_title = widths.values().sum::<usize>() == 1
        && row.texts > 0
        && profiles.last()?.values == 0
        && !profiles.last()?.is_remark;
    (!is_title).then_some(row)
}

fn no_rows(sheet: &Sheet) -> ReadError {
    let stop_at_first = |row: Row| Err(ReadError::NoRows(quoted(&row.cells.join(" "))));
    sheet.for_each_row(usize::MAX, stop_at_first).err().unwrap_or(ReadError::Empty)
}

/// Sets aside the rows above the data, and returns those that name the columns.
fn headers(
    sheet: &Sheet,
    end: usize,
    width: usize,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<String>>, ReadError> {
    const LISTED: usize = 6;
    let (mut headers, mut seen) = (Vec::new(), 0);
    sheet.for_each_row(end, |row| {
        let mut names: Vec<String> = row.cells.iter().map(|name| name.to_string()).collect();
        let text =
            quoted(&row.cells.iter().filter(|cell| !cell.is_empty()).copied().collect::<Vec<_>>().join(", "));
        // NumPy starts its header with "# ", and R gives its row names no heading.
        if names.len() == width + 1 && names[0] == "#" {
            names.remove(0);
        } else if names.len() + 1 == width && width > 2 {
            names.insert(0, String::new());
        }
        let named = names.iter().filter(|name| !name.is_empty()).count();
        let is_header =
            names.len() >= width && named <= width && 2 * named >= width && headers.len() < LISTED;
        if is_header {
            names.truncate(width);
            headers.push(names);
        }
        seen += 1;
        if seen <= LISTED {
            let role = if is_header { "header" } else { "title" };
            notes.push(format!("Set aside row {} as a {role}: {text}.", row.number));
        }
        Ok(())
    })?;
    if seen > LISTED {
        notes.push(format!("Set aside {} above the data.", counted(seen - LISTED, "more row")));
    }
    Ok(headers)
}
