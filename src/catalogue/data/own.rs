//! Users' own data: `data.rows`, `data.file` and `data.hash`.

use crate::Refusal;
use crate::catalogue::capability::{HELD_OUT, MISSING_CELLS, REAL_COLUMNS};
use crate::data::read::{self, Place, Table, Values};
use crate::data::{Dataset, Labels, MAX_CLASSES, RealMatrix, RowSet};
use crate::math::{BitMatrix, Draws, Purpose};
use crate::refusal::refuse;
use crate::setting::{Capabilities, Numbers, none_for_word};
use crate::text::grouped;
use serde::Deserialize;

const TITLE: &str = "Own data";

/// What a model, as it is set, takes from a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intake {
    /// Every cell must be 0 or 1.
    pub bits: bool,
    pub capabilities: Capabilities,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Binarise {
    Threshold,
    Sample,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HeldOutFrom {
    End,
    Throughout,
}

/// A setting that is absent, or does not apply, is `None`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct OwnData {
    pub rows: Option<Numbers>,
    pub file: Option<String>,
    pub hash: Option<String>,
    pub binarise: Option<Binarise>,
    /// `None` for the largest value.
    #[serde(deserialize_with = "none_for_word")]
    pub full_scale: Option<f64>,
    pub width: Option<usize>,
    pub held_out: Option<f64>,
    pub held_out_from: Option<HeldOutFrom>,
    pub labels: Option<Numbers>,
    pub classes: Option<String>,
    pub names: Option<String>,
}

impl OwnData {
    pub(super) fn load(&self, seed: u32, intake: Intake, bytes: Option<&[u8]>) -> Result<Dataset, Refusal> {
        if let Some(rows) = &self.rows {
            let table = Table::new(Values::Reals(rows.values.to_vec()), rows.shape[1], "the experiment");
            return self.for_model(&table, seed, intake);
        }
        let source = self.file.as_deref().unwrap_or("the data file");
        let Some(bytes) = bytes else { refuse!("{source} has not been given") };
        let mut table = read::read(bytes).map_err(|error| Refusal(format!("{source}: {error}")))?;
        if let Some(wanted) = self.hash.as_deref().filter(|wanted| *wanted != table.labelled_hash()) {
            if wanted != table.hash() {
                refuse!(
                    "this is not the data of the experiment: its hash is {}, and data.hash is {wanted}",
                    table.hash()
                );
            }
            // The hash does not cover them, so the same link could give two results.
            table.labels = None;
        }
        let mut dataset = self.for_model(&table, seed, intake)?;
        dataset.notes.splice(0..0, [table.summary()].into_iter().chain(table.notes));
        Ok(dataset)
    }

    /// Applies every setting, and refuses what the model cannot take.
    pub fn for_model(&self, table: &Table, seed: u32, intake: Intake) -> Result<Dataset, Refusal> {
        let can = |capability| intake.capabilities.contains(capability);
        if let Some((place, _)) = table.find(f32::is_nan).filter(|_| !can(MISSING_CELLS)) {
            refuse!(
                "{} is missing; this model needs a value in every cell, and only the extended-rbm does not",
                self.cell(place)
            );
        }
        let could_be_gaussian = intake.bits && can(REAL_COLUMNS) && self.binarise.is_none();
        if let Some((place, value)) = could_be_gaussian.then(|| table.first_grey()).flatten() {
            refuse!(
                "{} is {value}, but a binary unit needs 0 and 1; set model.visible to gaussian, or data.binarise to threshold or sample",
                self.cell(place)
            );
        }
        let mut dataset = self.dataset(table, seed, intake.bits)?;
        dataset.labels = self.labels(table)?;
        if let Some(text) = &self.names {
            dataset.names = names(text, "names", table.columns, "column")?;
        }
        if let Some(share) = self.held_out.filter(|&share| share > 0.0) {
            let (rows, count) = (table.rows(), (share * table.rows() as f64).round() as usize);
            if !can(HELD_OUT) {
                refuse!(
                    "data.held_out is {share}, but this model is measured only on its training data; it must be 0"
                );
            } else if !(1..rows).contains(&count) {
                refuse!(
                    "data.held_out is {share}, which is {count} of {rows} rows; each part needs at least one"
                );
            }
            dataset.hold_out(count, self.held_out_from == Some(HeldOutFrom::Throughout));
        }
        Ok(dataset)
    }

