//! Adam (Kingma and Ba, 2015): each parameter steps by its mean gradient over the root of its mean square.

use super::bounds::within_bounds;
use crate::math::reference::flush;
use crate::model::Diverged;

/// The share of each running mean that an update keeps.
const KEEP_MEAN: f64 = 0.9;
const KEEP_SQUARE: f64 = 0.999;
const EPSILON: f32 = 1e-8;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Adam {
    /// Counted from its own first update, which may come part-way through a run.
    updates: u32,
    means: Vec<f32>,
    squares: Vec<f32>,
    #[serde(skip)]
    direction: Vec<f32>,
}

impl Adam {
    /// m̂ / (√ŝ + ε).
    pub fn direction(&mut self, gradient: &[f32]) -> Result<&[f32], Diverged> {
        self.updates += 1;
        let Self { updates, means, squares, direction } = self;
        [&mut *means, &mut *squares, &mut *direction]
            .into_iter()
            .for_each(|part| part.resize(gradient.len(), 0.0));
        let [(keep_mean, new_mean, mean_total), (keep_square, new_square, square_total)] =
            [KEEP_MEAN, KEEP_SQUARE].map(|keep| {
                (keep as f32, (1.0 - keep) as f32, (1.0 - libm::pow(keep, (*updates).into())) as f32)
            });
        for (i, &gradient) in gradient.iter().enumerate() {
            means[i] = flush(keep_mean * means[i] + new_mean * gradient);
            squares[i] = flush(keep_square * squares[i] + new_square * gradient * gradient);
            direction[i] = means[i] / mean_total / ((squares[i] / square_total).sqrt() + EPSILON);
        }
        // An infinite square would stop its parameter without a word.
        within_bounds(squares).map(|()| &direction[..])
    }
}
