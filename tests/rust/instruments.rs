use crate::support::{Tiny, assert_close, assert_unbiased, draws, lab, minus, numbers, result, small};
use cd_playground::data::generate;
use cd_playground::infer::{Enumerate, Transition};
use cd_playground::learn::Observer;
use cd_playground::math::summary::dot;
use cd_playground::math::{BitMatrix, Meter, finish, sigmoid};
use cd_playground::measure::ais::{Annealing, Estimate, doubts};
use cd_playground::measure::bounds::Bounds;
use cd_playground::measure::mixing::{self, Modes, Swaps};
use cd_playground::measure::objective::{Descent, objective};
use cd_playground::measure::{bias, likelihood, spectrum};
use cd_playground::model::Model;
use cd_playground::model::rbm::{Rbm, Weights};
use cd_playground::sampler::Gibbs;
use serde_json::json;

#[test]
fn the_analysis_matches_an_independent_implementation() {
    let parameters = json!({
        "weights": [[0.068, -0.492, -0.135], [-0.091, -0.197, 0.04]],
        "visible_bias": [0.238, -0.097, -0.227],
        "hidden_bias": [0.406, -0.09],
    });
    let lab = lab(&small(json!({
        "data": { "rows": [[0, 0, 1], [0, 1, 0], [0, 1, 1], [0, 0, 0]] },
        "model": { "kind": "rbm", "hidden": 2, "parameters": parameters },
        "training": { "updates": 0, "rate": 0.1 },
        "measure": { "k": [50, 1, 10] },
    })));
    let analysis = &result(&lab, 0, true)["analysis"];
    assert_close(&numbers(&analysis["bias"]), &[0.0, 0.002556, 0.0], 1e-6);
    assert_close(&numbers(&analysis["bengio_delalleau"]), &[0.341555, 7.510994, 4.257593], 2e-6);
    assert_close(&numbers(&analysis["fischer_igel"]), &[0.20703, 0.547292, 0.457799], 2e-6);
    assert_close(&numbers(&analysis["second_eigenvalue_modulus"]), &[0.01726], 1e-6);
}

#[test]
fn a_model_too_large_to_analyse_says_so() {
    let large = lab(&small(
        json!({ "data": { "name": "shifting-bar", "length": 40 }, "model": { "kind": "rbm", "hidden": 30 } }),
    ));
    let analysis = &result(&large, 0, true)["analysis"];
    assert!(analysis["bias"].is_null() && analysis["note"].as_str().unwrap().contains("smaller model"));
}

#[test]
fn neither_bound_on_the_bias_is_ever_violated() {
    let (steps, meter) = ([1, 2, 5, 20], Meter::default());
    for seed in 0..3000 {
        let size = |which| 1 + draws(seed).at(9).at(which).below(4);
        let tiny = Tiny::new(size(0), size(1), [0.01, 0.1, 0.5, 3.0][size(2) - 1], seed);
        let distance = likelihood::total_variation(&finish(likelihood::patterns(
            &tiny.rbm,
            &tiny.theta,
            &tiny.data,
            &meter,
        )));
        let bounds = Bounds::new(&tiny.rbm, &tiny.theta);
        for (k, bias) in steps.into_iter().zip(finish(bias::exact_bias(
            &tiny.rbm,
            &tiny.theta,
            &tiny.data,
            &steps,
            &meter,
        ))) {
            let bound = bounds.bengio_delalleau(k).min(bounds.fischer_igel(distance, k));
            assert!(bias::largest(&bias) <= bound + 1e-13, "seed {seed}, k = {k}");
        }
    }
}

#[test]
fn the_bound_for_tempering_is_the_least_of_its_four_terms() {
    let rbm = Rbm::new(&BitMatrix::from_fn(1, 1, |_, _| true), 1);
    for (w, c, b) in [(1.0, -0.5, 2.0), (-9.0, 3.0, 0.1)] {
        let ratio = |bias: f64| (sigmoid(bias + f64::min(w, 0.0)) / sigmoid(bias + f64::max(w, 0.0))).powi(2);
        let spread = (f64::abs(w) + f64::abs(c) + f64::abs(b)) / 4.0;
        let terms = |own: f64, other| {
            [(-own.abs()).exp() / 2048.0, (-own.abs() - spread).exp() / 256.0]
                .map(|term| term * ratio(other) / 625.0)
        };
        let want = [terms(c, b), terms(b, c)].concat().into_iter().fold(1.0, f64::min);
        assert_close(&[Bounds::new(&rbm, &[w, c, b]).log_tempering_gap(5)], &[want.ln()], 1e-12);
    }
}

