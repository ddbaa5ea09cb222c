use crate::panels::assert_every_panel_answers;
use crate::support::{
    Tiny, assert_close, assert_unbiased, bit, draws, lab, learner, minus, numbers, refusal, result, small,
    with,
};
use cd_playground::data::RowSet;

use cd_playground::infer::{Enumerate, ExactChain, Transition};
use cd_playground::math::summary::{add_scaled, dot, mean, widen};
use cd_playground::math::{BitMatrix, Meter, finish, log_sum_exp};
use cd_playground::measure::ais::Annealing;
use cd_playground::measure::{bias, correlations};
use cd_playground::model::Model;
use cd_playground::model::boltzmann::{Boltzmann, Connections, Couplings};
use serde_json::{Value, json};

/// A fully connected machine with random parameters and data, and its sums written out.
pub struct Machine {
    pub model: Boltzmann,
    pub theta: Vec<f64>,
    pub data: BitMatrix,
}

impl Machine {
    pub fn new(visible: usize, hidden: usize, scale: f64, seed: u32) -> Self {
        let data = Tiny::new(visible, 1, 1.0, seed).data;
        let model = Boltzmann::new(&data, hidden, Connections { visible: true, between: true, hidden: true });
        let theta = (0..model.parameter_count())
            .map(|index| f64::from((scale * draws(seed).at(2).at(index).normal()) as f32))
            .collect();
        Self { model, theta, data }
    }

    pub fn narrow(&self) -> Vec<f32> {
        self.theta.iter().map(|&value| value as f32).collect()
    }

    fn loaded(&self) -> Couplings {
        let mut at = Couplings::default();
        self.model.load(&self.narrow(), &mut at).unwrap();
        at
    }

    pub fn experiment(&self, changes: Value) -> Value {
        let rows: Vec<_> = (0..self.data.rows()).map(|row| self.data.values(row)).collect();
        let mut weights = self.model.matrix(&self.theta);
        let bias: Vec<f64> =
            weights.iter_mut().enumerate().map(|(unit, row)| std::mem::take(&mut row[unit])).collect();
        let model = json!({ "kind": "boltzmann", "hidden": self.model.hidden, "parameters": { "weights": weights, "bias": bias } });
        with(small(json!({ "data": { "rows": rows }, "model": model })), changes)
    }

    fn features(&self, state: usize) -> Vec<f64> {
        let (units, spin) = (self.model.units(), |unit| 2.0 * bit(state, unit) - 1.0);
        let pairs = (0..units).flat_map(|i| (i + 1..units).map(move |j| spin(i) * spin(j)));
        pairs.chain((0..units).map(spin)).collect()
    }

    pub fn log_weights(&self) -> Vec<f64> {
        (0..1 << self.model.units()).map(|state| dot(&self.features(state), &self.theta)).collect()
    }

    /// The model's distribution over the states that pass a test.
    fn given(&self, keep: impl Fn(usize) -> bool) -> Vec<f64> {
        let weights: Vec<f64> = self
            .log_weights()
            .iter()
            .enumerate()
            .map(|(state, log)| f64::from(keep(state)) * log.exp())
            .collect();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    fn clamped(&self) -> Vec<f64> {
        let mut distribution = vec![0.0; 1 << self.model.units()];
        for row in 0..self.data.rows() {
            let posterior =
                self.given(|state| state % (1 << self.model.visible) == self.data.row(row)[0] as usize);
            add_scaled(&mut distribution, 1.0 / self.data.rows() as f64, &posterior);
        }
        distribution
    }

    fn after_a_sweep(&self, mut q: Vec<f64>) -> Vec<f64> {
        let p = self.given(|_| true);
        for flip in (0..self.model.units()).map(|unit| 1 << unit) {
            q = (0..q.len())
                .map(|state| (q[state] + q[state ^ flip]) * p[state] / (p[state] + p[state ^ flip]))
                .collect();
        }
        q
    }

    fn statistics(&self, distribution: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.theta.len()];
        distribution
            .iter()
            .enumerate()
            .for_each(|(state, &mass)| add_scaled(&mut sums, mass, &self.features(state)));
        sums
    }

    fn contrast(&self, other: &[f64]) -> Vec<f64> {
        self.statistics(&minus(&self.clamped(), other))
    }

    /// The mean of each repeat's gradients, after so many updates of the frozen model.
    fn gradients(&self, run: Value, repeats: usize, (skipped, counted): (usize, usize)) -> Vec<Vec<f64>> {
        let lab = lab(&self.experiment(
            json!({ "repeats": repeats, "training": { "updates": 1000, "rate": 0 }, "runs": [run] }),
        ));
        let mean = |task| {
            let (mut learner, mut mean) = (learner::<Boltzmann>(&lab, task), vec![0.0; self.theta.len()]);
            for update in 0..skipped + counted {
                learner.update(&mut ()).unwrap();
                add_scaled(
                    &mut mean,
                    f64::from(update >= skipped) / counted as f64,
                    &widen(learner.gradient()),
                );
            }
            mean
        };
        (0..repeats).map(mean).collect()
    }
}

