//! The top level of an experiment. Its table of settings, with those inside it, drives the checks, the link, the
//! page's controls and the TypeScript types.

use super::data::{DATA, DataSpec};
use super::measure::{MEASURE, MeasureSpec};
use super::models::{MODEL, ModelSpec};
use super::run::{RUN, RunSpec, StageSpec};
use super::samplers::SamplerSpec;
use super::training::TRAINING;
use crate::setting::{Kind, Setting, integer, setting};
use crate::text::plain;
use serde_json::Value;

/// The version of the format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;
pub const MAX_RUNS: usize = 12;
pub const MAX_SWEEP_AXES: usize = 2;
pub const MAX_VARIANTS: usize = 400;

/// The model comes before what depends on it. In a link the note comes first, because HTML reads `&not`
/// as an entity.
pub const EXPERIMENT: &[Setting] = &[
    setting("note", "Note", Kind::Text { max: 2000 }, "Plain text shown with the experiment.")
        .rare()
        .cosmetic(),
    setting("title", "Title", Kind::Text { max: 120 }, "Plain text shown above the experiment.")
        .rare()
        .cosmetic(),
    setting("seed", "Seed", integer(0, u32::MAX), "Decides every random draw.").default("1"),
    setting(
        "repeats",
        "Repeats",
        integer(1, 1000),
        "How often each run is trained, each time with other draws.",
    )
    .default("1")
    .never_swept(),
    setting("data", "Data", Kind::Group(DATA), "What the model learns.").required("{}"),
    setting("model", "Model", Kind::Group(MODEL), "What is trained.").required("{}"),
    setting("training", "Training", Kind::Group(TRAINING), "What the runs share.").required("{}"),
    setting("measure", "Measuring", Kind::Group(MEASURE), "What is recorded. It changes no parameter.")
        .default("{}"),
    setting(
        "runs",
        "Runs",
        Kind::List { item: &Kind::Group(RUN), min: 1, max: MAX_RUNS },
        "The rules to compare.",
    )
    .required("[{}]"),
    setting(
        "sweep",
        "Sweep",
        Kind::List { item: &Kind::Group(SWEEP), min: 1, max: MAX_SWEEP_AXES },
        "Settings to vary.",
    )
    .never_swept(),
    setting("v", "Version", integer(1, VERSION), "The version of the format.").default("1").never_swept(),
];

pub const SWEEP: &[Setting] = &[
    setting("path", "Vary", Kind::Path, "The experiment is run once for each value.")
        .required("\"training.rate\""),
    setting(
        "values",
        "Values",
        Kind::List { item: &Kind::Scalar, min: 1, max: MAX_VARIANTS },
        "Separated by commas.",
    )
    .required("[0.01, 0.03, 0.1, 0.3]"),
];

/// A checked document, as typed values.
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    pub seed: u32,
    pub repeats: u32,
    pub data: DataSpec,
    pub model: ModelSpec,
    pub measure: MeasureSpec,
    pub runs: Vec<RunSpec>,
    /// The model's first sampler, with its defaults.
    pub default_sampler: SamplerSpec,
    /// The paths and values that a sweep put in.
    pub swept: Vec<(String, Value)>,
}

impl Spec {
    /// Its combination of the sweep, in words.
    pub fn variant_name(&self) -> String {
        let settings = self.swept.iter().map(|(path, value)| format!("{path} = {}", plain(value)));
        settings.collect::<Vec<_>>().join(", ")
    }

    /// What measures sample with: the stage's own sampler, if its rule has one.
    pub fn sampler<'a>(&'a self, stage: &'a StageSpec) -> &'a SamplerSpec {
        stage.rule.sampler().unwrap_or(&self.default_sampler)
    }
}
