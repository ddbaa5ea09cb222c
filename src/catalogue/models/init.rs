//! The settings under `model.init`, for the models that are made of units.

use crate::math::Draws;
use crate::setting::{Choice, Kind, Setting, choice, real, setting};

const DISTRIBUTIONS: &[Choice] = &[choice("normal", "Normal", &[]), choice("uniform", "Uniform", &[])];
const BIASES: &[Choice] = &[choice("zero", "Zero", &[]), choice("data", "From the data", &[])];

pub const INIT_KEYS: &[Setting] = &[
    setting("weights", "First weights", Kind::Choice(DISTRIBUTIONS), "How the first weights are drawn.")
        .default("\"normal\""),
    setting(
        "scale",
        "First weights' scale",
        real(0.0, 1e6).slider(1e-3, 3.0),
        "Their standard deviation, or their limit if uniform.",
    )
    .default("0.01"),
    setting(
        "visible_bias",
        "First visible biases",
        Kind::Choice(BIASES),
        "From the data, each unit starts with its mean.",
    )
    .default("\"zero\""),
];

pub const INIT: Setting = init(INIT_KEYS);

pub const fn init(keys: &'static [Setting]) -> Setting {
    setting("init", "Start", Kind::Group(keys), "The parameters before the first update.")
        .default("{}")
        .rare()
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub struct Init {
    weights: Distribution,
    scale: f64,
    visible_bias: Biases,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Distribution {
    Normal,
    Uniform,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Biases {
    Zero,
    Data,
}

impl Init {
    /// A matrix of weights. Its columns take the draws from `first_column` on.
    pub fn weights(self, first_column: usize) -> impl Fn(Draws, usize, usize) -> f64 {
        move |draws, row, column| {
            let draws = draws.at(row).at(first_column + column);
            self.scale
                * match self.weights {
                    Distribution::Normal => draws.normal(),
                    Distribution::Uniform => 2.0 * draws.uniform() - 1.0,
                }
        }
    }

    /// `from_data` are the biases that give each unit its mean in the data.
    pub fn biases(self, from_data: Vec<f32>) -> impl Fn(Draws, usize, usize) -> f64 {
        move |_, unit, _| match self.visible_bias {
            Biases::Zero => 0.0,
            Biases::Data => from_data[unit].into(),
        }
    }
}
