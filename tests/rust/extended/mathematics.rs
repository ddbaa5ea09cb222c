//! Each extension, alone and with the others, against enumeration and quadrature.

use super::brute::{Brute, HIDDEN, VISIBLE};
use crate::support::{assert_close, assert_unbiased, draws, lab, learner, numbers, result, small, with};

use cd_playground::experiment::Parameters;
use cd_playground::math::summary::widen;
use cd_playground::math::{Meter, finish};
use cd_playground::model::Model;
use cd_playground::model::rbm::extended::{Extended, States, Weights};
use serde_json::json;
use std::rc::Rc;

/// The model, its weights, and so many particles on the row after the first past.
fn start(brute: &Brute, particles: usize) -> (Rc<Extended>, Weights, States) {
    let lab = lab(&brute.experiment(json!({})));
    let problem = lab.problem::<Extended>(0).unwrap();
    let states = problem.model.place(&problem.training, &vec![0; particles]);
    (problem.model.clone(), learner::<Extended>(&lab, 0).weights().clone(), states)
}

#[test]
fn the_likelihood_of_the_known_cells_is_that_of_enumeration() {
    for brute in Brute::all() {
        let trained =
            result(&lab(&brute.experiment(json!({ "training": { "updates": 0, "rate": 0 } }))), 0, false);
        assert_close(&numbers(&trained["trace"][0]["log_likelihood"]), &[brute.log_likelihood()], 1e-5);
    }
}

#[test]
fn with_long_chains_every_rule_follows_the_gradient_of_that_likelihood() {
    const REPEATS: usize = 150;
    let runs = json!([
        { "rule": "cd", "k": 15 },
        { "rule": "pcd", "k": 15, "chains": 12 },
        { "rule": "tempering", "k": 15, "temperatures": 2 },
    ]);
    let (training, measure) = (json!({ "updates": 1, "rate": 1 }), json!({ "likelihood": "none" }));
    for brute in Brute::all() {
        let changes = json!({ "repeats": REPEATS, "training": training, "runs": runs, "measure": measure });
        let (lab, gradient) = (lab(&brute.experiment(changes)), brute.gradient());
        let layout = lab.problem::<Extended>(0).unwrap().layout.clone();
        let change = |task| {
            let mut learner = learner::<Extended>(&lab, task);
            learner.update(&mut ()).unwrap();
            brute.change(
                &json!({ "parameters": Parameters::new(layout.clone(), learner.state().theta.clone()) }),
            )
        };
        let changes: Vec<_> = (0..lab.task_count()).map(change).collect();
        changes.chunks(REPEATS).for_each(|trials| assert_unbiased(trials, &gradient));
    }
}

#[test]
fn sweeps_settle_on_the_tempered_distribution_and_report_its_energy() {
    for (brute, beta) in Brute::all().flat_map(|brute| [(brute.clone(), 1.0), (brute, 0.4)]) {
        let (model, at, mut chains) = start(&brute, 1500);
        (0..20).for_each(|sweep| drop(model.sweep(&at, beta, &mut chains, draws(1).at(sweep))));
        let mut energies = vec![0.0; model.count(&chains)];
        model.energy(&at, &mut chains, &mut energies);
        let mut trials = Vec::new();
        for (chain, units) in chains.units.chunks(model.width()).map(widen).enumerate() {
            let class = units[VISIBLE..model.drawn()].iter().position(|&unit| unit == 1.0).unwrap_or(0);
            let h = (0..HIDDEN).map(|unit| (chains.hidden[chain * HIDDEN + unit] as usize) << unit).sum();
            assert_close(
                &energies[chain..=chain],
                &[brute.energy(brute.past, [units[0], units[1]], class, h)],
                1e-4,
            );
            trials.push([&units[..model.drawn()], &energies[chain..=chain]].concat());
        }
        let states = brute.states(brute.past, [None; VISIBLE], None, beta.into());
        let weighed: f64 =
            states.iter().map(|&(v, class, h, mass)| mass * brute.energy(brute.past, v, class, h)).sum();
        let mut means = brute.means(brute.past, [None; VISIBLE], None, beta.into());
        means.push(weighed / states.iter().map(|state| state.3).sum::<f64>());
        assert_unbiased(&trials, &means);
    }
}

#[test]
fn free_energies_give_each_class_its_exact_probability() {
    for brute in Brute::all().filter(|brute| brute.labelled) {
        let (model, at, state) = start(&brute, 1);
        let logs = finish(model.classify(&at, &state.units, draws(2), &Meter::default()));
        let exact = brute.means(brute.past, brute.cells(brute.past), None, 1.0);
        assert_close(&logs.iter().map(|log| log.exp()).collect::<Vec<_>>(), &exact[VISIBLE..], 1e-5);
    }
}

#[test]
fn a_prediction_is_the_mean_given_the_known_cells() {
    for brute in Brute::all() {
        let (model, at, mut states) = start(&brute, 200);
        for units in states.units.chunks_mut(model.width()) {
            units[1..model.drawn()].fill(f32::NAN);
        }
        let means = finish(model.predict(&at, states, 40, draws(3), &Meter::default()));
        let exact = brute.means(brute.past, [brute.cells(brute.past)[0], None], None, 1.0);
        assert_unbiased(&means.chunks(model.drawn()).map(widen).collect::<Vec<_>>(), &exact);
    }
}

#[test]
fn the_chance_of_a_yes_is_exact_for_a_small_model() {
    for brute in Brute::all().filter(|brute| !brute.gaussian) {
        let (model, at, mut state) = start(&brute, 1);
        state.units[1..model.drawn()].fill(f32::NAN);
        let chances = finish(model.probabilities(&at, &state.units, draws(5), &Meter::default()));
        let exact = brute.means(brute.past, [brute.cells(brute.past)[0], None], None, 1.0);
        assert_close(&chances, &exact[..VISIBLE], 1e-5);
    }
}

#[test]
fn a_continuation_feeds_on_its_own_rows_the_latest_first() {
    // With no weights, each row is half the last minus the one before.
    let parameters = json!({ "weights": [[0]], "past_to_visible": [[0.5, -1]], "centre": [0], "scale": [1] });
    let model = json!({ "kind": "extended-rbm", "hidden": 1, "visible": "gaussian", "past": 2, "parameters": parameters });
    let lab = lab(&small(json!({ "data": { "rows": [[2], [3], [0]] }, "model": model })));
    let (problem, learner) = (lab.problem::<Extended>(0).unwrap(), learner::<Extended>(&lab, 0));
    let state = problem.model.place(&problem.training, &[0]);
    let rows =
        finish(problem.model.continuation(learner.weights(), state, (3, 0.0), draws(4), &Meter::default()));
    assert_eq!(rows, [[-0.5], [-3.25], [-1.125]]);
}

#[test]
fn with_no_extension_it_learns_as_the_plain_rbm_does() {
    let plain =
        small(json!({ "training": { "updates": 50, "rate": 0.5 }, "runs": [{ "rule": "cd", "k": 2 }] }));
    let extended = with(plain.clone(), json!({ "model": { "kind": "extended-rbm", "hidden": 4 } }));
    let [plain, extended] = [plain, extended].map(|experiment| result(&lab(&experiment), 0, false));
    let likelihoods =
        |result: &serde_json::Value| [0, 1].map(|at| result["trace"][at]["log_likelihood"].as_f64().unwrap());
    assert_close(&likelihoods(&extended), &likelihoods(&plain), 1e-4);
}