#[test]
fn exact_answers_match_a_plain_sum_with_any_number_of_hidden_units() {
    for (visible, hidden) in [(1, 0), (5, 0), (4, 3), (2, 11)] {
        let machine = Machine::new(visible, hidden, 0.4, 1);
        let point =
            &result(&lab(&machine.experiment(json!({ "training": { "updates": 0, "rate": 0 } }))), 0, false)
                ["trace"][0];
        let (logs, stride) = (machine.log_weights(), 1 << visible);
        let of_row = |row: usize| {
            log_sum_exp(
                &logs[machine.data.row(row)[0] as usize..]
                    .iter()
                    .step_by(stride)
                    .copied()
                    .collect::<Vec<_>>(),
            )
        };
        let want = [log_sum_exp(&logs), mean(&(0..6).map(of_row).collect::<Vec<_>>()) - log_sum_exp(&logs)];
        assert_close(&numbers(&json!([point["log_z"], point["log_likelihood"]])), &want, 1e-9);
        assert_close(
            &machine.gradients(json!({ "rule": "exact" }), 1, (0, 1))[0],
            &machine.contrast(&machine.given(|_| true)),
            1e-6,
        );
    }
}

#[test]
fn an_rbm_rewritten_as_a_general_machine_has_the_same_likelihood() {
    for seed in 0..40 {
        let (m, n) = (1 + draws(seed).at(5).below(6), 1 + draws(seed).at(6).below(5));
        let tiny = Tiny::new(m, n, 1.5, seed);
        let parts = tiny.rbm.parts(&tiny.theta);
        // With v = (z + 1) / 2, a weight w becomes a coupling of w / 4 and adds w / 4 to both biases.
        let coupling = |i: usize, j: usize| {
            if i.min(j) < m && i.max(j) >= m { parts.weights[i.min(j) * n + i.max(j) - m] / 4.0 } else { 0.0 }
        };
        let weights: Vec<Vec<f64>> =
            (0..m + n).map(|i| (0..m + n).map(|j| coupling(i, j)).collect()).collect();
        let biases = parts.visible_bias.iter().chain(parts.hidden_bias);
        let bias: Vec<f64> =
            biases.zip(&weights).map(|(bias, row)| bias / 2.0 + row.iter().sum::<f64>()).collect();
        let connections = json!({ "visible": false, "hidden": seed % 2 == 0 });
        let model = json!({ "kind": "boltzmann", "hidden": n, "connections": connections, "parameters": { "weights": weights, "bias": bias } });
        let lab = lab(&tiny.experiment(json!({ "model": model, "training": { "updates": 0, "rate": 0 } })));
        assert_close(
            &numbers(&result(&lab, 0, false)["trace"][0]["log_likelihood"]),
            &[tiny.log_likelihood()],
            1e-5,
        );
    }
}

#[test]
fn cd_starts_from_the_posterior_and_sweeps_the_units_in_order() {
    let machine = Machine::new(4, 2, 0.6, 2);
    let after = machine.after_a_sweep(machine.clamped());
    assert_unbiased(&machine.gradients(json!({ "rule": "cd" }), 200, (0, 20)), &machine.contrast(&after));
    assert_close(
        &machine.gradients(json!({ "rule": "expected-cd" }), 1, (0, 1))[0],
        &machine.contrast(&after),
        1e-6,
    );
    let chain = machine.model.chain(&machine.theta);
    assert_close(
        &finish(chain.step(&chain.start(&machine.data, &bias::all_rows(&machine.data)), &Meter::default())),
        &after,
        1e-12,
    );
}

#[test]
fn persistent_chains_and_sampled_clamping_reach_the_exact_gradient() {
    let runs = [
        (2, json!({ "rule": "pcd" })),
        (2, json!({ "rule": "fast-pcd" })),
        (2, json!({ "rule": "tempering", "temperatures": 4 })),
        (11, json!({ "rule": "pcd" })),
    ];
    for (hidden, run) in runs {
        let machine = Machine::new(3, hidden, 0.25, 3);
        assert_unbiased(&machine.gradients(run, 60, (30, 100)), &machine.contrast(&machine.given(|_| true)));
    }
}

#[test]
fn exact_samples_follow_the_visible_marginal() {
    let machine = Machine::new(3, 2, 0.5, 4);
    let samples = finish(machine.model.samples(&machine.theta, 20_000, draws(1), &Meter::default()));
    let marginal: Vec<f64> = (0..8).map(|v| machine.given(|_| true)[v..].iter().step_by(8).sum()).collect();
    assert_unbiased(
        &(0..20_000)
            .map(|row| (0..8).map(|v| f64::from(samples.row(row)[0] == v)).collect())
            .collect::<Vec<_>>(),
        &marginal,
    );
}

