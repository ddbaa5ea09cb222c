//! What a band or a bar says about a run's repeats.

use crate::math::summary::{extent, mean, standard_error, variance};
use crate::panel::framework::Options;
use crate::setting::{Choice, Kind, Setting, choice, setting};

const SPREADS: &[Choice] = &[
    choice("range", "Range", &[]),
    choice("sd", "Standard deviation", &[]),
    choice("se", "Standard error", &[]),
];

pub const SPREAD: Setting =
    setting("spread", "Spread", Kind::Choice(SPREADS), "What is drawn about the mean of the repeats.")
        .default("\"range\"");

#[derive(Clone, Copy)]
pub enum Spread {
    Range,
    StandardDeviation,
    StandardError,
}

impl Spread {
    pub fn chosen(options: &Options) -> Self {
        match options.text(SPREAD.key) {
            "sd" => Self::StandardDeviation,
            "se" => Self::StandardError,
            _ => Self::Range,
        }
    }

    /// The lower and upper ends.
    pub fn of(self, values: &[f64]) -> (f64, f64) {
        let half = match self {
            Self::StandardDeviation if values.len() > 1 => variance(values).sqrt(),
            Self::StandardError if values.len() > 1 => standard_error(values),
            _ => return extent(values.iter().copied()),
        };
        (mean(values) - half, mean(values) + half)
    }

    /// A caption's sentence, for `marks` such as "Bands". It is empty for one repeat.
    pub fn explained(self, marks: &str, repeats: usize) -> String {
        let meaning = match self {
            _ if repeats < 2 => return String::new(),
            Self::Range => "their range",
            Self::StandardDeviation => "± one standard deviation",
            Self::StandardError => "± one standard error",
        };
        format!("Means of {} repeats; {marks} are {meaning}.", crate::text::grouped(repeats))
    }
}
