//! A run of any model.

use super::{Outcome, Parameters, Progress, Task, Trained};
use crate::Refusal;
use crate::catalogue::models::Samples;
use crate::math::Job;
use serde_json::{Value, json};
use std::any::Any;

/// One repeat of one run, in progress. [`Lab::start`](super::Lab::start) gives one.
pub trait Run: Any {
    /// Trains and measures for a few milliseconds. True once update `until` is reached and measured, or the run ends.
    fn advance(&mut self, until: u32) -> bool;

    /// The updates made so far.
    fn update(&self) -> u32;

    /// Which repeat of which run it is.
    fn task(&self) -> Task;

    /// Where it stands, with the points of its trace that have not been reported yet.
    fn progress(&mut self) -> Progress;

    /// Frees the points that have been reported, for a caller that keeps them. Its outcome then lacks them.
    fn forget_reported(&mut self);

    /// Ends it where it is.
    fn interrupt(&mut self);

    /// Its parameters as they are now.
    fn parameters(&self) -> Parameters;

    /// Draws rows from the model as it is now. It changes nothing in the run.
    fn sample(&self, count: usize, rng: &mut dyn rand::Rng) -> Result<Samples, Refusal>;

    /// The model as it is now, to be asked about rows.
    fn trained(&self) -> Trained;

    /// The body of its checkpoint file. Call [`Lab::checkpoint`](super::Lab::checkpoint) instead.
    #[doc(hidden)]
    fn encode(&self) -> postcard::Result<Vec<u8>>;

    /// Goes on from such a body, unless it is damaged.
    #[doc(hidden)]
    fn decode(&mut self, bytes: &[u8]) -> Option<()>;

    /// Its trace and parameters, and with `analyse` what can be computed exactly about them.
    fn outcome(&self, analyse: bool) -> Job<Outcome>;

    /// Its outcome as it was at an update that it has reached.
    fn outcome_at(&self, update: u32) -> Job<Outcome>;

    /// Goes on from where `earlier` stands. That must be the same task of a lab which this run's
    /// [`continues`](super::Lab::continues).
    fn take_over(&mut self, earlier: &dyn Run);

    /// Its [`outcome`](Self::outcome) as JSON: an entry in the command line's `results`.
    fn result(&self, analyse: bool) -> Job<Value> {
        self.outcome(analyse).map(|outcome| json!(outcome))
    }

    /// Makes this many more updates, or as many as are left.
    fn step(&mut self, updates: u32) {
        let until = self.update().saturating_add(updates);
        while !self.advance(until) {}
    }
}
