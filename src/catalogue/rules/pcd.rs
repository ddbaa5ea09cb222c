//! The rule `pcd`.

use super::describe::{Build, Built, Chains, Context, DescribeRule, sampling_cost};
use super::shared::{CHAINS, K, K_SCHEDULE};
use crate::Refusal;
use crate::catalogue::samplers::{SAMPLER, Sampled, SamplerSpec};
use crate::learn::{Persistent, StepCount};
use crate::setting::{Choice, Setting, choice, none_for_word, real, setting};

const RESTART: Setting = setting(
    "restart",
    "Restarts",
    real(0.0, 1.0).slider(0.0, 1.0),
    "The chance that a chain restarts from noise before an update.",
)
.default("0")
.rare();

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Pcd {
    #[serde(flatten)]
    steps: StepCount,
    #[serde(deserialize_with = "none_for_word")]
    chains: Option<usize>,
    restart: f64,
    sampler: SamplerSpec,
}

impl Pcd {
    pub const CHOICE: Choice = choice("pcd", "Persistent CD", &[K, K_SCHEDULE, CHAINS, RESTART, SAMPLER]);
}

impl DescribeRule for Pcd {
    fn name(&self) -> String {
        format!("PCD-{}", self.steps)
    }

    fn chains(&self) -> Chains {
        Chains::persistent(self.chains)
    }

    fn steps(&self) -> StepCount {
        self.steps
    }

    fn sampler(&self) -> Option<&SamplerSpec> {
        Some(&self.sampler)
    }
}

impl<M: Sampled> Build<M> for Pcd {
    fn build(&self, model: &M, stage: &Context) -> Result<Built<M>, Refusal> {
        let rule = Persistent {
            sampler: model.sampler(&self.sampler, stage.path)?,
            chains: self.chains().count(stage.batch),
            restart: self.restart,
        };
        Ok(Built::new(rule, sampling_cost(self, model, stage.batch)))
    }
}