#[test]
fn the_sampling_variance_matches_enumeration() {
    let tiny = Tiny::new(4, 2, 1.0, 1);
    let at_state = |v: usize| (0..16).map(|other| f64::from(other == v)).collect::<Vec<_>>();
    let of_one_chain = |row: usize| {
        let after = tiny.after(at_state(tiny.data.row(row)[0] as usize), 2);
        let squares = |of: &[f64]| dot(&tiny.statistics(of), &tiny.statistics(of));
        (0..16).map(|v| after[v] * squares(&at_state(v))).sum::<f64>() - squares(&after)
    };
    let rows = bias::all_rows(&tiny.data);
    let estimate = |seed| {
        let trials = bias::Trials {
            model: &tiny.rbm,
            sampler: &Gibbs,
            data: &tiny.data,
            rows: &rows,
            count: 100,
            draws: draws(seed),
        };
        finish(trials.variance(&tiny.narrow(), &[2], &Meter::default())).unwrap()
    };
    assert_unbiased(
        &(0..100).map(estimate).collect::<Vec<_>>(),
        &[(0..6).map(of_one_chain).sum::<f64>() / 36.0],
    );
}

#[test]
fn the_second_eigenvalue_is_the_rate_at_which_a_chain_forgets() {
    for (seed, scale) in [(1, 1.0), (2, 2.5), (3, 4.0)] {
        let tiny = Tiny::new(6, 5, scale, seed);
        let (p, mut rate) = (tiny.marginal(), 0.0);
        let mut gap = minus(&tiny.empirical(), &p);
        for _ in 0..40 {
            let size = |gap: &[f64]| gap.iter().zip(&p).map(|(gap, p)| gap * gap / p).sum::<f64>().sqrt();
            let (total, before) = (gap.iter().sum::<f64>(), size(&gap));
            gap = tiny.after(gap.iter().zip(&p).map(|(gap, p)| (gap - total * p) / before).collect(), 5);
            rate = size(&gap).powf(0.2);
        }
        let second = finish(spectrum::second_eigenvalue(&tiny.rbm.chain(&tiny.theta), &Meter::default()));
        assert!(second.settled);
        assert_close(&[second.modulus], &[rate], 1e-6);
    }
}

#[test]
fn the_cd_objective_and_its_dropped_term_match_their_definitions() {
    let (mut tiny, meter) = (Tiny::new(4, 3, 1.0, 4), Meter::default());
    let (q, p) = (tiny.empirical(), tiny.marginal());
    let divergence =
        |q: &[f64]| q.iter().zip(&p).filter(|(q, _)| **q > 0.0).map(|(q, p)| q * (q / p).ln()).sum::<f64>();
    let got = finish(objective(&tiny.rbm, &tiny.theta, &tiny.data, 2, &meter));
    assert_close(&[got], &[divergence(&q) - divergence(&tiny.after(q.clone(), 2))], 1e-12);

    let descent = finish(Descent::at(&tiny.rbm, &tiny.theta, &tiny.data, 2, &meter));
    assert_close(&descent.update, &tiny.contrast(&tiny.after(q.clone(), 2)), 1e-12);
    // The dropped term is the slope of KL(qT^k‖p) with p held still.
    for (index, dropped) in descent.dropped.into_iter().enumerate() {
        let [above, below, _] = [1e-5, -2e-5, 1e-5].map(|nudge| {
            tiny.theta[index] += nudge;
            divergence(&tiny.after(q.clone(), 2))
        });
        assert_close(&[dropped], &[(above - below) / 2e-5], 1e-7);
    }
}

fn loaded(tiny: &Tiny) -> Weights {
    let mut at = Weights::default();
    tiny.rbm.load(&tiny.narrow(), &mut at).unwrap();
    at
}

