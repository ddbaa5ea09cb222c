//! Sorts the cells of one column into classes.

use crate::data::{Labels, MAX_CLASSES};

/// A cell's value, or infinity for a word, and then its text. Classes are in this order, so that the order
/// of the rows changes none.
pub(super) type Class = (f32, String);

/// `None` if there are too many classes.
pub(super) fn labels(cells: impl Iterator<Item = Option<Class>>) -> Option<Labels> {
    let (mut classes, mut rows) = (Vec::<Class>::new(), Vec::new());
    for cell in cells {
        if let Some(class) = cell.as_ref().filter(|class| !classes.contains(class)) {
            classes.insert(classes.partition_point(|earlier| earlier < class), class.clone());
        }
        if classes.len() > MAX_CLASSES {
            return None;
        }
        rows.push(cell);
    }
    let index = |cell: &Option<Class>| classes.iter().position(|class| Some(class) == cell.as_ref());
    let of_rows = rows.iter().map(|cell| index(cell).map_or(f32::NAN, |index| index as f32)).collect();
    Some(Labels { classes: classes.into_iter().map(|(_, name)| name).collect(), of_rows })
}

pub(super) fn of_numbers(values: impl Iterator<Item = f32>) -> Option<Labels> {
    labels(values.map(|value| (!value.is_nan()).then(|| (value, value.to_string()))))
}
