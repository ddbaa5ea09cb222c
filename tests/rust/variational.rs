use crate::boltzmann::Machine;
use crate::support::{Tiny, assert_close, bit, draws, lab, learner, minus};
use cd_playground::infer::mean_field::{Family, MeanField};
use cd_playground::math::summary::{add_scaled, widen};
use cd_playground::math::{BitMatrix, Meter, finish, log_sum_exp, sigmoid};
use cd_playground::measure::free_energy::{self, FreeEnergy};
use cd_playground::model::boltzmann::Boltzmann;
use cd_playground::model::rbm::Rbm;
use serde_json::json;

fn assert_descends_to_no_lower_than(
    model: &impl MeanField,
    theta: &[f64],
    family: Family,
    data: &BitMatrix,
    log_z: f64,
) {
    let family = model.approximation(theta, family);
    for row in 0..data.rows() {
        let (mut q, mut last) = (family.clamped(data, row), f64::INFINITY);
        for _ in 0..12 {
            let now = FreeEnergy::of(&*family, &q, theta).value();
            assert!(now <= last + 1e-10 && now >= -log_z - 1e-10, "{last}, then {now}, over {}", -log_z);
            last = now;
            family.sweep(&mut q);
        }
    }
}

#[test]
fn no_sweep_raises_the_variational_free_energy_and_it_stays_above_the_exact_one() {
    for seed in 0..400 {
        let size = |which| 1 + draws(seed).at(9).at(which).below(4);
        let scale = [0.1, 1.0, 3.0, 20.0][size(2) - 1];
        let (tiny, machine) =
            (Tiny::new(size(0) + 1, size(1), scale, seed), Machine::new(size(0), size(1) - 1, scale, seed));
        for &family in Rbm::FAMILIES {
            assert_descends_to_no_lower_than(&tiny.rbm, &tiny.theta, family, &tiny.data, tiny.joint().0);
        }
        assert_descends_to_no_lower_than(
            &machine.model,
            &machine.theta,
            Family::Factored,
            &machine.data,
            log_sum_exp(&machine.log_weights()),
        );
    }
}

#[test]
fn the_tree_family_is_exact_on_a_model_that_is_that_tree() {
    for seed in 0..100 {
        let mut tiny = Tiny::new(5, 3, 2.0, seed);
        (0..15)
            .filter(|index| index % 3 != draws(seed).at(7).at(index / 3).below(3))
            .for_each(|index| tiny.theta[index] = 0.0);
        let family = tiny.rbm.approximation(&tiny.theta, Family::Tree);
        let (mut q, mut statistics) = (family.clamped(&tiny.data, 0), vec![0.0; tiny.theta.len()]);
        family.sweep(&mut q);
        family.add_statistics(&q, 1.0, &mut statistics);
        assert_close(&[FreeEnergy::of(&*family, &q, &tiny.theta).value()], &[-tiny.joint().0], 1e-10);
        assert_close(&statistics, &tiny.statistics(&tiny.marginal()), 1e-10);
    }
}

#[test]
fn the_factored_bound_exceeds_the_exact_free_energy_by_a_kl_divergence() {
    let machine = Machine::new(3, 2, 0.8, 1);
    let family = machine.model.approximation(&machine.theta, Family::Factored);
    let mut means = family.clamped(&machine.data, 0);
    family.sweep(&mut means);
    let log_z = log_sum_exp(&machine.log_weights());
    let q = |state: usize| {
        means
            .iter()
            .enumerate()
            .map(|(unit, mean)| (1.0 + mean * (2.0 * bit(state, unit) - 1.0)) / 2.0)
            .product::<f64>()
    };
    let divergence: f64 = machine
        .log_weights()
        .iter()
        .enumerate()
        .map(|(state, log)| q(state) * (q(state).ln() - log + log_z))
        .sum();
    assert_close(&[FreeEnergy::of(&*family, &means, &machine.theta).value()], &[divergence - log_z], 1e-10);
}