    fn labels(&self, table: &Table) -> Result<Option<Labels>, Refusal> {
        let Some(Numbers { values: given, .. }) = &self.labels else { return Ok(table.labels.clone()) };
        if given.len() != table.rows() {
            refuse!(
                "data.labels has {} numbers; it must have {}, one for each row",
                grouped(given.len()),
                grouped(table.rows())
            );
        }
        let is_class =
            |label: f32| label.is_nan() || label == f32::from(label as u8) && label < MAX_CLASSES as f32;
        if let Some(row) = given.iter().position(|&label| !is_class(label)) {
            refuse!(
                "data.labels[{row}] is {}; it must be a whole number from 0 to {}, or null",
                given[row],
                MAX_CLASSES - 1
            );
        }
        let mut labels = Labels::numbered(given.to_vec());
        if let Some(text) = &self.classes {
            labels.classes = names(text, "classes", labels.classes.len(), "class")?;
        }
        Ok(Some(labels))
    }

    /// Applies `binarise`, `full_scale` and `width`. `binary` says whether the model needs bits.
    pub fn dataset(&self, table: &Table, seed: u32, binary: bool) -> Result<Dataset, Refusal> {
        let mut dataset = if let Some(binarise) = self.binarise {
            binarised(table, binarise, self.full_scale, seed)?
        } else if !binary {
            Dataset::new(TITLE, RealMatrix { columns: table.columns, values: table.values.iter().collect() })
        } else if let Some((place, value)) = table.first_grey() {
            refuse!(
                "{} is {value}, but this model needs 0 and 1; correct it, or set data.binarise to threshold or sample",
                self.cell(place)
            );
        } else {
            let mut dataset = bits(table, &|value, _, _| value == 1.0);
            dataset.notes.extend(table.find(|value| value < 0.0).map(|_| "-1 was read as 0.".into()));
            dataset
        };
        if let Some(width) = self.width.or(table.image_width) {
            if width > table.columns {
                refuse!("data.width is {width}; it must be at most the number of columns, {}", table.columns);
            }
            dataset = dataset.with_image(width, table.columns.div_ceil(width));
        } else {
            dataset.names = table.names.clone();
        }
        Ok(dataset)
    }

    /// Names a cell for a message.
    fn cell(&self, place: Place) -> String {
        match (&self.file, &self.rows) {
            (Some(file), _) => format!("{file}: {place}"),
            (None, None) => place.to_string(),
            (None, Some(_)) => format!("data.rows[{}][{}] ({place})", place.row - 1, place.column - 1),
        }
    }
}

fn names(text: &str, key: &str, count: usize, each: &str) -> Result<Vec<String>, Refusal> {
    let names: Vec<String> = text.split(',').map(|name| name.trim().into()).collect();
    if names.len() != count {
        refuse!("data.{key} has {} names; it must have {count}, one for each {each}", names.len());
    }
    Ok(names)
}

/// A matrix of bits has no room for a missing cell, so a table with one stays a table of numbers.
fn bits(table: &Table, is_on: &dyn Fn(f32, usize, usize) -> bool) -> Dataset {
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

fn binarised(table: &Table, how: Binarise, full_scale: Option<f64>, seed: u32) -> Result<Dataset, Refusal> {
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
    dataset.notes.push(note);
    if let Some((place, value)) = table.find(|value| value < 0.0 || value > full) {
        dataset
            .notes
            .push(format!("Values outside 0 to {full} count as the nearer end: {place} is {value}."));
    }
    Ok(dataset)
}
