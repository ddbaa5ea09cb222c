//! Users' own data: `data.rows`, `data.file` and `data.hash`.

pub use super::binarise::Binarise;

use super::binarise::{TITLE, binarised, bits};
use crate::Refusal;
use crate::catalogue::capability::{MISSING_CELLS, REAL_COLUMNS};
use crate::data::read::{self, Place, ReadingKeys, Table, Values};
use crate::data::{Dataset, Labels, MAX_CLASSES, RealMatrix};
use crate::refusal::refuse;
use crate::setting::{Capabilities, Numbers, none_for_word};
use crate::text::{grouped, rounded};
use serde::Deserialize;

/// For the file, which the caller holds too, its table and its rows.
const MAX_LOADING_BYTES: f64 = 1.2e9;

/// What a model, as it is set, takes from a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intake {
    /// Every cell must be 0 or 1.
    pub bits: bool,
    pub capabilities: Capabilities,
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
    pub test_file: Option<String>,
    #[serde(skip)]
    pub reading: ReadingKeys,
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
        let mut table = self.table(bytes)?;
        let (file, notes) = (
            bytes.map_or(0, <[u8]>::len),
            [vec![table.summary()], std::mem::take(&mut table.notes)].concat(),
        );
        self.check_memory(&table, file, intake)?;
        let (mut dataset, held_out) = (self.all_rows(&table, seed, intake)?, self.held_out(&table)?);
        // Holding rows out copies them, into the room that this leaves.
        drop(table);
        self.split(&mut dataset, held_out);
        dataset.notes.splice(0..0, notes);
        Ok(dataset)
    }

    /// The table in its file.
    pub fn table(&self, bytes: Option<&[u8]>) -> Result<Table, Refusal> {
        let source = self.file.as_deref().unwrap_or("the data file");
        let Some(bytes) = bytes else { refuse!("{source} has not been given") };
        let table = match &self.hash {
            Some(hash) => super::file::with_hash(bytes, &self.reading, hash)?,
            None => read::read_with(bytes, &self.reading)
                .map_err(|error| Refusal(format!("{source}: {error}")))?,
        };
        match &self.test_file {
            Some(name) if table.held_out == 0 => {
                refuse!("{name}, the file of held-out rows, has not been given")
            }
            _ => Ok(table),
        }
    }

    /// Rows of real numbers take four bytes a cell, whatever the file took. They are refused before they are made.
    fn check_memory(&self, table: &Table, file_bytes: usize, intake: Intake) -> Result<(), Refusal> {
        let are_bits = (intake.bits || self.binarise.is_some()) && table.find(f32::is_nan).is_none();
        let rows = table.values.len() as f64 * if are_bits { 0.125 } else { 4.0 };
        let copy = if self.held_out.is_some() || table.held_out > 0 { rows } else { 0.0 };
        let needed = 2.0 * file_bytes as f64 + rows + copy.max(table.values.size() as f64);
        if needed > MAX_LOADING_BYTES {
            refuse!(
                "the data needs about {} GB of memory as real numbers, and {} are allowed; use fewer rows, or data.binarise",
                rounded(needed / 1e9),
                MAX_LOADING_BYTES / 1e9
            );
        }
        Ok(())
    }

    /// Applies every setting, and refuses what the model cannot take.
    pub fn for_model(&self, table: &Table, seed: u32, intake: Intake) -> Result<Dataset, Refusal> {
        let mut dataset = self.all_rows(table, seed, intake)?;
        self.split(&mut dataset, self.held_out(table)?);
        Ok(dataset)
    }

    fn all_rows(&self, table: &Table, seed: u32, intake: Intake) -> Result<Dataset, Refusal> {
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
        if can(REAL_COLUMNS) && !intake.bits && table.first_grey().is_none() {
            dataset.notes.push(
                "Warning: every cell is a bit, which binary units suit better than Gaussian ones.".into(),
            );
        }
        dataset.labels = self.labels(table)?;
        if let Some(text) = &self.names {
            dataset.names = names(text, "names", table.columns, "column")?;
        }
        Ok(dataset)
    }

    /// The number of rows that are held out.
    fn held_out(&self, table: &Table) -> Result<usize, Refusal> {
        let rows = table.rows();
        let Some(share) = self.held_out.filter(|&share| share > 0.0) else {
            return Ok(table.held_out);
        };
        let count = (share * rows as f64).round() as usize;
        if table.held_out > 0 {
            refuse!("data.held_out is {share}, but data.test_file gives the held-out rows; it must be 0");
        } else if !(1..rows).contains(&count) {
            refuse!(
                "data.held_out is {share}, which is {count} of {rows} rows; each part needs at least one"
            );
        }
        Ok(count)
    }

    fn split(&self, dataset: &mut Dataset, held_out: usize) {
        if held_out > 0 {
            let is_spread = self.held_out_from == Some(HeldOutFrom::Throughout) && self.test_file.is_none();
            dataset.hold_out(held_out, is_spread);
        }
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