#[test]
fn ais_and_its_reverse_find_log_z() {
    let (machine, meter) = (Machine::new(6, 4, 0.4, 5), Meter::default());
    let both = |seed| {
        let annealing = Annealing { chains: 100, steps: 300, draws: draws(seed) };
        let forward = finish(annealing.forward(&machine.model, &machine.loaded(), &meter));
        vec![
            forward.log_z,
            finish(annealing.reverse(&machine.model, &machine.loaded(), &machine.data, &meter)).log_z,
        ]
    };
    assert_unbiased(&(0..12).map(both).collect::<Vec<_>>(), &[log_sum_exp(&machine.log_weights()); 2]);
}

#[test]
fn beyond_twenty_units_a_rows_hidden_sum_is_estimated_without_bias() {
    let mut machine = Machine::new(9, 13, 0.15, 6);
    machine.data.gather(&machine.data.clone(), &[0; 300]);
    let (posterior, visible_term) =
        machine.model.posterior(&machine.model.matrix(&machine.theta), &machine.data, 0);
    let estimates = finish(machine.model.log_weights(&machine.theta, &machine.data, &Meter::default()));
    assert_unbiased(
        &estimates.iter().map(|log| vec![(log - visible_term - posterior.log_z).exp()]).collect::<Vec<_>>(),
        &[1.0],
    );
}

#[test]
fn correlations_respect_clamped_units_whether_summed_or_sampled() {
    let (machine, meter) = (Machine::new(3, 1, 0.7, 7), Meter::default());
    let got = finish(correlations::correlations(
        &machine.loaded(),
        &[0.0, -1.0, 0.0, 0.0],
        &[1, 3],
        draws(1),
        &meter,
    ));
    let want = machine.statistics(&machine.given(|state| bit(state, 1) == 0.0));
    assert_close(&got, &[want[7], want[4], want[4], want[9]], 1e-12);

    let large = Machine::new(21, 0, 0.1, 8);
    let estimate =
        |seed| finish(correlations::correlations(&large.loaded(), &[0.0; 21], &[2, 20], draws(seed), &meter));
    let exact = large.model.joint(&large.theta).moments();
    assert_unbiased(
        &(0..30).map(estimate).collect::<Vec<_>>(),
        &[exact.get(2, 2), exact.get(2, 20), exact.get(2, 20), exact.get(20, 20)],
    );
}

#[test]
fn a_block_that_is_left_out_stays_zero() {
    let model = json!({ "kind": "boltzmann", "hidden": 2, "connections": { "visible": false } });
    let weights =
        numbers(&result(&lab(&small(json!({ "model": model }))), 0, false)["parameters"]["weights"]);
    for (index, weight) in weights.into_iter().enumerate() {
        let (i, j) = (index / 11, index % 11);
        assert_eq!(weight == 0.0, i == j || i.max(j) < 9);
    }
}

#[test]
fn impossible_machines_are_refused_with_the_cause() {
    let machine = |keys: Value, rest: Value| {
        let model = with(json!({ "kind": "boltzmann", "hidden": 1 }), keys);
        refusal(&with(small(json!({ "data": { "rows": [[1]] }, "model": model })), rest))
    };
    let given = |weights: Value| json!({ "parameters": { "weights": weights } });
    let cases = [
        (machine(given(json!([[0, 1], [2, 0]])), json!({})), "must be symmetric"),
        (machine(given(json!([[0, 1], [1, 3]])), json!({})), "[1][1] is 3; the diagonal must be zero"),
        (
            machine(
                with(given(json!([[0, 1], [1, 0]])), json!({ "connections": { "between": false } })),
                json!({}),
            ),
            "leaves that block out",
        ),
        (
            machine(json!({ "hidden": 20 }), json!({ "runs": [{ "rule": "exact" }] })),
            "enumerate 21 units; at most 20",
        ),
        (
            machine(json!({ "hidden": 20 }), json!({ "measure": { "likelihood": "exact" } })),
            "enumerate 21 units; at most 20",
        ),
        (
            machine(json!({}), json!({ "runs": [{ "rule": "variational", "family": "tree" }] })),
            "must be factored when the model is boltzmann",
        ),
        (
            machine(json!({}), json!({ "runs": [{ "rule": "cd", "training": { "centred": true } }] })),
            "only a binary rbm can be centred",
        ),
    ];
    for (message, words) in cases {
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn every_panel_answers_for_small_and_large_machines() {
    for (hidden, length) in [(0, 2), (2, 3), (2, 22)] {
        assert_every_panel_answers(&lab(&small(json!({
            "data": { "name": "shifting-bar", "length": length },
            "model": { "kind": "boltzmann", "hidden": hidden },
            "training": { "updates": 10, "rate": 0.1 },
            "measure": { "k": [1, 3], "ais_steps": 10 },
            "runs": [{ "rule": "tempering", "temperatures": 2 }, { "rule": "variational" }],
        }))));
    }
}
