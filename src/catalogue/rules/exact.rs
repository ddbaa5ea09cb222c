//! The rule `exact`.

use super::describe::{Build, Built, Chains, Context, DescribeRule};
use crate::Refusal;
use crate::infer::{Enumerate, Exact};
use crate::learn::ExactGradient;
use crate::model::continuous::Continuous;
use crate::refusal::refuse;
use crate::setting::{Choice, choice};

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct ExactRule {}

impl ExactRule {
    pub const CHOICE: Choice = choice("exact", "Exact gradient", &[]).costly();
}

impl DescribeRule for ExactRule {
    fn name(&self) -> String {
        "Exact".into()
    }

    fn chains(&self) -> Chains {
        Chains::None
    }
}

impl<M: Enumerate> Build<M> for ExactRule {
    fn build(&self, model: &M, stage: &Context) -> Result<Built<M>, Refusal> {
        check_enumerable(model, &format!("{}.rule", stage.path), "another rule")?;
        Ok(Built::new(ExactGradient, model.exact_cost() + stage.batch as f64 * model.exact_row_cost()))
    }
}

impl Build<Continuous> for ExactRule {
    fn build(&self, model: &Continuous, _: &Context) -> Result<Built<Continuous>, Refusal> {
        Ok(Built::new(ExactGradient, model.exact_cost()))
    }
}

/// `cause` names the setting that asks for sums over all states.
pub fn check_enumerable<M: Enumerate>(model: &M, cause: &str, instead: &str) -> Result<(), Refusal> {
    let (units, max) = (model.enumerated_units(), M::MAX_ENUMERATED);
    if units > max {
        refuse!(
            "{cause} is exact, which would enumerate {units} units; at most {max} can be, so use {instead} or fewer units"
        );
    }
    Ok(())
}
