//! The RBM's other rules, and Adam, against sums over every state.

use crate::panels::assert_every_panel_answers;
use crate::support::{Tiny, assert_close, assert_unbiased, differences, lab, learner, minus, result, small};
use cd_playground::math::BitMatrix;
use cd_playground::math::summary::{mean, norm, standard_error, widen};
use cd_playground::measure::bias::largest;
use cd_playground::model::rbm::Rbm;
use serde_json::{Value, json};

/// The rule's estimates in so many updates, at a rate of 0.
fn estimates(tiny: &Tiny, run: Value, count: usize) -> Vec<Vec<f64>> {
    let lab = lab(&tiny.experiment(json!({ "training": { "updates": count, "rate": 0 }, "runs": [run] })));
    let mut learner = learner::<Rbm>(&lab, 0);
    (0..count).map(|_| (learner.update(&mut ()).unwrap(), widen(learner.gradient())).1).collect()
}

fn at(tiny: &Tiny, theta: &[f64]) -> Tiny {
    Tiny { rbm: tiny.rbm.clone(), theta: theta.to_vec(), data: tiny.data.clone() }
}

#[test]
fn each_rule_without_chains_descends_its_own_objective() {
    let tiny = Tiny::new(5, 3, 1.0, 3);
    type Loss = fn(f64) -> f64;
    let losses: [(&str, Loss); 3] = [
        ("pseudo-likelihood", |d| d.exp().ln_1p()),
        ("ratio-matching", |d| (1.0 + (-d).exp()).powi(-2)),
        ("probability-flow", |d| (d / 2.0).exp()),
    ];
    for (rule, loss) in losses {
        let gain = |theta: &[f64]| {
            let p = at(&tiny, theta).marginal();
            let of_state =
                |v: usize| (0..5).map(|bit| loss((p[v ^ (1 << bit)] / p[v]).ln()) / 5.0).sum::<f64>();
            -tiny.empirical().iter().enumerate().map(|(v, share)| share * of_state(v)).sum::<f64>()
        };
        assert_close(&estimates(&tiny, json!({ "rule": rule }), 1)[0], &differences(&tiny.theta, gain), 1e-6);
    }
}

#[test]
fn coupled_chains_give_the_exact_gradient_where_cd1_is_far_off() {
    // The model has two equal modes, blank and full, and the data lies about the first.
    let tiny = Tiny {
        theta: [vec![1.0; 15], vec![-2.5; 3], vec![-1.5; 5]].concat(),
        data: BitMatrix::from_fn(6, 5, |row, unit| row == unit),
        ..Tiny::new(5, 3, 1.0, 5)
    };
    let (exact, cd) = (tiny.contrast(&tiny.marginal()), tiny.contrast(&tiny.after(tiny.empirical(), 1)));
    for k in [1, 3] {
        let trials = estimates(&tiny, json!({ "rule": "unbiased-cd", "k": k, "chains": 600 }), 300);
        assert_unbiased(&trials, &exact);
        let error =
            |index: usize| standard_error(&trials.iter().map(|trial| trial[index]).collect::<Vec<_>>());
        let (bias, error) =
            (largest(&minus(&cd, &exact)), largest(&(0..exact.len()).map(error).collect::<Vec<_>>()));
        assert!(bias > 0.1 && bias > 20.0 * error, "CD-1 is off by {bias}, and the test resolves {error}");
    }
}

#[test]
fn chains_cut_off_after_t_steps_have_the_bias_of_cd_t_and_are_counted() {
    let tiny = Tiny::new(5, 3, 2.5, 5);
    let run = json!({ "rule": "unbiased-cd", "chains": 600, "max_steps": 3 });
    assert_unbiased(&estimates(&tiny, run, 300), &tiny.contrast(&tiny.after(tiny.empirical(), 3)));

    // With one step, a pair has met only if that step stayed put.
    let stays =
        |(v, share): (usize, &f64)| share * tiny.after((0..32).map(|u| f64::from(u == v)).collect(), 1)[v];
    let apart = 1.0 - tiny.empirical().iter().enumerate().map(stays).sum::<f64>();
    let runs = json!([{ "rule": "unbiased-cd", "chains": 600, "max_steps": 1 }, { "rule": "unbiased-cd" }]);
    let results =
        lab(&tiny.experiment(json!({ "training": { "updates": 100, "rate": 0 }, "runs": runs }))).run_all();
    let shares = [0, 1].map(|run| mean(&results.finals(0, run, |at| at.cut_off_share)));
    assert_close(&shares, &[apart, 0.0], 4.5 * (apart * (1.0 - apart) / 60_000.0).sqrt());
    assert_eq!(results.summary().matches("so its estimate is biased").count(), 1, "{}", results.summary());
}

#[test]
fn chains_that_always_restart_take_k_steps_from_uniform_bits() {
    let tiny = Tiny::new(5, 3, 1.5, 6);
    let trials = estimates(&tiny, json!({ "rule": "pcd", "k": 2, "chains": 100, "restart": 1 }), 1000);
    assert_unbiased(&trials, &tiny.contrast(&tiny.after(vec![1.0 / 32.0; 32], 2)));
}

#[test]
fn adam_follows_its_formula_with_decay_kept_apart() {
    let tiny = Tiny::new(4, 3, 1.0, 7);
    let training = json!({ "updates": 20, "rate": 0.05, "optimiser": "adam", "schedule": "linear", "weight_decay": 0.01 });
    let got = tiny.theta_of(&result(
        &lab(&tiny.experiment(json!({ "training": training, "runs": [{ "rule": "exact" }] }))),
        0,
        false,
    ));
    let (mut theta, mut moments) = (tiny.theta.clone(), vec![(0.0, 0.0); tiny.theta.len()]);
    for t in 1..=20 {
        let now = at(&tiny, &theta);
        for (index, (g, (m, s))) in now.contrast(&now.marginal()).into_iter().zip(&mut moments).enumerate() {
            (*m, *s) = (0.9 * *m + 0.1 * g, 0.999 * *s + 0.001 * g * g);
            let direction = *m / (1.0 - 0.9f64.powi(t)) / ((*s / (1.0 - 0.999f64.powi(t))).sqrt() + 1e-8);
            theta[index] += 0.05 * (1.0 - f64::from(t - 1) / 20.0) * direction
                - if index < 12 { 0.01 * theta[index] } else { 0.0 };
        }
    }
    assert!(norm(&minus(&theta, &tiny.theta)) > 1.0);
    assert_close(&got, &theta, 1e-4);
}

#[test]
fn every_panel_answers_for_the_new_rules() {
    assert_every_panel_answers(&lab(&small(json!({
        "data": { "name": "parity", "length": 3 },
        "model": { "kind": "rbm", "hidden": 2 },
        "training": { "updates": 30, "rate": 0.1, "optimiser": "adam" },
        "measure": { "k": [1, 3], "ais_steps": 10 },
        "runs": [{ "rule": "unbiased-cd", "k": 2, "max_steps": 3 }, { "rule": "ratio-matching" }],
    }))));
}
