//! From a table's values to bits.

use crate::Refusal;
use crate::data::read::{Table, quoted};
use crate::data::{Dataset, RealMatrix, RowSet};
use crate::math::summary::extent;
use crate::math::{BitMatrix, Draws, Purpose};
use crate::refusal::refuse;
use crate::text::counted;
use serde::Deserialize;

pub(super) const TITLE: &str = "Own data";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Binarise {
    Threshold,
    Sample,
}

/// A matrix of bits has no room for a missing cell, so a table with one stays a table of numbers.
pub(super) fn bits(table: &Table, is_on: &dyn Fn(f32, usize, usize) -> bool) -> Dataset {
    let columns = table.columns;
    let bit = |row, column| is_on(table.values.get(row * columns + column), row, column);
    let bits = BitMatrix::from_fn(table.rows(), columns, bit);
    if table.find(f32::is_nan).is_none() {
        return Dataset::new(TITLE, bits);
    }
    let cell = |(at, value): (usize, f32)| {
        if value.is_nan() { value } else { bits.value(at / columns, at % columns) }
    };
    Dataset::new(TITLE, RealMatrix { columns, values: table.values.iter().enumerate().map(cell).collect() })
}

pub(super) fn binarised(
    table: &Table,
    how: Binarise,
    full_scale: Option<f64>,
    seed: u32,
) -> Result<Dataset, Refusal> {
    // Rounded as the cells were, so that a cell at exactly half is on.
    let full = full_scale.map_or_else(|| table.largest(), |given| given as f32);
    if full <= 0.0 {
        refuse!("data.binarise is set, but no value is above 0; give data.full_scale");
    }
    let (mut dataset, note) = if how == Binarise::Sample {
        let draws = Draws::new(seed, 0, Purpose::Binarise);
        let is_on = |value, row, column| draws.at(row).at(column).uniform() < f64::from(value / full);
        (bits(table, &is_on), format!("Each cell was sampled once: on with probability value / {full}."))
    } else {
        (
            bits(table, &|value, _, _| value >= full / 2.0),
            format!("Cells are on from {}, half of {full}.", full / 2.0),
        )
    };
    dataset.full_scale = Some(full);
    dataset.notes.push(note);
    dataset.notes.extend(constant_columns(table, how, full));
    if let Some((place, value)) = table.find(|value| value < 0.0 || value > full) {
        dataset
            .notes
            .push(format!("Values outside 0 to {full} count as the nearer end: {place} is {value}."));
    }
    Ok(dataset)
}

/// A warning if columns that vary would be the same in every row as bits.
pub fn constant_columns(table: &Table, how: Binarise, full: f32) -> Option<String> {
    let full = f64::from(full);
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); table.columns];
    for (value, column) in table.values.iter().zip((0..table.columns).cycle()) {
        let (low, high) = ranges[column];
        ranges[column] = (low.min(value.into()), high.max(value.into()));
    }
    let is_lost = |&(low, high): &(f64, f64)| match how {
        Binarise::Threshold => low < high && (high < full / 2.0 || low >= full / 2.0),
        Binarise::Sample => low < high && high < full / 100.0,
    };
    let lost = ranges.iter().filter(|range| is_lost(range)).count();
    // The faint edges of images are no loss.
    let are_edges = table.columns >= 64 && 4 * lost < table.columns;
    let name =
        |i: usize| table.names.get(i).map_or_else(|| table.file_column(i).to_string(), |name| quoted(name));
    let first = ranges.iter().position(is_lost).filter(|_| !are_edges)?;
    let largest = extent(ranges.iter().map(|range| range.1)).1;
    Some(format!(
        "Warning: {} makes {} constant, such as column {}. The largest value is in column {}: set that aside (data.ignore), or give data.full_scale.",
        if how == Binarise::Threshold { "the threshold" } else { "sampling" },
        counted(lost, "column"),
        name(first),
        name(ranges.iter().position(|range| range.1 == largest)?)
    ))
}
