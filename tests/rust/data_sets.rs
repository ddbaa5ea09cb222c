use crate::support::{assert_unbiased, lab, small};
use cd_playground::data::bundled::Bundled;
use cd_playground::data::{Dataset, Map, RealMatrix, RowSet, generate};
use cd_playground::measure::likelihood::best_possible;
use serde_json::json;

fn rows(data: &Dataset) -> Vec<Vec<f32>> {
    (0..data.training.count()).map(|row| data.training.values(row)).collect()
}

#[test]
fn bars_and_stripes_has_thirty_patterns_each_constant_along_one_axis() {
    let data = generate::bars_and_stripes(4, false);
    for image in rows(&data) {
        assert!(
            (0..16).all(|at| image[at] == image[at % 4]) || (0..16).all(|at| image[at] == image[at / 4 * 4])
        );
    }
    assert!((best_possible(&data.training.binary().unwrap()) + 30f64.ln()).abs() < 1e-12);
    let doubled = generate::bars_and_stripes(4, true).training.binary().unwrap();
    assert_eq!((doubled.rows(), doubled.distinct_rows().len()), (32, 30));
}

#[test]
fn the_shifting_bar_wraps_round() {
    assert_eq!(rows(&generate::shifting_bar(3, 2)), [[1.0, 1.0, 0.0], [0.0, 1.0, 1.0], [1.0, 0.0, 1.0]]);
}

#[test]
fn the_shifter_says_which_way_its_copy_is_turned() {
    let data = generate::shifter(4);
    assert_eq!(data.training.binary().unwrap().distinct_rows().len(), 48);
    for row in rows(&data) {
        let mut copy = row[..4].to_vec();
        match row[8..] {
            [1.0, 0.0, 0.0] => copy.rotate_left(1),
            [0.0, 0.0, 1.0] => copy.rotate_right(1),
            _ => assert_eq!(row[8..], [0.0, 1.0, 0.0]),
        }
        assert_eq!(row[4..8], copy);
    }
}

#[test]
fn four_modes_flips_pixels_as_often_as_asked() {
    let (clean, noisy) = (
        generate::four_modes(cd_playground::data::generate::Modes::Halves, 4, 0.0, 4000),
        generate::four_modes(cd_playground::data::generate::Modes::Halves, 4, 0.1, 4000),
    );
    assert_eq!(clean.training.binary().unwrap().distinct_rows().len(), 4);
    let flips = |(a, b): (Vec<f32>, Vec<f32>)| a.iter().zip(b).map(|(a, b)| f64::from(*a != b)).collect();
    assert_unbiased(&rows(&clean).into_iter().zip(rows(&noisy)).map(flips).collect::<Vec<_>>(), &[0.1; 16]);
    assert_ne!(noisy.training.binary(), noisy.test.unwrap().binary());
}

#[test]
fn bundled_sets_have_their_sizes_and_credits() {
    for (name, training, test, columns) in [("digits", 1797, None, 64), ("mnist", 10_000, Some(2000), 784)] {
        let lab = lab(&small(json!({ "data": { "name": name } })));
        let data = lab.data();
        assert_eq!(
            (data.training.count(), data.test.as_ref().map(RowSet::count), data.training.columns()),
            (training, test, columns)
        );
        assert!(data.credit.contains("CC BY"));
    }
    assert!(Bundled::named("mnist").unwrap().unpack(&[255; 40]).is_none());
}

#[test]
fn the_map_keeps_distances_within_a_plane() {
    let values = (0..40).flat_map(|row| [(row % 8) as f32, 5.0, (row / 8) as f32 * 0.3]).collect();
    let map = Map::of(&RealMatrix { columns: 3, values });
    let (a, b) = (map.place(&[0.0, 5.0, 0.0]), map.place(&[3.0, 5.0, 4.0]));
    assert!(((a.0 - b.0).abs() - 3.0).abs() < 1e-6 && ((a.1 - b.1).abs() - 4.0).abs() < 1e-6);
}
