//! CD-1 turning into score matching as its Langevin step shrinks.

use crate::data::RowSet;
use crate::math::summary::spread;
use crate::measure::small_steps::distance_from_score_matching;
use crate::model::Model;
use crate::model::continuous::{Continuous, Points, position};
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::text::rounded;

const TITLE: &str = "CD-1 against score matching";
const MAX_ROWS: usize = 256;
/// With smaller ones a network's rounding would show.
const STEPS: [f64; 6] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5];

pub fn instrument() -> Instrument {
    let help = "For the model as it is at this update: how far CD-1's mean update, with an uncorrected Langevin step ε and divided by ε²/2, is from score matching's.";
    Instrument::of_run(["small-steps", TITLE, help], answer).overlaid()
}

async fn answer(snapshot: Snapshot<Continuous>) -> Vec<Figure> {
    let (problem, learner) = (snapshot.problem(), snapshot.learner().await);
    let (model, data) = (&*problem.model, &*problem.training);
    let rows =
        Points::new(model.dimensions, spread(data.count(), MAX_ROWS).map(|row| position(data.row(row))));
    let mut points = Vec::new();
    for step in STEPS {
        points.push((step, distance_from_score_matching(model, learner.weights(), &rows, step)));
        snapshot.meter.spend(40.0 * rows.count() as f64 * model.sweep_cost()).await;
    }
    let caption = match [points[3].1, points[0].1] {
        [tenth, hundredth] if (tenth + hundredth).is_finite() => {
            format!(
                "{}: {} at ε = 0.1, and {} at 0.01.",
                snapshot.label(),
                rounded(tenth),
                rounded(hundredth)
            )
        }
        _ => format!("{} has no distance, since an update is zero or overflows.", snapshot.label()),
    };
    let layers = vec![
        Layer::new(Ink::Reference, Mark::Level(1.0)).named("as large as the update"),
        Layer::dots(snapshot.ink(), points.clone()),
        Layer::line(snapshot.ink(), points).named(snapshot.label()),
    ];
    let chart = Chart::new(Axis::log("Langevin step, ε"), Axis::log("Relative distance"), layers);
    vec![Figure::new(TITLE, &caption, chart).with_caption(&caption)]
}
