//! The lessons on free energies.

use super::{ask, assert_above, heights, lesson};
use crate::support::{assert_close, lab};
use cd_playground::math::summary::extent;

#[test]
fn likelihood_divergence_and_contrastive_free_energy_are_one_curve() {
    for index in [0, 1] {
        let lab = lab(&lesson("three-ways", index, 3));
        for task in 0..3 {
            let figure = &ask(&lab, task, "three-ways")[0];
            let shortfalls = heights(figure, 0);
            assert!(shortfalls[0] > shortfalls[shortfalls.len() - 1] + 0.5);
            [1, 2].into_iter().for_each(|layer| assert_close(&heights(figure, layer), &shortfalls, 1e-9));
        }
    }
}

#[test]
fn each_sweep_lowers_the_bound_and_the_tree_comes_closer() {
    let lab = lab(&lesson("variational-bound", 0, 8));
    let gaps = |task| {
        let figure = &ask(&lab, task, "free-energy")[0];
        [1, 3].map(|layer| {
            let bounds = heights(figure, layer);
            assert!(bounds.windows(2).all(|pair| pair[1] <= pair[0] + 1e-9), "{bounds:?}");
            bounds[bounds.len() - 1] - heights(figure, 0)[0]
        })
    };
    let (factored, tree): (Vec<_>, Vec<_>) = (0..8).map(|task| gaps(task).into()).unzip();
    assert_above(&factored, &tree, 0.0);
    assert!(tree.iter().all(|&gap| gap > 0.5), "{tree:?}");
}

#[test]
fn the_converged_contrast_goes_negative_and_no_example_s_k_sweep_contrast_does() {
    let lab = lab(&lesson("negative-contrast", 0, 4));
    for task in 0..4 {
        let figure = &ask(&lab, task, "contrasts")[0];
        let [converged, k_sweeps, exact] = [1, 2, 3].map(|layer| extent(heights(figure, layer)).0);
        assert!(converged < -0.5 && k_sweeps >= -1e-12 && exact > 0.0, "{converged} {k_sweeps} {exact}");
    }
}
