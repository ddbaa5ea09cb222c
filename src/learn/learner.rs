//! The training loop of one repeat of one run.

use super::batches::Batches;
use super::optimiser::OptimiserState;
use super::rule::AnyMemory;
use super::{AnyRule, Centring, Observer, Optimiser, Step, StepCount, Tally};
use crate::data::RowSet;
use crate::math::{Draws, Purpose};
use crate::model::{Diverged, Model};

use std::rc::Rc;

/// How a run learns, from one update on.
pub struct Stage<M: Model> {
    pub from: u32,
    pub rule: Box<dyn AnyRule<M>>,
    /// The rule's name. Its memory passes on to the next stage only under the same name.
    pub name: &'static str,
    pub centring: Option<Box<dyn Centring<M>>>,
    pub steps: StepCount,
    pub optimiser: Optimiser,
    pub batch: usize,
    /// Rough operations in one update, at most.
    pub cost: f64,
}

/// All that the repeats of a run share.
pub struct Plan<M: Model> {
    pub model: Rc<M>,
    pub data: Rc<M::Rows>,
    pub seed: u32,
    pub updates: u32,
    /// In order, the first from update 0.
    pub stages: Vec<Stage<M>>,
}

impl<M: Model> Plan<M> {
    /// The stage that makes the next update, when `update` have been made.
    pub fn stage(&self, update: u32) -> &Stage<M> {
        self.stages.iter().rfind(|stage| stage.from <= update).unwrap_or(&self.stages[0])
    }

    pub fn progress(&self, update: u32) -> f64 {
        f64::from(update) / f64::from(self.updates.max(1))
    }
}

/// All of a run's state: a learner that resumes from it goes on bit for bit.
#[derive(Clone)]
pub struct Checkpoint {
    pub update: u32,
    /// Sweeps of a full batch of chains, so far.
    pub sweeps: f64,
    pub theta: Vec<f32>,
    pub tally: Tally,
    optimiser: OptimiserState,
    offsets: Vec<f32>,
    adapted_k: u32,
    memory: AnyMemory,
}

impl Checkpoint {
    pub fn start(theta: Vec<f32>) -> Self {
        Self {
            update: 0,
            sweeps: 0.0,
            theta,
            tally: Tally::default(),
            optimiser: OptimiserState::default(),
            offsets: Vec::new(),
            adapted_k: 0,
            memory: AnyMemory::default(),
        }
    }
}

pub struct Learner<M: Model> {
    plan: Rc<Plan<M>>,
    repeat: u32,
    state: Checkpoint,
    weights: M::Weights,
    batches: Batches,
    batch: M::Particles,
    gradient: Vec<f32>,
    next_theta: Vec<f32>,
    diverged: Option<Diverged>,
}

impl<M: Model> Learner<M> {
    pub fn resume(plan: Rc<Plan<M>>, repeat: u32, state: Checkpoint) -> Self {
        let mut weights = M::Weights::default();
        let diverged = plan.model.load(&state.theta, &mut weights).err();
        let batches = Batches::new(plan.data.count(), Draws::new(plan.seed, repeat, Purpose::Shuffle));
        let (gradient, next_theta) = (vec![0.0; state.theta.len()], vec![0.0; state.theta.len()]);
        Self {
            plan,
            repeat,
            state,
            weights,
            batches,
            batch: Default::default(),
            gradient,
            next_theta,
            diverged,
        }
    }

    pub fn state(&self) -> &Checkpoint {
        &self.state
    }

    pub fn weights(&self) -> &M::Weights {
        &self.weights
    }

    /// The last update's estimate of the gradient.
    pub fn gradient(&self) -> &[f32] {
        &self.gradient
    }

    /// The stage of the next update.
    pub fn stage(&self) -> &Stage<M> {
        self.plan.stage(self.state.update)
    }

    /// The steps that the chains take in the next update.
    pub fn k(&self) -> u32 {
        self.stage().steps.at(self.plan.progress(self.state.update), self.state.adapted_k)
    }

    /// The rows of the next update's batch.
    pub fn next_rows(&mut self) -> &[u32] {
        self.batches.at(self.state.update, self.plan.stage(self.state.update).batch).1
    }

    pub fn divergence(&self) -> Option<Diverged> {
        self.diverged
    }

    /// Makes one update. One that diverges leaves the last valid parameters, and no other can follow it.
    pub fn update(&mut self, observer: &mut dyn Observer<M>) -> Result<(), Diverged> {
        let Some(cause) = self.diverged.or_else(|| self.try_update(observer).err()) else { return Ok(()) };
        self.diverged = Some(cause);
        self.plan.model.load(&self.state.theta, &mut self.weights).and(Err(cause))
    }

    fn try_update(&mut self, observer: &mut dyn Observer<M>) -> Result<(), Diverged> {
        let k = self.k();
        let Self { plan, state, weights, batch, gradient, next_theta, .. } = self;
        let (model, stage) = (&*plan.model, plan.stage(state.update));
        let (order, rows) = self.batches.at(state.update, stage.batch);
        let progress = plan.progress(state.update);
        let mut review = stage.steps.review(state.update);
        let mut step = Step {
            model,
            theta: &state.theta,
            weights,
            data: &plan.data,
            rows,
            batch,
            k,
            observer: &mut (observer, review.as_mut()),

            order,
            coordinates: (plan.seed, self.repeat, state.update),
            sweeps_made: 0,
            optimiser: (&stage.optimiser, progress),
            tally: state.tally,
            extra_sweeps: 0.0,
            fault: Ok(()),
        };
        model.clamp(weights, &plan.data, rows, step.draws(Purpose::Clamp), step.batch);
        if let Some(centring) = &stage.centring {
            centring.follow(model, weights, step.batch, &mut state.offsets);
        }
        gradient.fill(0.0);
        stage.rule.estimate(stage.name, &mut step, &mut state.memory, gradient)?;
        step.fault?;
        step.observer.estimated(gradient);
        let (tally, extra_sweeps) = (step.tally, step.extra_sweeps);
        if let Some(centring) = &stage.centring {
            centring.centre(model, &state.offsets, gradient);
        }

        stage.optimiser.apply(
            progress,
            model.weight_count(),
            (&state.theta, gradient),
            &mut state.optimiser,
            next_theta,
        )?;
        model.load(next_theta, weights)?;
        std::mem::swap(&mut state.theta, next_theta);
        state.update += 1;
        state.sweeps +=
            f64::from(k) * stage.rule.step_sweeps(stage.batch) + extra_sweeps / stage.batch as f64;
        state.tally = tally;
        if let Some(review) = review {
            state.adapted_k = review.next_k(k);
        }
        Ok(())
    }
}
