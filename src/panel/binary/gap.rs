//! The spectral gap of the Gibbs operator, exactly.

use super::size;
use crate::panel::framework::{Instrument, Snapshot};

use crate::catalogue::models::binary::Binary;
use crate::experiment::Problem;
use crate::math::summary::widen;
use crate::text::rounded;

use crate::measure::spectrum::second_eigenvalue;

use crate::plot::{Axis, Figure};

const TITLE: &str = "Spectral gap of Gibbs sampling";

/// About the steps that Arnoldi's iteration needs.
const STEPS: f64 = 60.0;
/// A smaller gap is lost in rounding.
const FLOOR: f64 = 1e-13;

pub fn instrument<M: Binary>(problem: &Problem<M>) -> Instrument {
    let help = "One minus the modulus of the second eigenvalue. A chain needs about one over this many sweeps to forget its start.";
    Instrument::of_run(["gap", TITLE, help], answer::<M>)
        .overlaid()
        .on_request(size::is_slow(&*problem.model, 26.0 * STEPS))
}

async fn answer<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let model = &*snapshot.problem().model;
    if let Some(message) = size::unless_followable(TITLE, model) {
        return message;
    }
    let (mut points, mut settled) = (Vec::new(), true);
    let milestones = snapshot.milestones(STEPS * model.transition_cost(), size::REQUESTED_BUDGET);
    for (index, &update) in milestones.iter().enumerate() {
        snapshot.meter.cover(index, milestones.len());
        let theta = widen(&snapshot.history.learner_at(update, &snapshot.meter).await.state().theta);
        let second = second_eigenvalue(&model.chain(&theta), &snapshot.meter).await;
        points.push((f64::from(update), (1.0 - second.modulus).clamp(FLOOR, 1.0)));
        settled &= second.settled;
    }
    let description = format!("{} has a gap of {}.", snapshot.label(), rounded(points[points.len() - 1].1));
    let warning =
        if settled { "" } else { "Some eigenvalues had not settled, so those gaps may be smaller still." };
    vec![
        Figure::new(TITLE, description, snapshot.over_training(Axis::log("Gap"), points))
            .with_warning(warning),
    ]
}
