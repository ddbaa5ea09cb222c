//! What several of these panels need: the chosen example, and the cells that the reader has painted.

use crate::data::read::MAX_ROWS;
use crate::data::{Dataset, RowSet};
use crate::model::rbm::extended::{Extended, States};
use crate::panel::framework::Snapshot;
use crate::setting::{Kind, Setting, integer, setting};

pub const ROW: Setting = setting(
    "row",
    "Example",
    integer(1, MAX_ROWS as u32).slider(1.0, 99.0),
    "A held-out row, if there are any.",
)
.default("1");

/// What touching the figure writes, with a character for each cell.
pub const fn painted_cells(label: &'static str) -> Setting {
    setting("cells", label, Kind::Text { max: 16_384 }, "Set by touching the figure.").default("\"\"")
}

/// For an axis that counts the columns: a few of their names.
pub fn column_ticks(data: &Dataset, columns: usize) -> Vec<(f64, String)> {
    (0..columns).step_by(columns.div_ceil(16)).map(|column| (column as f64, data.name(column))).collect()
}

impl Snapshot<Extended> {
    /// The scored examples from the one that the option `row` names, as long as they follow one another.
    pub fn examples(&self, limit: usize) -> States {
        let (model, data) = (&self.problem().model, self.problem().scored());
        let first = (self.options.number("row") as usize).saturating_sub(1) % data.count();
        let follows =
            |&example: &usize| (data.usable[example] - data.usable[first]) as usize == example - first;
        let examples = (first..data.count()).take(limit).take_while(follows);
        model.place(data, &examples.map(|example| example as u32).collect::<Vec<_>>())
    }

    /// What the reader has written, if it suits so many cells.
    pub fn painted(&self, cells: usize) -> Option<&[u8]> {
        Some(self.options.text("cells").as_bytes()).filter(|painted| painted.len() == cells)
    }
}

pub fn bit_of(character: u8) -> f32 {
    match character {
        b'0' => 0.0,
        b'1' => 1.0,
        _ => f32::NAN,
    }
}

pub fn characters_of(bits: &[f32]) -> String {
    bits.iter()
        .map(|&bit| {
            if bit.is_nan() {
                '?'
            } else if bit == 1.0 {
                '1'
            } else {
                '0'
            }
        })
        .collect()
}
