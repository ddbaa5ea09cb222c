//! The rule `cd`.

use super::describe::{Build, Built, Chains, Context, DescribeRule, sampling_cost};
use super::shared::{K, K_SCHEDULE};
use crate::Refusal;
use crate::catalogue::samplers::{SAMPLER, Sampled, SamplerSpec};
use crate::learn::{Contrastive, StepCount};
use crate::setting::{Choice, choice};

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Cd {
    #[serde(flatten)]
    steps: StepCount,
    sampler: SamplerSpec,
}

impl Cd {
    pub const CHOICE: Choice = choice("cd", "CD", &[K, K_SCHEDULE, SAMPLER]);
}

impl DescribeRule for Cd {
    fn name(&self) -> String {
        format!("CD-{}", self.steps)
    }

    fn chains(&self) -> Chains {
        Chains::FromData
    }

    fn steps(&self) -> StepCount {
        self.steps
    }

    fn sampler(&self) -> Option<&SamplerSpec> {
        Some(&self.sampler)
    }
}

impl<M: Sampled> Build<M> for Cd {
    fn build(&self, model: &M, stage: &Context) -> Result<Built<M>, Refusal> {
        let rule = Contrastive { sampler: model.sampler(&self.sampler, stage.path)? };
        Ok(Built::new(rule, sampling_cost(self, model, stage.batch)))
    }
}
