//! One repeat of one run in progress: it trains, measures and keeps checkpoints.

use super::{History, Outcome, Parameters, Problem, Progress, Run, Status, Task};
use crate::Refusal;
use crate::catalogue::Trainable;
use crate::catalogue::models::Samples;
use crate::learn::Learner;
use crate::math::summary::{norm, widen};
use crate::math::{Draws, Fingerprint, Job, Meter, SLICE, finish};
use crate::measure::trace::TracePoint;
use std::rc::Rc;

const MAX_CHECKPOINTS: u32 = 50;

/// A [`Run`] of a known model.
pub struct Session<M: Trainable> {
    history: History<M>,
    learner: Learner<M>,
    checkpoint_every: u32,
    trace: Vec<TracePoint>,
    reported: usize,
    measuring: Option<Job<TracePoint>>,
}

impl<M: Trainable> Session<M> {
    pub(super) fn new(problem: Rc<Problem<M>>, task: Task, checkpoints: u32) -> Self {
        let history = History { problem, task, checkpoints: Vec::new(), reached: 0, end: task.updates };
        let checkpoint_every = match checkpoints.min(MAX_CHECKPOINTS) {
            0 => u32::MAX,
            count => task.updates.div_ceil(count),
        };
        let learner = history.first_learner();
        Self { history, learner, checkpoint_every, trace: Vec::new(), reported: 0, measuring: None }
    }

    /// A copy that stays as it is while the run goes on.
    pub fn history(&self) -> History<M> {
        let History { problem, task, checkpoints, .. } = &self.history;
        let checkpoints =
            checkpoints.iter().cloned().chain([Rc::new(self.learner.state().clone())]).collect();
        let end = if self.learner.divergence().is_some() { self.update() } else { task.updates };
        History { problem: problem.clone(), task: *task, checkpoints, reached: self.update(), end }
    }

    fn has_stopped(&self) -> bool {
        self.learner.divergence().is_some() || self.update() >= self.history.task.updates
    }

    fn needs_measuring(&self) -> bool {
        let is_due =
            self.update().is_multiple_of(self.history.problem.spec.measure.every) || self.has_stopped();
        is_due && self.trace.last().is_none_or(|point| point.update != self.update())
    }

    fn status(&self) -> Status {
        match (self.has_stopped() && !self.needs_measuring(), self.learner.divergence().is_some()) {
            (false, _) => Status::Running,
            (true, false) => Status::Finished,
            (true, true) => Status::Diverged,
        }
    }

    fn diverged_at(&self) -> Option<u32> {
        self.learner.divergence().map(|_| self.update() + 1)
    }

    fn fingerprint(&self) -> String {
        Fingerprint::default().numbers(&self.learner.state().theta).to_string()
    }

    fn measure(&self) -> Job<TracePoint> {
        let (problem, state) = (self.history.problem.clone(), self.learner.state());
        let (update, sweeps, theta) = (state.update, state.sweeps, state.theta.clone());
        let k = self.history.run().steps_vary().then(|| f64::from(self.learner.k()));
        let draws = self.history.draws().at(update as usize);
        Job::new(|meter| async move {
            let mut measures = M::measure(&problem, &theta, draws, &meter).await;
            let weights = widen(&theta[..problem.model.weight_count()]);
            measures.weight_size =
                (!weights.is_empty()).then(|| norm(&weights) / (weights.len() as f64).sqrt());
            measures.k = k;
            TracePoint { update, sweeps, measures }
        })
    }
}

impl<M: Trainable> Run for Session<M> {
    fn advance(&mut self, until: u32) -> bool {
        let mut spent = 0.0;
        while spent < SLICE {
            if self.needs_measuring() {
                let mut job = self.measuring.take().unwrap_or_else(|| self.measure());
                let Some(point) = job.advance() else {
                    self.measuring = Some(job);
                    return false;
                };
                self.trace.push(point.clone());
                spent += job.spent() + SLICE / 1000.0;
            } else if self.has_stopped() || self.update() >= until {
                return true;
            } else {
                // Even the smallest update has some overhead.
                spent += self.learner.stage().cost + 1000.0;
                if self.learner.update(&mut ()).is_ok() && self.update().is_multiple_of(self.checkpoint_every)
                {
                    self.history.checkpoints.push(Rc::new(self.learner.state().clone()));
                }
            }
        }
        false
    }

