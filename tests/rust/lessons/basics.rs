//! The opening chapter, and the panels that it is built on.

use super::{ask, heights, lesson, run};
use crate::support::{assert_close, finals, lab, query, with};
use cd_playground::experiment::Lab;
use cd_playground::panel::ask_run;
use cd_playground::plot::{Figure, Touch};
use serde_json::json;

/// The answers of one repeat's trained model to a panel's options.
fn asker(lab: &Lab, task: usize, panel: &'static str) -> impl Fn(&[(&str, &str)]) -> Vec<Figure> {
    let mut run = lab.start(task).unwrap();
    run.step(u32::MAX);
    move |options| ask_run(lab, &*run, &query(panel, options)).unwrap().finish()
}

/// The first number after these words.
fn number_after(text: &str, words: &str) -> f64 {
    let rest = text.split_once(words).unwrap().1.replace('−', "-");
    rest.split(' ').next().unwrap().trim_end_matches('.').parse().unwrap()
}

#[test]
fn a_weight_favours_agreement_and_a_bias_its_own_unit() {
    let lab = lab(&lesson("energy", 0, 1));
    let figures = asker(&lab, 0, "states")(&[("j12", "1"), ("a1", "0.5")]);
    let energies = [-0.5, 0.5, 1.5, -1.5].repeat(2);
    let z = 8.0 * libm::cosh(1.0) * libm::cosh(0.5);
    assert_close(&heights(&figures[0], 1), &energies, 1e-12);
    let probabilities: Vec<_> = energies.iter().map(|energy| libm::exp(-energy) / z).collect();
    assert_close(&heights(&figures[1], 1), &probabilities, 1e-12);
}

#[test]
fn a_spoilt_picture_has_more_energy_and_a_gibbs_step_tends_to_repair_it() {
    let (lab, mut repaired) = (lab(&lesson("rbm", 0, 4)), 0);
    for task in 0..4 {
        let ask = asker(&lab, task, "machine");
        let click = |figure: &Figure, spot: usize| {
            let Some(Touch::Spots { spots, .. }) = &figure.touch else { panic!("nothing to click") };
            ask(&[("state", &spots[spot].value)]).remove(0)
        };
        let energy = |figure: &Figure| number_after(&figure.caption, "summed out, is ");
        let clean = ask(&[]).remove(0);
        for pixel in 1..=9 {
            let spoilt = click(&clean, pixel);
            assert!(spoilt.caption.contains("not in the data") && energy(&spoilt) > energy(&clean) + 1.0);
            repaired += usize::from(click(&spoilt, 0).caption.contains("is in the data"));
        }
    }
    assert!(repaired >= 27, "{repaired} of 36");
}

#[test]
fn a_chain_fills_in_the_exact_bars_unless_the_weights_are_large() {
    let lab = lab(&lesson("gibbs", 0, 4));
    // Summing out the hidden unit leaves 2 cosh(3n/2 - 9/4) for n pixels on, up to a constant.
    let weights = [0, 1, 1, 2, 1, 2, 2, 3].map(|on| libm::cosh(1.5 * f64::from(on) - 2.25));
    let exact = weights.map(|weight| weight / weights.iter().sum::<f64>());
    for task in 0..4 {
        let ask = asker(&lab, task, "histogram");
        let [soft, hard] = ["1", "6"].map(|scale| ask(&[("scale", scale), ("frame", "199")]).remove(0));
        assert_close(&heights(&soft, 1), &exact, 1e-6);
        assert_close(&heights(&soft, 0), &exact, 0.06);
        assert_close(&[heights(&hard, 1)[0], heights(&hard, 0)[0]], &[0.5, 1.0], 0.01);
    }
}

#[test]
fn the_two_terms_come_to_match_in_a_good_model_and_in_one_too_small() {
    for hidden in [6, 2] {
        let lab =
            lab(&with(lesson("likelihood", 0, 4), json!({ "model": { "kind": "rbm", "hidden": hidden } })));
        for task in 0..4 {
            assert!(number_after(&ask(&lab, task, "two-terms")[2].caption, "±") < 0.005);
        }
    }
    assert_close(&finals(&run("likelihood", 4), 0), &[-libm::log(14.0); 4], 0.1);
}
