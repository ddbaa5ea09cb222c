//! Settings that several rules have.

use crate::data::read::MAX_ROWS;
use crate::setting::{Choice, InLabel, Kind, Setting, choice, integer, real, setting};

pub const MAX_STEPS: u32 = 100_000;

pub const K: Setting = setting(
    "k",
    "Steps, k",
    integer(1, MAX_STEPS).slider(1.0, 100.0),
    "Steps that the chains take in each update.",
)
.default("1")
.in_label(InLabel::Omitted);

const K_MAX: Setting =
    setting("k_max", "Largest k", integer(1, MAX_STEPS).slider(1.0, 100.0), "How far k may grow.")
        .default("50")
        .in_label(InLabel::Omitted);

const K_CORRELATION: Setting = setting(
    "k_correlation",
    "Correlation to reach",
    real(0.0, 1.0).slider(0.0, 1.0),
    "Every 50 updates, k rises by one if the chains end more correlated with their start than this, and otherwise falls.",
)
.default("0.5");

const K_SCHEDULES: &[Choice] = &[
    choice("constant", "Constant", &[]),
    choice("linear", "Rising steadily", &[K_MAX]),
    choice("adaptive", "Adapted to mixing", &[K_MAX, K_CORRELATION]),
];

pub const K_SCHEDULE: Setting = setting(
    "k_schedule",
    "k over time",
    Kind::Choice(K_SCHEDULES),
    "Larger weights mix more slowly, and need more steps.",
)
.default("\"constant\"")
.rare()
.in_label(InLabel::Omitted);

pub const CHAINS: Setting =
    setting("chains", "Chains", integer(1, MAX_ROWS as u32).or("batch"), "Particles in the model term.")
        .default("\"batch\"")
        .rare();
