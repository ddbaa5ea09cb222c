//! The sampler `langevin`.

use super::describe::{DescribeSampler, STEP};
use crate::Refusal;
use crate::catalogue::capability::DIFFERENTIABLE;
use crate::model::continuous::{Continuous, Differentiable};
use crate::refusal::refuse;
use crate::sampler::operator::{Langevin, Operator};
use crate::setting::{Choice, Kind, choice, setting};

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct LangevinSpec {
    pub step: f64,
    pub corrected: bool,
}

impl LangevinSpec {
    pub const CHOICE: Choice = choice(
        "langevin",
        "Langevin",
        &[
            STEP,
            setting(
                "corrected",
                "Corrected",
                Kind::Flag,
                "Without the Metropolis-Hastings test it misses the model.",
            )
            .default("true"),
        ],
    )
    .needs(DIFFERENTIABLE);
}

impl DescribeSampler for LangevinSpec {
    fn operator(&self, model: &Continuous, path: &str) -> Result<Box<dyn Operator>, Refusal> {
        if model.states().is_some() {
            refuse!("{path}.sampler.kind is langevin, which needs a line; on states use metropolis or cycle");
        }
        Ok(Box::new(Langevin { step: self.step, corrected: self.corrected }))
    }

    fn instability(&self) -> Option<String> {
        let remedy = "shorten sampler.step, or set sampler.corrected";
        (!self.corrected)
            .then(|| format!("an uncorrected Langevin step of {} that is too long: {remedy}", self.step))
    }
}
