//! How CD-k's estimate of the gradient errs: its exact bias and its sampling variance.

use crate::data::RowSet;
use crate::infer::{Exact, ExactChain, Transition};
use crate::learn::Learner;
use crate::math::summary::{add_scaled, dot, norm, widen};
use crate::math::{Draws, Meter, Order, Purpose};
use crate::model::{Diverged, Model};
use crate::sampler::Sampler;

pub fn all_rows(data: &impl RowSet) -> Vec<u32> {
    (0..data.count() as u32).collect()
}

fn ascending(steps: &[u32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..steps.len()).collect();
    order.order_by_key(|&index| steps[index]);
    order
}

/// For each number of steps k and each statistic f, the mean of f under qT^k minus its mean under p.
pub async fn exact_bias<M: Transition>(
    model: &M,
    theta: &[f64],
    data: &M::Rows,
    steps: &[u32],
    meter: &Meter,
) -> Vec<Vec<f64>> {
    let chain = model.chain(theta);
    let stationary = chain.stationary();
    let max_steps = steps.iter().copied().max().unwrap_or(0);
    let (mut distribution, mut taken) = (chain.start(data, &all_rows(data)), 0);
    let mut biases = vec![Vec::new(); steps.len()];
    for index in ascending(steps) {
        while taken < steps[index] {
            distribution = chain.step(&distribution, meter).await;
            taken += 1;
            meter.report(f64::from(taken) / f64::from(max_steps));
        }
        biases[index] = chain.contrast(&distribution, &stationary);
    }
    biases
}

pub fn largest(bias: &[f64]) -> f64 {
    bias.iter().fold(0.0, |largest, bias| largest.max(bias.abs()))
}

/// Repeated CD updates of a frozen model, from one batch.
pub struct Trials<'a, M: Model> {
    pub model: &'a M,
    pub sampler: &'a dyn Sampler<M>,
    pub data: &'a M::Rows,
    pub rows: &'a [u32],
    pub count: usize,
    pub draws: Draws,
}

impl<M: Model> Trials<'_, M> {
    /// For each number of steps, the variance of the model term, summed over the parameters.
    pub async fn variance(&self, theta: &[f32], steps: &[u32], meter: &Meter) -> Result<Vec<f64>, Diverged> {
        let Self { model, sampler, .. } = *self;
        let (mut at, mut chains) = Default::default();
        model.load(theta, &mut at)?;
        let (mut sums, mut squares) = (vec![vec![0.0; theta.len()]; steps.len()], vec![0.0; steps.len()]);
        for draws in (0..self.count).map(|trial| self.draws.at(trial)) {
            model.clamp(&at, self.data, self.rows, draws.at(0), &mut chains);
            let mut taken = 0;
            for index in ascending(steps) {
                while taken < steps[index] {
                    taken += 1;
                    sampler.sweep(model, &at, 1.0, &mut chains, draws.at(taken as usize));
                    meter.spend(self.rows.len() as f64 * model.sweep_cost()).await;
                }
                let mut term = vec![0.0; theta.len()];
                model.add_statistics(&at, &mut chains, 1.0 / self.rows.len() as f32, &mut term);
                let term = widen(&term);
                add_scaled(&mut sums[index], 1.0, &term);
                squares[index] += dot(&term, &term);
            }
        }
        let count = self.count as f64;
        let variance =
            |(sum, squares): (&Vec<f64>, f64)| (squares - dot(sum, sum) / count).max(0.0) / (count - 1.0);
        Ok(sums.iter().zip(squares).map(variance).collect())
    }
}

/// The mean of -dE/dθ over all the rows, with the hidden units summed out.
pub fn data_term<M: Exact>(model: &M, theta: &[f32], data: &M::Rows) -> Result<Vec<f64>, Diverged> {
    let (mut at, mut particles) = Default::default();
    model.load(theta, &mut at)?;
    model.clamp(&at, data, &all_rows(data), Draws::new(0, 0, Purpose::Measure), &mut particles);
    let mut term = vec![0.0; theta.len()];
    model.add_exact_statistics(&at, &mut particles, 1.0 / data.count() as f32, &mut term);
    Ok(widen(&term))
}

/// The gradient of the mean log-likelihood of all the rows.
pub fn true_gradient<M: Exact>(model: &M, theta: &[f32], data: &M::Rows) -> Result<Vec<f64>, Diverged> {
    let mut gradient = data_term(model, theta, data)?;
    add_scaled(&mut gradient, -1.0, &model.expected_statistics(&widen(theta))?);
    Ok(gradient)
}

/// Makes some updates, and gives the angle in degrees between the sum of the rule's estimates and the sum
/// of the true gradients at the same parameters. It is NaN if either is zero.
pub async fn update_angle<M: Exact>(
    learner: &mut Learner<M>,
    model: &M,
    data: &M::Rows,
    updates: u32,
    meter: &Meter,
) -> f64 {
    let (mut estimated, mut exact) = (vec![0.0; model.parameter_count()], vec![0.0; model.parameter_count()]);
    for _ in 0..updates {
        let Ok(gradient) = true_gradient(model, &learner.state().theta, data) else { break };
        if learner.update(&mut ()).is_err() {
            break;
        }
        add_scaled(&mut exact, 1.0, &gradient);
        add_scaled(&mut estimated, 1.0, &widen(learner.gradient()));
        meter.spend(model.exact_cost() + learner.stage().cost).await;
    }
    libm::acos((dot(&estimated, &exact) / (norm(&estimated) * norm(&exact))).clamp(-1.0, 1.0)).to_degrees()
}
