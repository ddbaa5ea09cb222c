//! The normaliser and the scores of a model of bits: exact where it can be enumerated, and otherwise by AIS.

use super::shared::{narrow, unusable, whole_bits};
use crate::Refusal;
use crate::catalogue::Likelihood;
use crate::catalogue::models::binary::{Binary, annealing, can_enumerate};
use crate::catalogue::models::describe::Instance;
use crate::catalogue::models::question::Answer;
use crate::data::RealMatrix;
use crate::math::{Draws, Meter};
use crate::measure::ais;
use crate::text::rounded;

pub async fn log_z<M: Binary>(
    of: &Instance<M>,
    theta: &[f64],
    draws: Draws,
    meter: &Meter,
) -> Result<Answer, Refusal> {
    if can_enumerate(of) && of.measure.likelihood != Likelihood::Ais {
        return Ok(Answer::of(vec![of.model.log_z(theta, meter).await]));
    }
    let mut at = M::Weights::default();
    of.model.load(&narrow(theta), &mut at).map_err(unusable)?;
    let estimate = annealing(&of.measure, draws).forward(&*of.model, &at, meter).await;
    let mut notes = vec![format!(
        "log Z is estimated by AIS, with a standard error of {} nats. AIS tends to miss mass, which makes scores too high.",
        rounded(estimate.standard_error)
    )];
    notes.extend(ais::doubts(&estimate, &estimate, of.measure.ais_chains));
    Ok(Answer { standard_error: Some(estimate.standard_error), notes, ..Answer::of(vec![estimate.log_z]) })
}

pub async fn scores<M: Binary>(
    of: &Instance<M>,
    theta: &[f64],
    rows: &RealMatrix,
    draws: Draws,
    meter: &Meter,
) -> Result<Answer, Refusal> {
    let mut values = of.model.log_weights(theta, &whole_bits(rows)?, meter).await;
    let normaliser = log_z(of, theta, draws, meter).await?;
    values.iter_mut().for_each(|value| *value -= normaliser.values[0]);
    Ok(Answer { values, ..normaliser })
}
