//! The past of one repeat of a run: any update so far can be visited again.

use super::{Problem, Task};
use crate::catalogue::{RunSpec, Trainable};
use crate::learn::{Checkpoint, Learner, Plan};
use crate::math::{Draws, Meter, Purpose};
use std::rc::Rc;

/// A run as it stood at one moment, with its checkpoints.
pub struct History<M: Trainable> {
    /// Its model and data.
    pub problem: Rc<Problem<M>>,
    /// Which repeat of which run it is.
    pub task: Task,
    /// In order. The start is not among them: it is made again when needed.
    pub(super) checkpoints: Vec<Rc<Checkpoint>>,
    /// The updates made so far.
    pub reached: u32,
    /// The last update that the run will reach.
    pub end: u32,
}

impl<M: Trainable> History<M> {
    /// How it learns.
    pub fn plan(&self) -> &Rc<Plan<M>> {
        &self.problem.plans[self.task.run]
    }

    /// Its settings.
    pub fn run(&self) -> &RunSpec {
        &self.problem.spec.runs[self.task.run]
    }

    /// All runs of one repeat share it, so that they start alike.
    pub(super) fn first_learner(&self) -> Learner<M> {
        let theta =
            self.problem.layout.start(Draws::new(self.problem.spec.seed, self.task.repeat, Purpose::Start));
        Learner::resume(self.plan().clone(), self.task.repeat, Checkpoint::start(theta))
    }

    /// For measures, which must not use a draw of training.
    pub fn draws(&self) -> Draws {
        Draws::new(self.problem.spec.seed, self.task.repeat, Purpose::Measure)
    }

    /// Restores the nearest checkpoint and replays from there.
    pub async fn learner_at(&self, update: u32, meter: &Meter) -> Learner<M> {
        let mut learner = match self.checkpoints.iter().rfind(|state| state.update <= update) {
            Some(state) => Learner::resume(self.plan().clone(), self.task.repeat, Checkpoint::clone(state)),
            None => self.first_learner(),
        };
        while learner.state().update < update && learner.update_unobserved().is_ok() {
            meter.spend(learner.stage().cost).await;
        }
        learner
    }
}