#[test]
fn ais_and_its_reverse_find_log_z_within_their_error_bars() {
    let (tiny, meter) = (Tiny::new(37, 9, 0.7, 5), Meter::default());
    let (at, exact) = (loaded(&tiny), finish(tiny.rbm.log_z(&tiny.theta, &meter)));
    let mut squared_scores = 0.0;
    for seed in 0..20 {
        let annealing = Annealing { chains: 100, steps: 1000, draws: draws(seed) };
        let forward = finish(annealing.forward(&tiny.rbm, &at, &meter));
        let reverse = finish(annealing.reverse(&tiny.rbm, &at, &tiny.data, &meter));
        assert_close(&[forward.log_z], &[exact], 4.5 * forward.standard_error);
        assert_close(&[reverse.log_z], &[exact], 4.5 * reverse.standard_error + 0.05);
        squared_scores += ((forward.log_z - exact) / forward.standard_error).powi(2);
    }
    // The central 99.9% of chi-squared with 20 degrees of freedom: the bars are neither too long nor too short.
    assert!((5.4..47.5).contains(&squared_scores), "{squared_scores}");
}

#[test]
fn hasty_annealing_is_doubted_and_patient_annealing_is_not() {
    let (tiny, meter) = (Tiny::new(37, 9, 0.7, 5), Meter::default());
    let count = |steps| {
        let (annealing, at) = (Annealing { chains: 100, steps, draws: draws(1) }, loaded(&tiny));
        let forward = finish(annealing.forward(&tiny.rbm, &at, &meter));
        doubts(&forward, &finish(annealing.reverse(&tiny.rbm, &at, &tiny.data, &meter)), 100).len()
    };
    assert_eq!((count(2), count(3000)), (2, 0));
}

#[test]
fn a_reverse_estimate_above_the_forward_one_is_doubted_however_wide_its_bar() {
    let estimate = |log_z| Estimate { log_z, standard_error: 1.0, effective_chains: 100.0 };
    // A smaller log Z is a higher likelihood.
    let [above, level, below] = [9.5, 9.95, 10.5].map(|log_z| doubts(&estimate(10.0), &estimate(log_z), 100));
    assert!(above[0].starts_with("Reverse AIS is 0.50 nats above AIS"), "{above:?}");
    assert!(level.is_empty() && below.is_empty());
}

#[test]
fn autocorrelation_of_a_two_state_chain_decays_geometrically() {
    let estimate = |seed| {
        let path = |chain| {
            let flips = (0..500).map(move |time| {
                draws(seed).at(chain).at(time).uniform() < if time == 0 { 0.5 } else { 0.1 }
            });
            flips.scan(false, |state, flip| (*state ^= flip, Some(vec![f32::from(*state)])).1).collect()
        };
        finish(mixing::autocorrelation(&(0..64).map(path).collect::<Vec<_>>(), &[1, 5], &Meter::default()))
    };
    assert_unbiased(&(0..20).map(estimate).collect::<Vec<_>>(), &[0.8, 0.8f64.powi(5)]);
}

#[test]
fn noise_is_not_a_hop() {
    let modes = Modes::of(
        &generate::four_modes(cd_playground::data::generate::Modes::Halves, 4, 0.02, 200)
            .training
            .binary()
            .unwrap(),
    );
    let top = |pixels: usize| (0..16).map(|pixel| f32::from(pixel < pixels)).collect::<Vec<_>>();
    let bottom: Vec<f32> = top(8).iter().map(|pixel| 1.0 - pixel).collect();
    assert_eq!(modes.count(), 4);
    assert_eq!(mixing::hops(&modes.visited(&vec![top(8), top(9), top(6), bottom, top(8)])), 2);
}

#[test]
fn a_particle_is_followed_through_its_swaps() {
    let mut swaps = Swaps::default();
    for (level, accepted) in
        [(0, &[0, 1][..]), (1, &[0]), (0, &[0]), (1, &[1]), (0, &[]), (1, &[0]), (0, &[1])]
    {
        Observer::<Rbm>::swapped(&mut swaps, level, 2, accepted);
    }
    assert_eq!((swaps.rates(), swaps.path), (vec![0.5, 0.5], vec![0, 2, 2, 1]));
}
