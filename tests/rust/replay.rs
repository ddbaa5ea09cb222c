//! The same link gives the same bits.

use crate::support::{lab, result, small, with};
use cd_playground::panel::{Query, ask_run};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

fn every_rule() -> Value {
    small(json!({
        "repeats": 2,
        "training": { "updates": 300, "rate": 0.1, "batch": 5, "momentum": 0.3, "weight_decay": 1e-4 },
        "runs": [
            { "rule": "cd", "k_schedule": "adaptive", "k_correlation": 0.05 },
            { "rule": "pcd", "training": { "centred": true, "schedule": "linear" } },
            { "rule": "fast-pcd", "then": [{ "at": 120, "rule": "tempering" }] },
            { "rule": "expected-cd" },
            { "rule": "exact" },
        ],
    }))
}

#[wasm_bindgen_test(unsupported = test)]
fn slicing_the_steps_changes_nothing() {
    let lab = lab(&every_rule());
    for task in 0..lab.task_count() {
        let mut run = lab.start(task).unwrap();
        (0..305).for_each(|_| run.step(1));
        assert_eq!(run.result(false).finish(), result(&lab, task, false));
    }
}

#[test]
fn other_runs_and_other_measures_change_no_parameter() {
    let all = every_rule();
    let alone = with(
        all.clone(),
        json!({ "runs": [all["runs"][1]], "repeats": 3, "measure": { "every": 70, "likelihood": "ais", "ais_steps": 5 } }),
    );
    assert_eq!(result(&lab(&all), 3, false)["parameters"], result(&lab(&alone), 1, false)["parameters"]);
}

#[test]
fn seeds_and_repeats_differ_while_the_runs_of_a_repeat_start_alike() {
    let start = |seed: u32, task| {
        let experiment =
            with(every_rule(), json!({ "seed": seed, "training": { "updates": 0, "rate": 0.1 } }));
        result(&lab(&experiment), task, false)["fingerprint"].clone()
    };
    assert_eq!(start(1, 0), start(1, 2));
    assert_ne!(start(1, 0), start(1, 1));
    assert_ne!(start(1, 1), start(2, 0));
}

#[test]
fn going_back_shows_what_was_seen_then() {
    let lab = lab(&every_rule());
    for task in (0..lab.task_count()).step_by(2) {
        let mut run = lab.start(task).unwrap();
        let look = |run: &dyn cd_playground::experiment::Run, update| {
            let ask = |panel: &str| {
                ask_run(&lab, run, &Query { panel: panel.into(), update, ..Query::default() })
                    .unwrap()
                    .finish()
            };
            ["probability", "chains"].map(ask)
        };
        run.step(131);
        let then = look(&*run, u32::MAX);
        run.step(u32::MAX);
        assert_eq!(look(&*run, 131), then);
        assert_eq!(run.result(false).finish(), result(&lab, task, false), "looking changed the run");
    }
}

#[test]
fn results_pass_over_points_that_a_replay_reports_again() {
    let lab = lab(&small(json!({})));
    let mut results = cd_playground::experiment::Results::new(lab.clone());
    for updates in [100, 200] {
        assert_eq!(results.fingerprint(), None);
        let mut run = lab.start(0).unwrap();
        run.step(updates);
        results.add(run.progress());
    }
    assert_eq!(results.csv(), lab.run_all().csv());
    assert_eq!(results.fingerprint(), lab.run_all().fingerprint());
}
