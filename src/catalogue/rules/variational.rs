//! The rule `variational`.

use super::describe::{Build, Built, Chains, Context, DescribeRule};
use super::shared::K;
use crate::Refusal;
use crate::catalogue::capability::TREE_FAMILY;
use crate::infer::mean_field::{Family, MeanField};
use crate::learn::{StepCount, Variational};
use crate::setting::{Choice, InLabel, Kind, Setting, choice, setting};

/// About the sweeps in which the free Q converges from where it was.
const RELAXING_SWEEPS: f64 = 20.0;

const FAMILIES: &[Choice] =
    &[choice("factored", "Factored", &[]), choice("tree", "Tree", &[]).needs(TREE_FAMILY)];

const FAMILY: Setting = setting(
    "family",
    "Family",
    Kind::Choice(FAMILIES),
    "The tractable distributions Q that stand in for the model.",
)
.default("\"factored\"")
.in_label(InLabel::Omitted);

const CONTRASTS: &[Choice] = &[
    choice("k-sweeps", "Each row's Q, freed for k sweeps", &[K]),
    choice("converged", "One free Q, converged", &[]),
];

const CONTRAST: Setting = setting(
    "contrast",
    "Model term from",
    Kind::Choice(CONTRASTS),
    "The first follows F̃₀ − F̃ₖ, and the second F̃₀ − F̃∞.",
)
.default("\"k-sweeps\"")
.in_label(InLabel::Omitted);

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct VariationalCd {
    pub family: Family,
    #[serde(flatten)]
    contrast: Contrast,
}

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(tag = "contrast", rename_all = "kebab-case")]
enum Contrast {
    KSweeps { k: u32 },
    Converged,
}

impl VariationalCd {
    pub const CHOICE: Choice = choice("variational", "Variational CD", &[FAMILY, CONTRAST]);
}

impl DescribeRule for VariationalCd {
    fn name(&self) -> String {
        match (&self.contrast, self.family) {
            (Contrast::KSweeps { k }, family) => format!("Variational-{k}, {}", family.name()),
            (Contrast::Converged, Family::Factored) => "Persistent mean field".into(),
            (Contrast::Converged, Family::Tree) => "Persistent tree".into(),
        }
    }

    fn chains(&self) -> Chains {
        Chains::None
    }

    fn steps(&self) -> StepCount {
        match self.contrast {
            Contrast::KSweeps { k } => StepCount::Constant { k },
            Contrast::Converged => StepCount::ONE,
        }
    }
}

impl<M: MeanField> Build<M> for VariationalCd {
    fn build(&self, model: &M, stage: &Context) -> Result<Built<M>, Refusal> {
        let converged = self.contrast == Contrast::Converged;
        let sweeps = stage.batch as f64 * f64::from(self.steps().largest() + 1)
            + if converged { RELAXING_SWEEPS } else { 0.0 };
        Ok(Built::new(Variational { family: self.family, converged }, 4.0 * sweeps * model.sweep_cost()))
    }
}
