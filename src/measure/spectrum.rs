//! How fast a chain forgets its start: the second eigenvalue of its operator, by Arnoldi's iteration.

use crate::infer::ExactChain;
use crate::math::eigen::eigenvalues;
use crate::math::summary::{add_scaled, dot, norm};
use crate::math::{Draws, Meter, Purpose};

const MAX_STEPS: usize = 150;
/// All of the basis is kept, in at most this many numbers.
const MAX_NUMBERS: usize = 30_000_000;
const CHECK_EVERY: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct SecondEigenvalue {
    pub modulus: f64,
    /// If not, the true modulus may be larger.
    pub settled: bool,
}

pub async fn second_eigenvalue<Rows>(chain: &impl ExactChain<Rows>, meter: &Meter) -> SecondEigenvalue {
    // Over √p a reversible operator is symmetric, and its leading eigenvector is √p itself.
    let root: Vec<f64> =
        chain.stationary().iter().map(|probability| probability.sqrt().max(1e-150)).collect();
    let limit = MAX_STEPS.min(MAX_NUMBERS / root.len());
    let draws = Draws::new(0, 0, Purpose::Measure);
    let mut next: Vec<f64> = (0..root.len()).map(|state| draws.at(state).uniform() - 0.5).collect();
    let mut basis = vec![root.clone()];
    let mut columns: Vec<Vec<f64>> = Vec::new();
    let mut moduli = Vec::new();
    loop {
        let mut column = project_out(&mut next, &basis);
        let length = norm(&next);
        if basis.len() > 1 {
            column.remove(0);
            column.push(length);
            columns.push(column);
        }
        let (steps, exhausted) = (columns.len(), length.is_nan() || length < 1e-12);
        if exhausted || steps == limit || steps > 0 && steps.is_multiple_of(CHECK_EVERY) {
            let values = eigenvalues(steps, |row, column| columns[column].get(row).copied().unwrap_or(0.0));
            let modulus = values.map_or(f64::NAN, |values| libm::hypot(values[0].0, values[0].1).min(1.0));
            moduli.push(modulus);
            // Convergence is judged on the gap, since that is what is reported.
            let still = |earlier: &f64| (modulus - earlier).abs() <= 1e-4 * (1.0 - modulus) + 1e-13;
            let settled = exhausted || moduli.last_chunk::<3>().is_some_and(|last| last.iter().all(still));
            if settled || steps == limit {
                return SecondEigenvalue { modulus, settled };
            }
        }
        let unit: Vec<f64> = next.iter().map(|component| component / length).collect();
        let distribution: Vec<f64> =
            unit.iter().zip(&root).map(|(component, root)| component * root).collect();
        next = chain
            .step(&distribution, meter)
            .await
            .iter()
            .zip(&root)
            .map(|(mass, root)| mass / root)
            .collect();
        basis.push(unit);
        meter.report(steps as f64 / limit as f64);
        meter.spend((8 * basis.len() * root.len()) as f64).await;
    }
}

/// Gram and Schmidt's process, twice, since once leaves too much when eigenvalues cluster.
fn project_out(vector: &mut [f64], basis: &[Vec<f64>]) -> Vec<f64> {
    let mut overlaps = vec![0.0; basis.len()];
    for _ in 0..2 {
        for (total, direction) in overlaps.iter_mut().zip(basis) {
            let overlap = dot(vector, direction);
            add_scaled(vector, -overlap, direction);
            *total += overlap;
        }
    }
    overlaps
}