    fn update(&self) -> u32 {
        self.learner.state().update
    }

    fn progress(&mut self) -> Progress {
        let points = self.trace[std::mem::replace(&mut self.reported, self.trace.len())..].to_vec();
        let (task, update, status) = (self.history.task.index, self.update(), self.status());
        Progress {
            task,
            update,
            status,
            diverged_at: self.diverged_at(),
            diverged_because: self.learner.divergence().map(|cause| cause.to_string()),
            fingerprint: self.fingerprint(),
            points,
        }
    }

    fn task(&self) -> Task {
        self.history.task
    }

    fn parameters(&self) -> Parameters {
        Parameters::new(self.history.problem.layout.clone(), self.learner.state().theta.clone())
    }

    fn sample(&self, count: usize, rng: &mut dyn rand::Rng) -> Result<Samples, Refusal> {
        let (theta, draws) = (&self.learner.state().theta, Draws::from_rng(rng));
        let samples = finish(M::samples(&self.history.problem, theta, count, draws, &Meter::default()));
        samples.map_err(|cause| Refusal(format!("the model cannot be sampled: {cause}")))
    }

    fn outcome_at(&self, update: u32) -> Job<Outcome> {
        if update >= self.update() {
            return self.outcome(false);
        }
        let (mut outcome, history) = (self.outcome(false).finish(), self.history());
        outcome.trace.retain(|point| point.update <= update);
        Job::new(|meter| async move {
            let theta = history.learner_at(update, &meter).await.state().theta.clone();
            Outcome {
                status: Status::Running,
                fingerprint: Fingerprint::default().numbers(&theta).to_string(),
                parameters: Parameters::new(history.problem.layout.clone(), theta),
                diverged_because: None,
                diverged_at: None,
                ..outcome
            }
        })
    }

    fn take_over(&mut self, earlier: &dyn Run) {
        // An update that fails may already have moved the chains, so a run that diverged starts again.
        let earlier = (earlier as &dyn std::any::Any).downcast_ref::<Self>();
        let Some(earlier) = earlier.filter(|earlier| earlier.learner.divergence().is_none()) else { return };
        let every = self.history.problem.spec.measure.every;
        self.trace =
            earlier.trace.iter().filter(|point| point.update.is_multiple_of(every)).cloned().collect();
        self.history.checkpoints.clone_from(&earlier.history.checkpoints);
        self.history.checkpoints.dedup_by_key(|state| state.update / self.checkpoint_every);
        self.learner = Learner::resume(
            self.history.plan().clone(),
            self.history.task.repeat,
            earlier.learner.state().clone(),
        );
    }

    fn outcome(&self, analyse: bool) -> Job<Outcome> {
        let (problem, task) = (self.history.problem.clone(), self.history.task);
        let mut outcome = Outcome {
            run: task.run,
            repeat: task.repeat,
            label: self.history.run().label.clone(),
            status: self.status(),
            fingerprint: self.fingerprint(),
            trace: self.trace.clone(),
            parameters: self.parameters(),
            variant: (!problem.spec.swept.is_empty()).then_some(task.variant),
            sweep: problem.spec.swept.clone(),
            baselines: problem.baselines().to_vec(),
            diverged_because: self.learner.divergence().map(|cause| cause.to_string()),
            diverged_at: self.diverged_at(),
            analysis: None,
        };
        let analysed = analyse.then(|| self.learner.state().theta.clone());
        Job::new(|meter| async move {
            if let Some(theta) = analysed {
                let stage = problem.spec.runs[task.run].stage(task.updates);
                outcome.analysis = Some(M::analyse(&problem, stage, &theta, &meter).await);
            }
            outcome
        })
    }
}
