//! The two terms of the exact gradient, and their difference, as a picture for each hidden unit.

use crate::catalogue::models::binary::can_enumerate;
use crate::infer::Exact;
use crate::math::summary::widen;
use crate::measure::bias::{data_term, largest};
use crate::model::Model;
use crate::model::rbm::Rbm;
use crate::panel::binary::size;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Figure, Tiles};
use crate::text::{grouped, rounded};

const TITLE: &str = "The gradient's two terms";
const MAX_HIDDEN: usize = 12;

pub fn instrument() -> Instrument {
    let help = "For each hidden unit and pixel: how often both are on in the data, how often in the model, and the difference, which is the gradient for their weight.";
    Instrument::of_run(["two-terms", TITLE, help], answer).wide()
}

async fn answer(snapshot: Snapshot<Rbm>) -> Vec<Figure> {
    let (problem, learner) = (snapshot.problem(), snapshot.learner().await);
    let rbm = &*problem.model;
    let Some(Ok(of_model)) =
        can_enumerate(problem).then(|| rbm.expected_statistics(&widen(&learner.state().theta)))
    else {
        return vec![size::too_large(TITLE, rbm.units())];
    };
    snapshot.meter.spend(rbm.exact_cost()).await;
    let Ok(of_data) = data_term(rbm, &learner.state().theta, &problem.training) else {
        return Vec::new();
    };
    let difference: Vec<f64> = of_data.iter().zip(&of_model).map(|(data, model)| data - model).collect();
    let images = |values: &[f64]| -> Vec<Vec<f32>> {
        let image =
            |hidden: usize| (0..rbm.visible).map(|unit| values[unit * rbm.hidden + hidden] as f32).collect();
        (0..rbm.hidden.min(MAX_HIDDEN)).map(image).collect()
    };
    let (image, limit) = (problem.data.image, largest(&difference[..rbm.weight_count()]));
    let figure = |title: &str, caption: String, tiles: Tiles| {
        Figure::new(title, &caption, tiles).with_caption(&caption)
    };
    vec![
        figure(
            "Data term",
            format!("A mean over {} rows.", grouped(problem.training.rows())),
            Tiles::shaded(image, images(&of_data)),
        ),
        figure(
            "Model term",
            "A mean over every possible picture.".into(),
            Tiles::shaded(image, images(&of_model)),
        ),
        figure(
            "Difference",
            format!("±{} at full colour.", rounded(limit)),
            Tiles::signed(image, images(&difference), limit as f32),
        ),
    ]
}
