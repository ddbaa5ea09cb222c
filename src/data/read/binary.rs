//! Tables from arrays: the choice among those of a `.npz` file, and of an array's rows and columns.

use super::array::Array;
use super::classes;
use super::error::ReadError;
use super::grid::{BOTTOM_ROWS, Grid, GridRow, RowRole, TOP_ROWS};
use super::keys::{Answer, Doubt, ReadingKeys};
use super::npz;
use super::reading::{Proposal, Reading, Role};
use super::table::{Table, Values};
use super::words::{counted, quoted};

/// The usual names for examples and their classes, in order of preference.
const USUAL_ARRAYS: [(&str, &str); 5] = [
    ("x", "y"),
    ("x_train", "y_train"),
    ("data", "target"),
    ("images", "labels"),
    ("train_images", "train_labels"),
];

/// The array of examples in a `.npz` file, with its classes if the file has them.
pub fn from_archive(bytes: &[u8], keys: &ReadingKeys) -> Result<(Table, Option<Doubt>), ReadError> {
    let mut entries = npz::read(bytes)?;
    let names: Vec<String> = entries.iter().map(|(name, _)| name.clone()).collect();
    let named = |name: &str| names.iter().position(|own| own.eq_ignore_ascii_case(name));
    let is_matrix = |i: &usize| entries[*i].1.as_ref().is_ok_and(|array| array.shape.len() > 1);
    let matrices: Vec<usize> = (0..names.len()).filter(is_matrix).collect();
    let usual = USUAL_ARRAYS.iter().find_map(|(examples, _)| named(examples).filter(is_matrix));
    let chosen = match &keys.array {
        Some(name) => names.iter().position(|own| own == name).ok_or_else(|| {
            let held: Vec<_> = names.iter().take(12).map(|name| quoted(name)).collect();
            ReadError::Unsupported(format!(
                "data.array is {}, but the file holds {}",
                quoted(name),
                held.join(", ")
            ))
        })?,
        None if names.is_empty() => return Err(ReadError::Empty),
        None => usual.or(matrices.first().copied()).unwrap_or(0),
    };
    let candidates = if matrices.is_empty() { (0..names.len()).collect() } else { matrices };
    let doubt = (keys.array.is_none() && candidates.len() > 1).then(|| {
        let others = candidates.iter().copied().filter(|&i| i != chosen).take(7);
        let answer = |i: usize| {
            Answer::new(&format!("read {}", quoted(&names[i])), |keys| keys.array = Some(names[i].clone()))
        };
        let answers = [chosen].into_iter().chain(others).map(answer).collect();
        Doubt { cause: "the .npz file holds several arrays".into(), answers, required: usual.is_none() }
    });

    let format = format!("the array {} of a .npz file", quoted(&names[chosen]));
    let mut table = std::mem::replace(&mut entries[chosen].1, Err(ReadError::Empty))?.table(&format)?;
    let partner = names[chosen].replacen(['x', 'X'], "y", 1);
    let class_names = [partner.as_str()].into_iter().chain(USUAL_ARRAYS.map(|(_, classes)| classes));
    let labels = class_names.filter_map(named).find_map(|i| {
        let array: &Array = entries[i].1.as_ref().ok().filter(|array| array.values.len() == table.rows())?;
        let are_classes = array.values.iter().all(|value| value.fract() == 0.0);
        Some((i, classes::of_numbers(array.values.iter()).filter(|_| are_classes)?))
    });
    for i in (0..names.len()).filter(|&i| i != chosen) {
        let role = if labels.as_ref().is_some_and(|(index, _)| *index == i) { " as labels" } else { "" };
        table.notes.push(format!("Set aside the array {}{role}.", quoted(&names[i])));
    }
    table.labels = labels.map(|(_, labels)| labels);
    Ok((table, doubt))
}

/// Nothing is guessed about an array: only the keys set rows and columns aside.
pub fn propose(array: Table, keys: &ReadingKeys, doubt: Option<Doubt>) -> Result<Proposal, ReadError> {
    let text_keys = [
        ("separator", keys.separator.is_some()),
        ("decimal", keys.decimal.is_some()),
        ("header", keys.header == Some(true)),
    ];
    if let Some((key, _)) = text_keys.iter().find(|(_, is_given)| *is_given) {
        return Err(ReadError::Unsupported(format!("data.{key} is for text, and this is {}", array.format)));
    }
    let names = vec![Vec::new(); array.columns];
    let mut roles = vec![Role::Data; array.columns];
    keys.ignored(&names)?.into_iter().flatten().for_each(|i| roles[i] = Role::Ignored);
    keys.labelled(&names)?.flatten().into_iter().for_each(|i| roles[i] = Role::Label);
    let (skip, skip_last) = (keys.skip.unwrap_or(0), keys.skip_last.unwrap_or(0));
    let reading = Reading { skip, skip_last, roles, ..Reading::default() };
    Ok(Proposal { table: select(array, &reading), reading, doubts: doubt.into_iter().collect() })
}

fn select(mut array: Table, reading: &Reading) -> Result<Table, ReadError> {
    let (rows, columns) =
        (reading.skip..array.rows().saturating_sub(reading.skip_last), reading.columns(Role::Data));
    if (rows.len(), columns.len()) == (array.rows(), array.columns) {
        return Ok(array);
    } else if rows.is_empty() {
        return Err(ReadError::AllSkipped);
    } else if columns.is_empty() {
        return Err(ReadError::NoColumns);
    }
    let cell = |row: usize, column: usize| array.values.get(row * array.columns + column);
    if let Some(&column) = reading.columns(Role::Label).first() {
        let labels = classes::of_numbers(rows.clone().map(|row| cell(row, column)));
        array.labels = Some(labels.ok_or(ReadError::TooManyClasses(column + 1))?);
    } else if let Some(labels) = &mut array.labels {
        labels.of_rows = labels.of_rows[rows.clone()].to_vec();
    }
    if rows.len() < array.rows() {
        array.notes.push(format!("Set aside {}.", counted(array.rows() - rows.len(), "row")));
    }
    array.notes.extend(reading.column_notes(&[]));
    let width = array.columns;
    let kept = |index: usize| rows.contains(&(index / width)) && reading.roles[index % width] == Role::Data;
    let mut is_kept = (0..).map(kept);
    match &mut array.values {
        Values::Bytes(values) => values.retain(|_| is_kept.next() == Some(true)),
        Values::Reals(values) => values.retain(|_| is_kept.next() == Some(true)),
    }
    Ok(Table {
        image_width: array.image_width.filter(|_| columns.len() == width),
        columns: columns.len(),
        file_rows: rows.map(|row| row + 1).collect(),
        file_columns: columns.iter().map(|column| column + 1).collect(),
        ..array
    })
}

pub fn grid(array: &Table, reading: &Reading) -> Grid {
    let count = array.rows();
    let row = |row: usize| GridRow {
        number: row + 1,
        role: match row {
            _ if row < reading.skip => RowRole::Title,
            _ if row.saturating_add(reading.skip_last) >= count => RowRole::Footer,
            _ => RowRole::Data,
        },
        cells: (0..array.columns).map(|i| array.values.get(row * array.columns + i).to_string()).collect(),
    };
    Grid::new(
        reading,
        false,
        (0..count).filter(|&i| i < TOP_ROWS || i + BOTTOM_ROWS >= count).map(row).collect(),
    )
}
