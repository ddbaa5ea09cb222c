//! The contrastive divergence over training, and the size of the term that CD drops from its gradient.

use super::size;
use crate::panel::framework::{Instrument, Snapshot};

use crate::catalogue::models::binary::Binary;
use crate::experiment::Problem;
use crate::math::summary::widen;
use crate::measure::objective::{Descent, objective};
use crate::plot::{Axis, Figure, Ink, Layer, Mark};
use crate::text::rounded;

const TITLE: &str = "The CD objective";
const DROPPED: &str = "The term that CD drops";

pub fn instrument<M: Binary>(problem: &Problem<M>) -> Instrument {
    let help = "KL(q‖p) − KL(qTᵏ‖p), exactly, with each run's own k. It is small when the model fits, and also when the chains barely move.";
    let is_slow = size::is_slow(&*problem.model, 26.0 * 2.0 * problem.model.parameter_count() as f64);
    Instrument::of_run(["objective", TITLE, help], answer::<M>).overlaid().on_request(is_slow)
}

async fn answer<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let (model, data, meter) = (&*snapshot.problem().model, &*snapshot.problem().training, &snapshot.meter);
    if let Some(message) = size::unless_followable(TITLE, model) {
        return message;
    }
    let max_steps =
        snapshot.history.plan().stages.iter().map(|stage| stage.steps.largest()).max().unwrap_or(1);
    let milestones =
        snapshot.milestones(model.transition_cost() * f64::from(max_steps + 1), size::REQUESTED_BUDGET);
    let can_differentiate = 26.0 * Descent::cost(model, 1) <= size::REQUESTED_BUDGET;
    let (mut values, mut shares) = (Vec::new(), Vec::new());
    for (index, &update) in milestones.iter().enumerate() {
        let learner = snapshot.history.learner_at(update, meter).await;
        let (theta, k) = (widen(&learner.state().theta), learner.k());
        values.push((f64::from(update), objective(model, &theta, data, k, meter).await));
        if can_differentiate {
            shares
                .push((f64::from(update), Descent::at(model, &theta, data, k, meter).await.dropped_share()));
        }
        meter.report((index + 1) as f64 / milestones.len() as f64);
    }
    let ends_at = |points: &[(f64, f64)]| match points[points.len() - 1].1 {
        last if last.is_finite() => format!("{} is at {}.", snapshot.label(), rounded(last)),
        _ => format!("{} has no value at its last update.", snapshot.label()),
    };
    let first =
        Figure::new(TITLE, ends_at(&values), snapshot.over_training(Axis::log("Nats per example"), values));
    if !can_differentiate {
        return vec![first, size::too_large(DROPPED, model.units())];
    }
    let description = ends_at(&shares);
    let mut chart = snapshot.over_training(Axis::log("Its length over the update's"), shares);
    chart.layers.insert(0, Layer::new(Ink::Reference, Mark::Level(1.0)).named("as large"));
    vec![first, Figure::new(DROPPED, description, chart)]
}
