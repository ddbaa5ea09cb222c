//! A general machine's correlations ⟨z_i z_j⟩ among a few units, with ⟨z_i⟩ on the diagonal.

use crate::math::{Draws, Meter};
use crate::model::boltzmann::Couplings;

/// Up to this many free units are summed over exactly.
pub const MAX_SUMMED: usize = 20;
const BURN_IN: usize = 100;
pub const SWEEPS: usize = 1000;

/// Row by row over `shown`. Units whose spin is 0 are free, and the others are held.
pub async fn correlations(
    at: &Couplings,
    spins: &[f32],
    shown: &[usize],
    draws: Draws,
    meter: &Meter,
) -> Vec<f64> {
    let free: Vec<usize> = (0..spins.len()).filter(|&unit| spins[unit] == 0.0).collect();
    let pairs = || shown.iter().flat_map(|&i| shown.iter().map(move |&j| (i, j)));
    if free.len() <= MAX_SUMMED {
        meter.spend(f64::from(100 << free.len())).await;
        let moment = at.conditional(spins, &free).moments().among(spins, &free);
        return pairs().map(|(i, j)| moment(i, j)).collect();
    }
    let (mut spins, mut sums) = (spins.to_vec(), vec![0.0; shown.len() * shown.len()]);
    for sweep in 0..BURN_IN + SWEEPS {
        at.sweep(&mut spins, free.iter().copied(), draws.at(sweep), |_, field| field);
        for (sum, (i, j)) in sums.iter_mut().zip(pairs()).filter(|_| sweep >= BURN_IN) {
            *sum += f64::from(if i == j { spins[i] } else { spins[i] * spins[j] }) / SWEEPS as f64;
        }
        meter.spend((4 * free.len() * spins.len() + sums.len()) as f64).await;
    }
    sums
}
