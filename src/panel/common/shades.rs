//! Rows of any numbers, as pictures.

use crate::data::{Dataset, RowSet};
use crate::math::summary::{extent, spread};
use crate::plot::Tiles;

/// The rows that fit side by side in one strip.
pub const STRIP_ROWS: usize = 64;
pub const STRIP_COLUMNS: usize = 128;
const SAMPLED_ROWS: usize = 300;

/// The values that are blank and fully inked.
pub struct Shades {
    low: f32,
    span: f32,
    /// Grey stands out among bits, and blank among shades.
    missing: f32,
}

impl Shades {
    pub fn of(data: &Dataset) -> Self {
        let cells: Vec<f32> = match data.training.real() {
            Some(real) => spread(real.count(), SAMPLED_ROWS).flat_map(|row| real.row(row)).copied().collect(),
            None => Vec::new(),
        };
        let (low, high) = extent(cells.iter().map(|&cell| cell.into()));
        if low >= 0.0 && high <= 1.0 {
            return Self { low: 0.0, span: 1.0, missing: 0.3 };
        }
        Self { low: low as f32, span: (high - low).max(1e-30) as f32, missing: 0.0 }
    }

    pub fn tiles(&self, size: (usize, usize), mut images: Vec<Vec<f32>>) -> Tiles {
        for cell in images.iter_mut().flatten() {
            *cell = if cell.is_nan() { self.missing } else { (*cell - self.low) / self.span };
        }
        Tiles::shaded(size, images)
    }

    /// One picture like a spectrogram: rows run to the right, and columns upwards.
    pub fn strip(&self, rows: &[Vec<f32>]) -> Tiles {
        let columns = rows[0].len().min(STRIP_COLUMNS);
        let image = (0..columns * rows.len()).map(|at| rows[at % rows.len()][columns - 1 - at / rows.len()]);
        self.tiles((rows.len(), columns), vec![image.collect()])
    }
}
