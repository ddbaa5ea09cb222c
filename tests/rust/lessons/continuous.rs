//! The lessons on the small continuous models.

use super::{ask, assert_above, assert_near, heights, lesson, run};
use crate::support::{assert_close, assert_unbiased, finals, lab, numbers, result, with};
use cd_playground::experiment::{Lab, Results, Status};
use cd_playground::math::summary::mean;
use cd_playground::measure::field::Field;
use cd_playground::model::rbm::Rbm;
use cd_playground::plot::{Body, Figure, Mark};
use serde_json::{Value, json};

fn final_means(results: &Results, run: usize) -> Vec<f64> {
    results.finals(0, run, |at| at.mean)
}

fn frozen(mut experiment: Value) -> Lab {
    experiment["training"]["updates"] = 0.into();
    lab(&experiment)
}

#[test]
fn the_mean_converges_at_one_minus_alpha_to_the_k_of_the_true_rate() {
    let results = run("dreams", 100);
    for (run, memory) in [0.8, 0.8f64.powi(2), 0.8f64.powi(10), 0.0].into_iter().enumerate() {
        let trials: Vec<_> = final_means(&results, run).into_iter().map(|mean| vec![mean]).collect();
        assert_unbiased(&trials, &[4.0 * (1.0 - 0.05 * (1.0 - memory)).powi(100)]);
    }
}

#[test]
fn far_from_the_answer_many_steps_are_best_and_near_it_one_is() {
    let experiment = lesson("bias-and-variance", 0, 20);
    let errors = |lab: &Lab| -> (Vec<f64>, Vec<f64>) {
        let ends = |task| {
            let errors = heights(&ask(lab, task, "bias")[0], 0);
            (errors[0], errors[6])
        };
        (0..20).map(ends).unzip()
    };
    let ((far_one, far_many), (near_one, near_many)) =
        (errors(&frozen(experiment.clone())), errors(&lab(&experiment)));
    assert_above(&far_one, &far_many, 1.0);
    assert_above(&near_many, &near_one, 0.05);
    for (errors, k) in [(far_one, 1), (far_many, 20)] {
        let kept = 0.9f64.powi(2 * k);
        assert_near(&errors, kept * 4.0 + (1.0 - kept) / 8.0, 0.001);
    }
}

#[test]
fn right_mixing_settles_beside_maximum_likelihood_and_more_steps_need_not_help() {
    let [half, slow] = [0, 1].map(|index| lab(&lesson("right-mixing", index, 10)).run_all());
    assert_near(&final_means(&half, 0), 0.182, 0.001);
    assert_near(&final_means(&half, 1), 0.0, 0.001);
    assert_near(&final_means(&slow, 0), 0.202, 0.001);
    assert_near(&final_means(&slow, 1), 0.263, 0.001);
    assert_above(&final_means(&slow, 1), &final_means(&slow, 0), 0.03);
}

fn dots(figure: &Figure, layer: usize) -> &[(f64, f64)] {
    let Body::Chart(chart) = &figure.body else { panic!("no chart: {}", figure.description) };
    let Mark::Dots(points) = &chart.layers[layer].mark else { panic!("no dots in {}", figure.title) };
    points
}

#[test]
fn rotation_spirals_right_mixing_cannot_and_only_a_perfect_fit_stays_put() {
    let labs = [0, 1, 2, 3].map(|index| lab(&lesson("densities-as-points", index, 8)));
    for task in 0..3 {
        let (re, im) = dots(&ask(&labs[0], task, "operator")[1], 1)[1];
        assert_close(&[re.hypot(im), im.abs().atan2(re).to_degrees() / 100.0], &[0.952, 0.18], 0.005);
        assert!(dots(&ask(&labs[1], task, "operator")[1], 1).iter().all(|value| value.1.abs() < 0.005));
    }
    assert_near(&final_means(&labs[0].run_all(), 0), -0.25, 0.001);
    assert_near(&final_means(&labs[1].run_all(), 0), 0.182, 0.001);
    let weights = |lab: &Lab| -> Vec<f64> {
        (0..8).flat_map(|task| numbers(&result(lab, task, false)["parameters"]["weights"])).collect()
    };
    assert_near(&weights(&labs[2]), -0.3466, 0.0001);
    assert_near(&weights(&labs[3]), 0.0, 0.0001);
}

#[test]
fn noise_throws_off_the_unbiased_learners_but_in_natural_parameters_the_biased_ones() {
    let thrown_off = |index| {
        let results =
            lab(&with(lesson("sand-on-a-plate", index, 300), json!({ "measure": { "every": 3000 } })))
                .run_all();
        [0, 1].map(|run| -> Vec<f64> {
            results.traces(0, run).iter().map(|trace| f64::from(trace.status == Status::Diverged)).collect()
        })
    };
    let ([short, long], [natural_short, natural_long]) = (thrown_off(0), thrown_off(1));
    assert_near(&long, 0.41, 0.01);
    assert_near(&natural_short, 0.2, 0.01);
    assert!(mean(&short) < 0.02 && mean(&natural_long) < 0.02);
}

#[test]
fn only_samplers_that_cross_the_gaps_find_the_masses() {
    let lab = lab(&with(lesson("spurious-modes", 0, 3), json!({ "measure": { "every": 2000 } })));
    let (thirds, right) = ([1.0 / 3.0; 3], [0.8, 0.2, 0.004]);
    let expected = [(thirds, 0.1), (thirds, 0.1), (right, 0.04), (right, 0.08), (right, 0.005)];
    for task in 0..15 {
        let (masses, within) = expected[task / 3];
        assert_close(&numbers(&result(&lab, task, true)["analysis"]["masses"]), &masses, within);
    }
}

#[test]
fn on_a_cross_pcd1_matches_cd10_and_cd1_falls_short() {
    let results =
        lab(&with(lesson("product-of-experts", 0, 4), json!({ "measure": { "every": 800 } }))).run_all();
    let [pcd, cd1, cd10] = [0, 1, 2].map(|run| finals(&results, run));
    assert!((mean(&pcd) - mean(&cd10)).abs() < 0.05);
    assert_above(&pcd, &cd1, 0.25);
    assert_above(&cd10, &cd1, 0.25);
}

#[test]
fn cd1_has_sutskever_and_tielemans_curl_and_the_gradient_has_none() {
    let problem = lab(&lesson("no-objective", 0, 1)).problem::<Rbm>(0).unwrap();
    let curl = |k| {
        Field { model: &*problem.model, data: &problem.training, theta: &[1.0, 0.0, 0.0], axes: (0, 2), k }
            .curl((1.0, 0.0))
    };
    let e = std::f64::consts::E;
    assert_close(
        &[curl(Some(1)), curl(None)],
        &[e * (e - 1.0) * (e + 3.0) / (8.0 * (e + 1.0).powi(3)), 0.0],
        1e-6,
    );
    assert!(curl(Some(3)).abs() < curl(Some(1)) / 10.0);
}
