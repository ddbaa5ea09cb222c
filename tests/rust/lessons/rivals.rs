//! The lessons on neural energies and on CD's rivals.

use super::{assert_above, heights, lesson, read};
use crate::support::{assert_close, finals, lab, query, with};
use cd_playground::experiment::{Document, Lab, Results};
use cd_playground::math::summary::{extent, mean};
use cd_playground::panel::ask_run;
use serde_json::{Value, json};

const SEEDS: u32 = 4;

/// A lesson's experiment, measured only at its ends, and with only these runs.
fn only(mut experiment: Value, runs: &[usize]) -> Lab {
    experiment["runs"] = runs.iter().map(|&run| experiment["runs"][run].clone()).collect();
    lab(&with(experiment, json!({ "measure": { "every": 100_000 } })))
}

fn tried(name: &str, runs: &[usize]) -> Results {
    let edits = read(name)["tries"][0]["edits"].to_string();
    only(Document::from_json(lesson(name, 0, SEEDS)).unwrap().edited(&edits).unwrap().given().clone(), runs)
        .run_all()
}

/// One run in each repeat: its held-out likelihood's shortfall from the true density's, and the first cluster's
/// share in its chains, if it has any, and in its model.
#[derive(Debug, Default)]
struct Ends {
    shortfall: Vec<f64>,
    chains: Vec<f64>,
    model: Vec<f64>,
    /// The largest share of any cluster over the smallest.
    imbalance: Vec<f64>,
}

fn ends(name: &str, run: usize) -> Ends {
    let (lab, mut ends) = (only(lesson(name, 0, SEEDS), &[run]), Ends::default());
    for task in 0..lab.task_count() {
        let mut run = lab.start(task).unwrap();
        run.step(u32::MAX);
        let figure = ask_run(&lab, &*run, &query("shares", &[])).unwrap().finish().remove(0);
        let has_chains = figure.caption.contains("chains");
        let model = heights(&figure, 1 + usize::from(has_chains));
        let likelihood = run.progress().points.last().unwrap().measures.test_log_likelihood.unwrap();
        ends.shortfall.push(lab.variants()[0].baselines()[1].value - likelihood);
        ends.chains.extend(has_chains.then(|| heights(&figure, 1)[0]));
        ends.model.push(model[0]);
        ends.imbalance.push(extent(model.clone()).1 / extent(model).0);
    }
    ends
}

#[track_caller]
fn assert_all_near(values: &[f64], stated: f64, within: f64) {
    assert_close(values, &vec![stated; SEEDS as usize], within);
}

#[test]
fn on_a_ring_every_chain_falls_short_and_cd10_leaves_the_depths_unequal() {
    let [exact, cd10, pcd, cd1] = [0, 1, 2, 3].map(|run| ends("neural-energy", run));
    assert_all_near(&exact.shortfall, 0.05, 0.05);
    for chains in [&cd10, &pcd] {
        assert_above(&chains.shortfall, &exact.shortfall, 0.1);

        assert!(mean(&cd1.shortfall) > mean(&chains.shortfall) + 0.25, "{cd1:?}");
    }
    assert!(extent(cd10.imbalance.clone()).0 > 1.5 * extent(exact.imbalance.clone()).1, "{cd10:?}");
    let long_steps = tried("neural-energy", &[3]);
    assert!(
        long_steps.traces(0, 0).iter().all(|trace| trace
            .diverged_because
            .as_ref()
            .unwrap()
            .contains("blew up"))
    );
}

#[test]
fn nce_and_denoising_weigh_distant_clusters_and_score_matching_and_cd1_do_not() {
    let [exact, nce, score, denoising, cd1] = [0, 1, 2, 3, 4].map(|run| ends("score-matching", run));
    for (sound, within) in [(&exact, 0.035), (&nce, 0.07)] {
        assert_all_near(&sound.shortfall, 0.03, 0.03);
        assert_all_near(&sound.model, 0.8, within);
    }
    assert_all_near(&denoising.model, 0.8, 0.05);
    assert_all_near(&denoising.shortfall, 1.53, 0.05);
    for blind in [&score, &cd1] {
        assert!(
            mean(&blind.model.iter().map(|share| (share - 0.8).abs()).collect::<Vec<_>>()) > 0.12,
            "{blind:?}"
        );
    }
    let touching = tried("score-matching", &[1, 2]);
    let [nce, score] = [0, 1].map(|run| touching.finals(0, run, |at| at.test_log_likelihood));
    assert_close(&score, &nce, 0.02);
}

#[test]
fn chains_from_noise_split_like_the_data_while_the_model_does_not() {
    let [short, buffer, nce] = [0, 1, 2].map(|run| ends("short-run", run));
    for run in [short, buffer] {
        assert_all_near(&run.chains, 0.8, 0.06);
        assert!(run.imbalance.iter().all(|&ratio| ratio > 1000.0), "{run:?}");
        assert_above(&run.shortfall, &nce.shortfall, 10.0);
    }
}

#[test]
fn on_close_clusters_pcd_reaches_the_true_density() {
    let [pcd, nce] = [0, 1].map(|run| ends("chains-that-mix", run));
    assert_all_near(&pcd.shortfall, 0.025, 0.025);
    assert_close(&pcd.shortfall, &nce.shortfall, 0.02);
    assert_all_near(&pcd.model, 0.8, 0.06);
    assert_all_near(&pcd.chains, 0.8, 0.06);
}

#[test]
fn few_coupled_chains_do_worse_than_cd1_and_many_do_better() {
    let results = only(lesson("unbiased-cd", 0, SEEDS), &[0, 1, 2, 3]).run_all();
    let [exact, cd1, few, many] = [0, 1, 2, 3].map(|run| finals(&results, run));
    assert_above(&cd1, &few, 2.0);
    assert_above(&many, &cd1, 0.1);
    assert_above(&exact, &many, 0.1);
    assert_all_near(&results.finals(0, 3, |at| at.cut_off_share), 0.01, 0.005);
    let slow = tried("unbiased-cd", &[1, 2]);
    assert_close(&finals(&slow, 1), &finals(&slow, 0), 0.3);
    assert!(finals(&slow, 0).iter().all(|&likelihood| likelihood < -4.3));
}

#[test]
fn pseudo_likelihood_comes_nearest_to_the_exact_gradient() {
    let results = only(lesson("no-chains", 0, 8), &[0, 1, 2, 3]).run_all();
    let [exact, pseudo, ratio, flow] = [0, 1, 2, 3].map(|run| finals(&results, run));
    assert_close(&[mean(&exact) - mean(&pseudo)], &[0.125], 0.125);
    assert_above(&pseudo, &ratio, 0.15);
    assert_above(&pseudo, &flow, 0.15);
}
