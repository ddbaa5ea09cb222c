//! The settings under `measure`.

use super::rules::MAX_STEPS;
use super::training::MAX_UPDATES;
use crate::setting::{Choice, Kind, Setting, choice, integer, setting};
use serde::Deserialize;

const LIKELIHOODS: &[Choice] = &[
    choice("auto", "Exact if small", &[]),
    choice("exact", "Exact", &[]),
    choice("ais", "Estimated by AIS", &[]),
    choice("none", "Not measured", &[]),
];

pub const MEASURE: &[Setting] = &[
    setting("every", "Measure every", integer(1, MAX_UPDATES), "Updates between the points of a curve.")
        .default("100"),
    setting(
        "likelihood",
        "Likelihood",
        Kind::Choice(LIKELIHOODS),
        "Exact by itself up to 20 enumerated units, and on request up to 25.",
    )
    .default("\"auto\""),
    setting(
        "k",
        "Steps to analyse",
        Kind::List { item: &integer(1, MAX_STEPS), min: 1, max: 32 },
        "The values of k whose bias is computed.",
    )
    .default("[1, 2, 5, 10, 20, 50, 100]")
    .rare(),
    setting("ais_chains", "AIS chains", integer(10, 10_000), "More chains narrow the error bar.")
        .default("100")
        .rare(),
    setting("ais_steps", "AIS steps", integer(1, 1_000_000), "More temperatures reduce the estimate's bias.")
        .default("1000")
        .rare(),
];

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct MeasureSpec {
    pub every: u32,
    pub likelihood: Likelihood,
    pub k: Vec<u32>,
    pub ais_chains: usize,
    pub ais_steps: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Likelihood {
    Auto,
    Exact,
    Ais,
    None,
}
