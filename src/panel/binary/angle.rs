//! The angle between each rule's update and the true gradient, over training.

use super::size;
use crate::panel::framework::{Instrument, Snapshot};

use crate::catalogue::models::binary::{Binary, can_enumerate};
use crate::data::RowSet;
use crate::experiment::Problem;
use crate::measure::bias::update_angle;
use crate::plot::{Axis, Figure, Ink, Layer, Mark};
use crate::text::rounded;

const TITLE: &str = "Angle to the true gradient";
const MAX_UPDATES_AVERAGED: f64 = 50.0;

pub fn instrument<M: Binary>(problem: &Problem<M>) -> Instrument {
    let help = "The angle between the rule's estimate and the exact gradient, each averaged over some updates. Past 90° the run goes downhill.";
    let is_slow = can_enumerate(problem) && 26.0 * cost(problem) > size::AUTOMATIC_BUDGET;
    Instrument::of_run(["angle", TITLE, help], answer::<M>).overlaid().on_request(is_slow)
}

fn cost<M: Binary>(problem: &Problem<M>) -> f64 {
    problem.model.exact_cost() + problem.training.count() as f64 * problem.model.sweep_cost()
}

async fn answer<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let problem = snapshot.problem();
    if !can_enumerate(problem) {
        return vec![size::too_large(TITLE, problem.model.units())];
    }
    let window = (size::AUTOMATIC_BUDGET / 26.0 / cost(problem)).clamp(1.0, MAX_UPDATES_AVERAGED) as u32;
    let milestones = snapshot.milestones(cost(problem) * f64::from(window), size::REQUESTED_BUDGET);
    let mut points = Vec::new();
    for (index, &update) in milestones.iter().enumerate() {
        let first = update.min(snapshot.history.end.saturating_sub(window));
        let mut learner = snapshot.history.learner_at(first, &snapshot.meter).await;
        points.push((
            f64::from(update),
            update_angle(&mut learner, &*problem.model, &problem.training, window, &snapshot.meter).await,
        ));
        snapshot.meter.report((index + 1) as f64 / milestones.len() as f64);
    }
    let description = match points[points.len() - 1].1 {
        angle if angle.is_nan() => {
            format!("{} ends with no angle, since its update or the gradient is zero.", snapshot.label())
        }
        angle => format!("{}'s last angle, in degrees, is {}.", snapshot.label(), rounded(angle)),
    };
    let ticks = [0.0, 45.0, 90.0, 135.0, 180.0].map(|angle| (angle, format!("{angle}°"))).to_vec();
    let mut chart = snapshot.over_training(Axis::linear("Angle").over(-4.0, 180.0).with_ticks(ticks), points);
    chart.layers.insert(0, Layer::new(Ink::Reference, Mark::Level(90.0)).named("no help"));
    let caption = if window > 1 {
        format!("Each point averages {window} updates.")
    } else {
        "Each point is one update.".into()
    };
    vec![Figure::new(TITLE, description, chart).with_caption(caption)]
}
