//! A data set as the extended RBM reads it: rows with their labels and their pasts.

use crate::data::{RowSet, Rows};

pub struct Examples {
    pub rows: Rows,
    /// One for each of `rows`, or none.
    pub labels: Vec<f32>,
    pub classes: usize,
    /// The rows that are examples: those with something to learn from, and a complete past.
    pub usable: Vec<u32>,
}

impl Examples {
    /// A row with a missing cell cannot be part of a past, so an empty row cuts a time series in two.
    pub fn new(rows: Rows, labels: Vec<f32>, classes: usize, past: usize) -> Self {
        let (real, mut usable, mut whole_rows) = (rows.real(), Vec::new(), 0);
        for row in 0..rows.count() {
            let missing =
                real.as_ref().map_or(0, |real| real.row(row).iter().filter(|cell| cell.is_nan()).count());
            if whole_rows >= past && missing < rows.columns() {
                usable.push(row as u32);
            }
            whole_rows = if missing == 0 { whole_rows + 1 } else { 0 };
        }
        Self { rows, labels, classes, usable }
    }

    /// Each column's mean and standard deviation over its known cells. Both are NaN for an empty column.
    pub fn moments(&self) -> Vec<(f64, f64)> {
        match &self.rows {
            Rows::Binary(bits) => {
                bits.column_means().into_iter().map(|mean| (mean, (mean * (1.0 - mean)).sqrt())).collect()
            }
            Rows::Real(real) => {
                let of = |column: usize| {
                    let cells = real.values[column..].iter().step_by(real.columns);
                    let known: Vec<f64> =
                        cells.filter(|cell| !cell.is_nan()).map(|&cell| cell.into()).collect();
                    let mean = known.iter().sum::<f64>() / known.len() as f64;
                    let squares: f64 = known.iter().map(|cell| (cell - mean) * (cell - mean)).sum();
                    (mean, (squares / known.len() as f64).sqrt())
                };
                (0..real.columns).map(of).collect()
            }
        }
    }
}

impl RowSet for Examples {
    fn count(&self) -> usize {
        self.usable.len()
    }

    fn columns(&self) -> usize {
        self.rows.columns()
    }

    fn value(&self, example: usize, column: usize) -> f32 {
        self.rows.value(self.usable[example] as usize, column)
    }
}
