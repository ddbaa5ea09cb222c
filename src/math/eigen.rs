//! Eigenvalues, for measures. Nothing here may feed training: the library's rounding is not ours to fix.

use super::Order;
use nalgebra::{DMatrix, Schur};

/// The real and imaginary parts, largest modulus first. `None` if the iteration does not settle.
pub fn eigenvalues(size: usize, entry: impl Fn(usize, usize) -> f64) -> Option<Vec<(f64, f64)>> {
    let matrix = DMatrix::from_fn(size, size, entry);
    if size == 0 || matrix.iter().any(|entry| !entry.is_finite()) {
        return None;
    }
    // The test for a negligible entry is relative to the diagonal, which the shift keeps away from zero.
    let shift = 2.0 * matrix.amax().max(1.0);
    let shifted = matrix + DMatrix::identity(size, size) * shift;
    // A cluster of nearly equal eigenvalues, as a smoothing operator has at 0, can stall the strictest test.
    let tolerances = [4.0 * f64::EPSILON, 1e-12, 1e-9];
    let schur =
        tolerances.into_iter().find_map(|within| Schur::try_new(shifted.clone(), within, 30 * size))?;
    let mut values: Vec<_> =
        schur.complex_eigenvalues().iter().map(|value| (value.re - shift, value.im)).collect();
    values.order_by(|a, b| libm::hypot(b.0, b.1).total_cmp(&libm::hypot(a.0, a.1)));
    Some(values)
}
