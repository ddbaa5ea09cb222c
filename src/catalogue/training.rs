//! The settings under `training`.

use super::capability::CENTRING;
use crate::data::read::MAX_ROWS;
use crate::learn::Optimiser;
use crate::setting::{Choice, InLabel, Kind, Setting, choice, integer, none_for_word, real, setting};
use serde::Deserialize;

pub const MAX_UPDATES: u32 = 100_000_000;

const SCHEDULES: &[Choice] = &[choice("constant", "Constant", &[]), choice("linear", "Falling to 0", &[])];

const OPTIMISERS: &[Choice] = &[choice("sgd", "Plain gradient", &[]), choice("adam", "Adam", &[])];

pub const TRAINING: &[Setting] = &[
    setting("updates", "Updates", integer(0, MAX_UPDATES), "How many times the parameters change.")
        .required("5000")
        .same_in_all_stages(),
    setting("rate", "Rate", real(0.0, 1e38).slider(1e-3, 1.0), "The size of each step along the gradient.")
        .required("0.05"),
    setting("schedule", "Rate schedule", Kind::Choice(SCHEDULES), "A falling rate averages the noise away.")
        .default("\"constant\"")
        .in_label(InLabel::Words(&["constant rate", "falling rate"])),
    setting(
        "batch",
        "Batch",
        integer(1, MAX_ROWS as u32).or("all"),
        "Rows in each update, reshuffled each epoch.",
    )
    .default("\"all\""),
    setting(
        "optimiser",
        "Optimiser",
        Kind::Choice(OPTIMISERS),
        "Adam gives each parameter a step of about the rate, whatever its gradient's size.",
    )
    .default("\"sgd\"")
    .rare()
    .in_label(InLabel::Words(&["plain gradient", "Adam"])),
    setting(
        "momentum",
        "Momentum",
        real(0.0, 1.0).slider(0.0, 0.99),
        "The share of each step that is added to the next.",
    )
    .default("0")
    .rare(),
    setting(
        "weight_decay",
        "Weight decay",
        real(0.0, 1000.0).slider(1e-6, 1e-2),
        "The share of each weight that an update takes away. It is not multiplied by the rate.",
    )
    .default("0")
    .rare(),
    setting("decay_biases", "Decay biases too", Kind::Flag, "Otherwise only the weights decay.")
        .default("false")
        .rare(),
    setting("centred", "Centred", Kind::Flag, "Measure an RBM's units from their means in the gradient.")
        .default("false")
        .rare()
        .needs(CENTRING),
];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct TrainingSpec {
    pub updates: u32,
    /// `None` for all the rows.
    #[serde(deserialize_with = "none_for_word")]
    pub batch: Option<usize>,
    pub centred: bool,
    #[serde(flatten)]
    pub optimiser: Optimiser,
}