#[test]
fn the_contrastive_free_energy_is_the_kl_divergence_with_and_without_latents() {
    let meter = Meter::default();
    for hidden in [0, 3] {
        let machine = Machine::new(4, hidden, 0.7, 2);
        let ways = finish(free_energy::three_ways(&machine.model, &machine.theta, &machine.data, &meter));
        let [clamped, free] =
            finish(free_energy::exact(&machine.model, &machine.narrow(), &machine.data, &meter)).unwrap();
        assert_close(
            &[ways.likelihood_gap, ways.contrastive, clamped.minus(free).value()],
            &[ways.divergence; 3],
            1e-10,
        );
    }
    let tiny = Tiny::new(4, 3, 1.0, 3);
    let (joint, marginal, shares) = (tiny.joint().1, tiny.marginal(), tiny.empirical());
    let entropy = |mass: &dyn Fn(usize, usize) -> f64| {
        (0..128).map(|at| mass(at / 8, at % 8)).filter(|&p| p > 0.0).map(|p| -p * p.ln()).sum::<f64>()
    };
    let [clamped, free] = finish(free_energy::exact(&tiny.rbm, &tiny.narrow(), &tiny.data, &meter)).unwrap();
    assert_close(
        &[clamped.entropy, free.entropy],
        &[entropy(&|v, h| shares[v] * joint[v][h] / marginal[v]), entropy(&|v, h| joint[v][h])],
        1e-5,
    );
}

#[test]
fn the_rbms_factored_update_alternates_the_layers_means() {
    let tiny = Tiny::new(4, 3, 1.0, 4);
    let parts = tiny.rbm.parts(&tiny.theta);
    let up = |v: &[f64]| {
        (0..3)
            .map(|i| {
                sigmoid(parts.hidden_bias[i] + (0..4).map(|j| parts.weights[3 * j + i] * v[j]).sum::<f64>())
            })
            .collect::<Vec<_>>()
    };
    let down = |h: &[f64]| {
        (0..4)
            .map(|j| {
                sigmoid(parts.visible_bias[j] + (0..3).map(|i| parts.weights[3 * j + i] * h[i]).sum::<f64>())
            })
            .collect::<Vec<_>>()
    };
    let statistics =
        |v: Vec<f64>| [(0..12).map(|at| v[at / 3] * up(&v)[at % 3]).collect(), up(&v), v].concat();
    let row = |row: usize| (0..4).map(|unit| f64::from(tiny.data.get(row, unit))).collect::<Vec<_>>();
    let after = |start: usize, k: usize| statistics((0..k).fold(row(start), |v, _| down(&up(&v))));
    let runs = json!([{ "rule": "variational", "k": 2 }, { "rule": "variational", "contrast": "converged" }]);
    let lab = lab(&tiny.experiment(json!({ "runs": runs })));
    for task in 0..2 {
        let (mut learner, mut want) = (learner::<Rbm>(&lab, task), vec![0.0; tiny.theta.len()]);
        learner.update(&mut ()).unwrap();
        (0..6).for_each(|at| {
            add_scaled(
                &mut want,
                1.0 / 6.0,
                &minus(&after(at, 0), &if task == 0 { after(at, 2) } else { after(0, 500) }),
            )
        });
        assert_close(&widen(learner.gradient()), &want, 1e-5);
    }
}

#[test]
fn learning_by_the_converged_contrast_descends_it() {
    let mut machine = Machine::new(3, 2, 0.2, 5);
    let lab =
        lab(&machine.experiment(json!({ "runs": [{ "rule": "variational", "contrast": "converged" }] })));
    let mut learner = learner::<Boltzmann>(&lab, 0);
    learner.update(&mut ()).unwrap();
    let slope = |index: usize| {
        let [above, below, _] = [1e-4, -2e-4, 1e-4].map(|nudge| {
            machine.theta[index] += nudge;
            let family = finish(free_energy::relaxation(
                &machine.model,
                &machine.theta,
                Family::Factored,
                &machine.data,
                0,
                &Meter::default(),
            ));
            family.clamped.minus(family.free).value()
        });
        (below - above) / 2e-4
    };
    assert_close(&widen(learner.gradient()), &(0..15).map(slope).collect::<Vec<_>>(), 1e-5);
}
