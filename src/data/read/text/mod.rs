//! Tables in text, as people and their programs save them.

mod cell;
mod columns;
mod decode;
mod labels;
mod outline;
mod split;

use cell::DecimalMarks;
use columns::{Column, Role};
use outline::Outline;
use split::Sheet;

use super::error::check_size;
use super::words::counted;
use super::{Place, ReadError, Table, Values};

pub fn read(bytes: &[u8]) -> Result<Table, ReadError> {
    let mut notes = Vec::new();
    let sheet = Sheet::new(decode::decode(bytes, &mut notes)?)?;
    let mut outline = Outline::of(&sheet, &mut notes)?;
    let (mut values, columns) = cells(&sheet, &outline)?;

    let roles = columns::roles(&columns)?;
    let kept: Vec<usize> = (0..outline.width).filter(|&i| roles[i] == Role::Data).collect();
    check_size(outline.rows.len(), kept.len())?;
    let mut roles_in_turn = roles.iter().cycle();
    values.retain(|_| roles_in_turn.next() == Some(&Role::Data));

    note_columns(&columns, &roles, &mut notes);
    drop_rows_without_values(&mut values, &mut outline.rows, kept.len(), &mut notes);
    if DecimalMarks::use_commas(kept.iter().map(|&i| columns[i].marks))? {
        notes.push("Commas inside numbers were read as decimal marks.".into());
    }
    let format =
        if outline.width > 1 { &format!("text separated by {}", sheet.separator_name) } else { "text" };
    let name = |&i: &usize| columns[i].names.last().filter(|name| !name.is_empty()).cloned();
    Ok(Table {
        names: kept.iter().map(name).collect::<Option<_>>().unwrap_or_default(),
        labels: labels::find(&sheet, &outline.rows, &roles),
        notes,
        file_rows: outline.rows,
        file_columns: kept.iter().map(|i| i + 1).collect(),
        ..Table::new(Values::Reals(values), kept.len(), format)
    })
}

/// Every cell of the data's rows, and what each column holds.
fn cells(sheet: &Sheet, outline: &Outline) -> Result<(Vec<f32>, Vec<Column>), ReadError> {
    let mut columns = vec![Column::default(); outline.width];
    for header in &outline.headers {
        for (column, name) in columns.iter_mut().zip(header) {
            column.names.push(name.clone());
        }
    }
    let mut values = Vec::with_capacity(outline.rows.len() * outline.width);
    sheet.for_each_row(usize::MAX, |row| {
        if outline.rows.binary_search(&row.number).is_ok() {
            for (i, (column, text)) in columns.iter_mut().zip(row.cells).enumerate() {
                values.push(column.see(text, Place { row: row.number, column: i + 1 }));
            }
        }
        Ok(())
    })?;
    Ok((values, columns))
}

fn note_columns(columns: &[Column], roles: &[Role], notes: &mut Vec<String>) {
    const LISTED: usize = 12;
    let mut set_aside = (0..columns.len()).filter_map(|i| columns[i].note(i + 1, roles[i]));
    notes.extend(set_aside.by_ref().take(LISTED));
    match set_aside.count() {
        0 => {}
        more => notes.push(format!("Set aside {}.", counted(more, "more column"))),
    }
}

/// A spreadsheet's index or labels often run on below its data.
fn drop_rows_without_values(
    values: &mut Vec<f32>,
    rows: &mut Vec<usize>,
    width: usize,
    notes: &mut Vec<String>,
) {
    let filled = values.iter().rposition(|value| !value.is_nan()).map_or(rows.len(), |last| last / width + 1);
    if let Some(first) = rows.get(filled) {
        notes.push(format!(
            "Set aside {} with no values, from row {first} on.",
            counted(rows.len() - filled, "row")
        ));
        rows.truncate(filled);
        values.truncate(filled * width);
    }
}
