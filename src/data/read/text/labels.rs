//! The classes in a column that was set aside.

use super::cell::Cell;
use super::columns::Role;
use super::split::Sheet;
use crate::data::read::ReadError;
use crate::data::{Labels, MAX_CLASSES};

/// Each column that is tried costs a reading of the file.
const MAX_TRIED: usize = 4;

/// From the first column of labels, or else of text, that sorts these rows into classes.
pub fn find(sheet: &Sheet, rows: &[usize], roles: &[Role]) -> Option<Labels> {
    let with = |role| (0..roles.len()).filter(move |&column| roles[column] == role);
    with(Role::Labels).chain(with(Role::Text)).take(MAX_TRIED).find_map(|column| read(sheet, rows, column))
}

fn read(sheet: &Sheet, rows: &[usize], column: usize) -> Option<Labels> {
    let (mut classes, mut cells) = (Vec::<(f32, String)>::new(), Vec::new());
    sheet
        .for_each_row(usize::MAX, |row| {
            if rows.binary_search(&row.number).is_err() {
                return Ok(());
            }
            let text = row.cells[column];
            // Numbers in their order, and words in theirs, so that the order of the rows changes no class.
            let class = match Cell::parse(text) {
                Cell::Value(value, _) => Some((value, text.to_owned())),
                Cell::Text => Some((f32::INFINITY, text.to_owned())),
                Cell::Blank | Cell::Missing => None,
            };
            if let Some(class) = class.clone().filter(|class| !classes.contains(class)) {
                classes.insert(classes.partition_point(|earlier| *earlier < class), class);
            }
            cells.push(class);
            if classes.len() > MAX_CLASSES { Err(ReadError::TooManyRows) } else { Ok(()) }
        })
        .ok()?;
    let place = |cell: &Option<_>| classes.iter().position(|class| Some(class) == cell.as_ref());
    let of_rows = cells.iter().map(|cell| place(cell).map_or(f32::NAN, |place| place as f32)).collect();
    // A column with a different word in every row names the rows.
    let are_classes = (2..rows.len()).contains(&classes.len());
    are_classes.then(|| Labels { classes: classes.into_iter().map(|(_, name)| name).collect(), of_rows })
}
