//! The published bound on tempering's spectral gap.

use crate::math::summary::{spread, widen};
use crate::measure::bounds::Bounds;
use crate::model::Model;
use crate::model::rbm::Rbm;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Layer};

const TITLE: &str = "Bound on tempering's gap";
const USUAL_TEMPERATURES: usize = 10;

pub fn instrument() -> Instrument {
    let help = "Fischer and Igel's (2015) lower bound, as the run's hidden units are added one by one. It falls exponentially.";
    Instrument::of_run(["tempering-bound", TITLE, help], answer).overlaid()
}

async fn answer(snapshot: Snapshot<Rbm>) -> Vec<Figure> {
    let (rbm, theta) = (&*snapshot.problem().model, widen(&snapshot.theta().await));
    let temperatures =
        Some(snapshot.chains().betas().len()).filter(|&count| count > 1).unwrap_or(USUAL_TEMPERATURES);
    let mut points = Vec::new();
    for hidden in spread(rbm.hidden - 1, 30).map(|index| index + 1).chain([rbm.hidden]) {
        let log_gap = Bounds::of_first_hidden(rbm, &theta, hidden).log_tempering_gap(temperatures);
        points.push((hidden as f64, log_gap / std::f64::consts::LN_10));
        snapshot.meter.spend(8.0 * rbm.sweep_cost()).await;
    }
    let description =
        format!("For {} the bound is 10 to the power {:.0}.", snapshot.label(), points[points.len() - 1].1);
    let layers = vec![
        Layer::dots(snapshot.ink(), points.clone()).sized(2.0),
        Layer::line(snapshot.ink(), points).named(snapshot.label()),
    ];
    let chart = Chart::new(Axis::linear("Hidden units kept"), Axis::linear("log₁₀ of the bound"), layers);
    let caption = "Proved for a lazy reversible chain whose ladder reaches β = 0, not for the sweep used here. A run without a ladder is given ten temperatures.";
    vec![Figure::new(TITLE, description, chart).with_caption(caption)]
}
