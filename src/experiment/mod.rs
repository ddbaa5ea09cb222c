//! An experiment with its data, and the runs and results that follow from it.

mod any_problem;
mod checkpoint_file;
mod csv;
mod diagnosis;
mod fit;
mod given_rbm;
mod history;
mod lab;
mod marking;
mod memory;
mod outcome;
mod plan;
mod problem;
mod progress;
mod report;
mod results;
mod run;
mod session;
mod task;
mod trained;

pub use crate::Refusal;
#[doc(inline)]
pub use crate::catalogue::models::{Analysis, Answer, BiasBounds, ChainAnalysis, Question, Samples};
#[doc(inline)]
pub use crate::data::RealMatrix;
#[doc(inline)]
pub use crate::document::{Document, Edit, Need, NeedKind, View};
#[doc(inline)]
pub use crate::math::{Fingerprint, Job};
#[doc(inline)]
pub use crate::measure::trace::{Measures, TracePoint};
pub use fit::Fit;
pub use given_rbm::{GivenRbm, RbmArrays};
pub use lab::Lab;
pub use marking::Verdict;
pub use outcome::{Outcome, ParameterArray, Parameters};
pub use progress::{Progress, Status};
pub use results::{Results, Trace};
pub use run::Run;
pub use task::Task;
pub use trained::Trained;

// The types in promised signatures keep their paths.
#[doc(hidden)]
pub use {
    crate::catalogue::models::{Baseline, References},
    crate::catalogue::{Likelihood, MeasureSpec, RunSpec, Spec, StageSpec},
    crate::document,
    crate::measure::trace::{SCORES, Score},
    any_problem::AnyProblem,
    csv::csv_of,
    history::History,
    problem::Problem,
    results::troubles,
    session::Session,
};
