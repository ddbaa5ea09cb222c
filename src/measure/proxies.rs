//! Stand-ins for an RBM's likelihood where it cannot be computed. Neither needs Z, and neither tracks it.

use crate::math::summary::spread;
use crate::math::{BitMatrix, Meter, sigmoid, softplus};
use crate::model::Model;
use crate::model::rbm::{Parts, Rbm};

/// Each row costs as much as a sweep of it, so large data sets are measured on evenly spaced rows.
pub const MAX_ROWS: usize = 100;
/// A product of this many factors, each within e to the power ±`LARGEST_WEIGHT`, fits an `f64`.
const FACTORS: usize = 16;
const LARGEST_WEIGHT: f64 = 40.0;

/// The squared distance from a row to sig(b + Wᵀp(h|v)), summed over units and averaged over rows.
pub async fn reconstruction_error<T: Copy + Into<f64>>(
    rbm: &Rbm,
    theta: &[T],
    data: &BitMatrix,
    meter: &Meter,
) -> f64 {
    let Parts { weights, visible_bias, .. } = rbm.parts(theta);
    let rows = spread(data.rows(), MAX_ROWS);
    let mut total = 0.0;
    for row in rows.clone() {
        let hidden: Vec<f64> = rbm.hidden_inputs(theta, data.ones(row)).into_iter().map(sigmoid).collect();
        for (unit, (weights, bias)) in weights.chunks_exact(rbm.hidden).zip(visible_bias).enumerate() {
            let products = weights.iter().zip(&hidden).map(|(&weight, mean)| weight.into() * mean);
            let input = (*bias).into() + products.sum::<f64>();
            let miss = sigmoid(if data.get(row, unit) { -input } else { input });
            total += miss * miss;
        }
        meter.spend(4.0 * rbm.sweep_cost()).await;
    }
    total / rows.len() as f64
}

/// Σ_j log p(v_j | the other visible units), averaged over rows.
pub async fn pseudo_likelihood<T: Copy + Into<f64>>(
    rbm: &Rbm,
    theta: &[T],
    data: &BitMatrix,
    meter: &Meter,
) -> f64 {
    let Parts { weights, visible_bias, .. } = rbm.parts(theta);
    let moderate = weights.iter().all(|&weight| weight.into().abs() <= LARGEST_WEIGHT);
    let mut rows = Vec::new();
    for row in spread(data.rows(), MAX_ROWS) {
        let inputs = rbm.hidden_inputs(theta, data.ones(row));
        let means: Vec<_> = inputs.iter().map(|&input| (sigmoid(-input), sigmoid(input))).collect();
        rows.push((row, inputs, means));
        meter.spend(2.0 * rbm.sweep_cost()).await;
    }
    let mut total = 0.0;
    // Unit by unit, so that the exponentials of only one unit's weights are held.
    for (unit, (weights, &bias)) in weights.chunks_exact(rbm.hidden).zip(visible_bias).enumerate() {
        let growth = [1.0, -1.0]
            .map(|sign| weights.iter().map(|&weight| libm::exp(sign * weight.into())).collect::<Vec<_>>());
        for (row, inputs, means) in &rows {
            let is_on = data.get(*row, unit);
            let sign = if is_on { -1.0 } else { 1.0 };
            // How a flip of this unit changes Σ softplus(inputs).
            let change: f64 = if moderate {
                let blocks = means.chunks(FACTORS).zip(growth[usize::from(is_on)].chunks(FACTORS));
                let factor = |((off, on), growth): (&(f64, f64), &f64)| off + on * growth;
                blocks.map(|(means, growth)| libm::log(means.iter().zip(growth).map(factor).product())).sum()
            } else {
                inputs
                    .iter()
                    .zip(weights)
                    .map(|(&x, &weight)| softplus(x + sign * weight.into()) - softplus(x))
                    .sum()
            };
            total -= softplus(sign * bias.into() + change);
        }
        meter.spend(6.0 * rows.len() as f64 * rbm.sweep_cost() / rbm.visible as f64).await;
    }
    total / rows.len() as f64
}
