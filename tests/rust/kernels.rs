//! The SIMD path against the scalar reference, natively and in WebAssembly. Cases come from seeded draws,
//! so that both platforms see the same ones.

use crate::support::{draws, lab, learner};
use cd_playground::math::reference::{self, PARTICLES_PER_SUM};
use cd_playground::math::{BitMatrix, Block, Draws, Lists, Packed, dense, kernels, products, sigmoid};
use cd_playground::model::Model;
use cd_playground::model::rbm::{Layers, Rbm, Weights};
use cd_playground::sampler::{Gibbs, Sampler};
use serde_json::json;
use std::ops::Range;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test(unsupported = test)]
fn sigmoid_is_within_a_millionth_and_the_same_in_every_lane() {
    let inputs: Vec<f32> = (-40_000..40_000)
        .map(|step| step as f32 * 0.00137)
        .chain([1e34, -1e34, -0.0, 1e-30].repeat(4))
        .collect();
    for inputs in inputs.chunks(16) {
        for (&x, fast) in inputs.iter().zip(kernels::sigmoid(Block::from_slice(inputs)).to_array()) {
            assert_eq!(fast.to_bits(), reference::sigmoid(x).to_bits(), "at {x}");
            assert!((f64::from(fast) - sigmoid(x.into())).abs() < 1e-6, "at {x}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn sums_by_fours_equal_the_plain_sums_of_whole_numbers() {
    for case in (0..100).map(draws) {
        let (count, units) = (1 + case.at(0).below(9), 1 + case.at(1).below(200));
        let bits =
            BitMatrix::from_fn(count + 2, units, |row, unit| case.at(2).at(row).at(unit).uniform() < 0.5);
        let number = |unit: usize, lane: usize| case.at(3).at(unit).at(lane).below(1000) as f32;
        let packed = |units: Range<usize>| {
            let numbers: Vec<_> =
                units.flat_map(|unit| (0..48).map(move |lane| number(unit, lane))).collect();
            let mut packed = Packed::default();
            packed.pack(&numbers, 48);
            packed
        };
        let (starts, rows) = (packed(999..1000), packed(0..units.next_multiple_of(16)));
        let mut sums = vec![Block::default(); 3 * count];
        products::sum_by_fours(starts.as_row(), rows.starting_at(0), (&bits, 2), &mut sums);
        for (index, sum) in sums.into_iter().enumerate() {
            let (first, row) = (index / count * 16, 2 + index % count);
            let plain =
                |lane| reference::sum(number(999, lane), bits.ones(row).map(|unit| number(unit, lane)));
            assert_eq!(sum.to_array(), std::array::from_fn(|lane| plain(first + lane)));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn lists_hold_the_ones_of_each_row_or_column_whatever_they_held_before() {
    let mut lists = Lists::default();
    let sizes = [1, 7, 8, 63, 64, 65, 130, 0];
    for (rows, columns) in sizes.into_iter().flat_map(|rows| sizes.map(|columns| (rows, columns))) {
        let is_on = |row: usize, column: usize| draws(2).at(row).at(column).uniform() < 0.5;
        let assert_lists = |lists: &Lists, (count, bound), holds: &dyn Fn(usize, usize) -> bool| {
            let plain = (0..count).map(|list| (0..bound).filter(|&item| holds(list, item.into())).collect());
            assert_eq!(
                lists.iter().collect::<Vec<_>>(),
                plain.collect::<Vec<Vec<u16>>>(),
                "{rows} x {columns}"
            );
        };
        let bits = BitMatrix::from_fn(rows + 3, columns, is_on);
        lists.list_rows(&bits);
        assert_lists(&lists, (rows + 3, columns as u16), &is_on);
        lists.list_columns(&bits, 2..rows + 2);
        assert_lists(&lists, (columns + 1, rows as u16), &|column, row| {
            column == columns || is_on(row + 2, column)
        });
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_block_is_bits_only_if_every_number_is_0_or_1() {
    for lane in 0..16 {
        let bits = draws(lane as u32).below(1 << 16) as u16;
        let mut numbers = std::array::from_fn(|lane| f32::from(bits >> lane & 1));
        assert_eq!(Block::from_bits(bits).to_array(), numbers);
        assert_eq!(Block::from_slice(&numbers).as_bits(), Some(bits));
        for other in [0.5, -1.0, 2.0, f32::NAN] {
            numbers[lane] = other;
            assert_eq!(Block::from_slice(&numbers).as_bits(), None);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn softplus_changes_are_the_same_in_bulk() {
    let block = |case| {
        Block::from_slice(&std::array::from_fn::<_, 16, _>(|lane| {
            30.0 * draws(case).at(lane).normal() as f32
        }))
    };
    let inputs: Vec<Block> = (0..50).map(block).collect();
    let mut changes = vec![(0.0, 0.0); inputs.len()];
    kernels::softplus_changes(&inputs, (0.3, 0.7), &mut changes);
    assert_eq!(changes, inputs.iter().map(|&it| kernels::softplus_change(it, 0.3, 0.7)).collect::<Vec<_>>());
}

/// An RBM in plain loops.
struct Plain<'a> {
    rbm: &'a Rbm,
    theta: &'a [f32],
}

impl Plain<'_> {
    fn hidden_input(&self, v: &BitMatrix, row: usize, unit: usize) -> f32 {
        let parts = self.rbm.parts(self.theta);
        reference::sum(
            parts.hidden_bias[unit],
            v.ones(row).map(|on| parts.weights[on * self.rbm.hidden + unit]),
        )
    }

    fn sweep(&self, v: &BitMatrix, beta: f32, draws: Draws) -> BitMatrix {
        let parts = self.rbm.parts(self.theta);
        let is_on = |layer, row, unit, input: f32| {
            reference::uniform(draws.at(layer).units(row), unit) < reference::sigmoid(input * beta)
        };
        let h = BitMatrix::from_fn(v.rows(), self.rbm.hidden, |row, unit| {
            is_on(0, row, unit, self.hidden_input(v, row, unit))
        });
        BitMatrix::from_fn(v.rows(), self.rbm.visible, |row, unit| {
            let terms = h.ones(row).map(|on| parts.weights[unit * self.rbm.hidden + on]);
            is_on(1, row, unit, reference::sum(parts.visible_bias[unit], terms))
        })
    }

    fn statistics(&self, v: &BitMatrix, scale: f32) -> Vec<f32> {
        let (m, n) = (self.rbm.visible, self.rbm.hidden);
        let means: Vec<f32> =
            (0..v.rows() * n).map(|at| reference::sigmoid(self.hidden_input(v, at / n, at % n))).collect();
        let term = |index: usize, row: usize| match index / n {
            unit if unit < m => v.get(row, unit).then(|| means[row * n + index % n]),
            unit if unit == m => Some(means[row * n + index % n]),
            _ => v.get(row, index - (m + 1) * n).then_some(1.0),
        };
        let rows: Vec<usize> = (0..v.rows()).collect();
        let part = |index, rows: &[usize]| {
            reference::sum(0.0, rows.iter().filter_map(|&row| term(index, row))) * scale
        };
        (0..self.theta.len())
            .map(|index| reference::sum(0.0, rows.chunks(PARTICLES_PER_SUM).map(|rows| part(index, rows))))
            .collect()
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn sweeps_and_statistics_match_the_reference_bit_for_bit_at_odd_sizes() {
    for case in (0..150).map(draws) {
        let size = |which: usize, most: usize| 1 + case.at(which).below(most);
        let (rows, density) = (size(0, [600, 40, 40, 9][size(1, 10).min(4) - 1]), case.at(2).uniform());
        // Wide data is cut into tiles.
        let columns = size(3, if rows <= 40 && size(10, 2) == 1 { 600 } else { 150 });
        let data =
            BitMatrix::from_fn(rows, columns, |row, unit| case.at(4).at(row).at(unit).uniform() < density);
        let rbm = Rbm::new(&data, size(5, if size(9, 4) == 1 { 200 } else { 85 }));
        let scale = [0.01, 0.5, 3.0, 1e25][size(6, 4) - 1];
        let theta: Vec<f32> =
            (0..rbm.parameter_count()).map(|index| (scale * case.at(7).at(index).normal()) as f32).collect();
        let (plain, mut at, mut particles) =
            (Plain { rbm: &rbm, theta: &theta }, Weights::default(), Layers::default());
        rbm.load(&theta, &mut at).unwrap();
        rbm.clamp(&at, &data, &(0..rows as u32).collect::<Vec<_>>(), case, &mut particles);
        let mut expected = data.clone();
        for (sweep, beta) in [1.0, 0.3, 1.0].into_iter().enumerate() {
            let mut sums = vec![0.0; theta.len()];
            rbm.add_statistics(&at, &mut particles, 0.37, &mut sums);
            assert_eq!(sums, plain.statistics(&expected, 0.37));
            Gibbs.sweep(&rbm, &at, beta, &mut particles, case.at(8).at(sweep));
            expected = plain.sweep(&expected, beta, case.at(8).at(sweep));
            assert_eq!(particles.visible(), &expected);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn dense_layers_match_the_reference_bit_for_bit_at_odd_sizes() {
    for case in (0..100).map(draws) {
        let (inputs, outputs, scale) =
            (1 + case.at(0).below(40), 1 + case.at(1).below(40), [0.1, 2.0, 100.0][case.at(2).below(3)]);
        let numbers = |part: usize, count: usize| -> Vec<f32> {
            (0..count).map(|index| (scale * case.at(part).at(index).normal()) as f32).collect()
        };
        let blocks =
            |part, count| numbers(part, 16 * count).chunks(16).map(Block::from_slice).collect::<Vec<_>>();
        let (weights, bias, below) = (numbers(3, inputs * outputs), numbers(4, outputs), blocks(5, inputs));
        let [mut sums, mut first, mut second, mut third] = [(); 4].map(|()| vec![Block::default(); outputs]);
        dense::multiply(&weights, &bias, &below, &mut sums);
        let mut values = sums.clone();
        dense::silu(&mut values, &mut first);
        dense::silu_curvature(&sums, &mut second, &mut third);
        let mut outer = vec![Default::default(); inputs * outputs];
        [&values, &first].into_iter().for_each(|rows| dense::add_outer(rows, &below, &mut outer));

        for (row, lane) in (0..outputs).flat_map(|row| (0..16).map(move |lane| (row, lane))) {
            let terms =
                (0..inputs).map(|column| below[column].to_array()[lane] * weights[row * inputs + column]);
            let sum = reference::sum(bias[row], terms);
            let fast =
                [&values, &first, &second, &third].map(|blocks| blocks[row].to_array()[lane].to_bits());
            assert_eq!(
                (sums[row].to_array()[lane].to_bits(), fast),
                (sum.to_bits(), reference::silu(sum).map(f32::to_bits))
            );
        }
        for (index, fast) in outer.iter().enumerate() {
            let mut plain = [0.0; 4];
            for rows in [&values, &first] {
                reference::add_products(
                    rows[index / inputs].to_array(),
                    below[index % inputs].to_array(),
                    &mut plain,
                );
            }
            assert_eq!(fast.to_array().map(f32::to_bits), plain.map(f32::to_bits));
        }
    }
}

/// θ after a few updates of a model that is large enough for the single pass, and for threads.
fn large_run(task: usize, is_observed: bool) -> Vec<u32> {
    let cell = |row: usize, unit: usize| {
        u8::from(draws(1).at(row).at(unit).uniform() < 0.1 + 0.8 * (unit / 150) as f64)
    };
    let rows: Vec<Vec<u8>> = (0..300).map(|row| (0..299).map(|unit| cell(row, unit)).collect()).collect();
    let experiment = json!({
        "data": { "rows": rows },
        "model": { "kind": "rbm", "hidden": 171 },
        "training": { "updates": 4, "rate": 0.05, "momentum": 0.5, "weight_decay": 0.01 },
        "runs": [{ "rule": "cd" }, { "rule": "pcd", "chains": 31, "training": { "batch": 70, "decay_biases": true } }],
    });
    let mut learner = learner::<Rbm>(&lab(&experiment), task);
    for _ in 0..4 {
        if is_observed { learner.update(&mut ()) } else { learner.update_unobserved() }.unwrap();
    }
    learner.state().theta.iter().map(|value| value.to_bits()).collect()
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn threads_do_every_part_once_and_a_panic_reaches_the_caller() {
    use cd_playground::math::threads::{for_each, with_threads};
    let mut visits = [0; 5];
    with_threads(3, || (0..1000).for_each(|_| for_each(visits.iter_mut(), |count| *count += 1))).unwrap();
    assert_eq!(visits, [1000; 5]);
    for faulty in 0..3 {
        let work = || with_threads(3, || for_each(0..3, |part| assert_ne!(part, faulty)));
        assert!(std::panic::catch_unwind(work).is_err());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_single_pass_and_any_number_of_threads_give_the_bits_of_the_stored_gradient() {
    for task in [0, 1] {
        let stored = large_run(task, true);
        assert!(large_run(task, false) == stored);
        #[cfg(not(target_arch = "wasm32"))]
        for threads in [2, 7] {
            assert!(
                cd_playground::math::threads::with_threads(threads, || large_run(task, false)).unwrap()
                    == stored
            );
        }
    }
}
