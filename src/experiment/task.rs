//! The unit of work.

use serde::Serialize;

/// One repeat of one run of one variant: the unit of work that a worker takes.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Task {
    /// Its place among all tasks.
    pub index: usize,
    /// Its combination of the sweep.
    pub variant: usize,
    /// Its place in `runs`.
    pub run: usize,
    /// Counted from 0.
    pub repeat: u32,
    /// The updates that it will make.
    pub updates: u32,
    /// Rough operations, to balance workers.
    pub cost: f64,
}
