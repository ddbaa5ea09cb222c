//! The KL divergence from the data to the model, computed by three routes.

use crate::catalogue::models::binary::can_enumerate;
use crate::experiment::Problem;
use crate::infer::Exact;
use crate::math::summary::{extent, widen};
use crate::measure::free_energy;
use crate::model::Model;
use crate::model::boltzmann::Boltzmann;
use crate::panel::binary::size;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Figure, Ink, Layer, Mark};

const TITLE: &str = "One quantity, three ways";

pub fn instrument(problem: &Problem<Boltzmann>) -> Instrument {
    let help = "The shortfall in likelihood, the KL divergence from the data to the model, and F₀ − F∞, each computed on its own.";
    let is_slow = can_enumerate(problem) && 52.0 * problem.model.exact_cost() > size::AUTOMATIC_BUDGET;
    Instrument::of_run(["three-ways", TITLE, help], answer).wide().on_request(is_slow)
}

async fn answer(snapshot: Snapshot<Boltzmann>) -> Vec<Figure> {
    let (problem, meter) = (snapshot.problem(), &snapshot.meter);
    if !can_enumerate(problem) {
        return vec![size::too_large(TITLE, problem.model.units())];
    }
    let (mut curves, mut widest): ([Vec<_>; 3], f64) = Default::default();
    for update in snapshot.milestones(2.0 * problem.model.exact_cost(), size::REQUESTED_BUDGET) {
        let theta = widen(&snapshot.history.learner_at(update, meter).await.state().theta);
        let ways = free_energy::three_ways(&problem.model, &theta, &problem.training, meter).await;
        let values = [ways.likelihood_gap, ways.divergence, ways.contrastive];
        widest = widest.max(extent(values).1 - extent(values).0);
        curves.iter_mut().zip(values).for_each(|(curve, value)| curve.push((f64::from(update), value)));
    }
    let [gaps, divergences, contrasts] = curves;
    let mut chart = snapshot.over_training(Axis::linear("Nats per example").over(0.0, f64::NAN), Vec::new());
    chart.layers = vec![
        Layer::line(snapshot.solid_ink(), gaps).named("best − likelihood"),
        Layer::new(Ink::Data, Mark::Rings(divergences)).sized(5.5).named("KL(data ‖ model)"),
        Layer::dots(Ink::Positive, contrasts).sized(2.5).named("F₀ − F∞"),
    ];
    let caption = if widest.is_finite() {
        format!("They differ by at most {widest:.0e}.")
    } else {
        "Some of the data is too improbable for the sum that gives KL.".into()
    };
    vec![
        Figure::new(TITLE, format!("Three computations over training, on one curve. {caption}"), chart)
            .with_caption(caption),
    ]
}
