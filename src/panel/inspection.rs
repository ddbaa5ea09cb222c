//! What a user is shown of a file before it becomes the data.

use super::common::data::of_data;
use crate::Refusal;
use crate::catalogue::data::binarise::{Binarise, constant_columns};
use crate::data::read::Table;
use crate::files::import;
use crate::plot::Figure;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Inspection {
    pub summary: String,
    pub notes: Vec<String>,
    /// Whether a binary model needs a choice of `binarise`.
    pub grey: bool,
    pub previews: Vec<Preview>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Preview {
    /// Absent for the data as it was read.
    #[cfg_attr(feature = "web", tsify(optional))]
    pub binarise: Option<String>,
    pub label: String,
    /// What this choice would lose.
    #[cfg_attr(feature = "web", tsify(optional))]
    pub warning: Option<String>,
    pub figure: Figure,
}

impl Inspection {
    pub fn of(table: &Table) -> Result<Self, Refusal> {
        let grey = table.first_grey();
        let mut notes = table.notes.clone();
        notes.extend(grey.map(|(place, value)| format!("Not every cell is 0 or 1: {place} is {value}.")));
        let mut ways = vec![(None, None, "As read")];
        if grey.is_some() && table.largest() > 0.0 {
            ways.extend([
                (Some("threshold"), Some(Binarise::Threshold), "Threshold"),
                (Some("sample"), Some(Binarise::Sample), "Sample"),
            ]);
        }
        let mut previews = Vec::new();
        for (binarise, how, label) in ways {
            let data = import::preview(table, binarise)?;
            let figure = Figure { caption: data.notes.join(" "), ..of_data(&data) };
            let warning = how.and_then(|how| constant_columns(table, how, table.largest()));
            previews.push(Preview {
                binarise: binarise.map(String::from),
                label: label.into(),
                warning,
                figure,
            });
        }
        Ok(Self { summary: table.summary(), notes, grey: grey.is_some(), previews })
    }
}
