//! Panels for the continuous models.

mod density;
mod dreams;
mod expected_update;
mod operator;
mod plate;
mod shared;
mod surface;

use super::framework::Instrument;
use crate::experiment::Problem;
use crate::model::continuous::Continuous;
use shared::ALPHA;

pub fn add(problem: &Problem<Continuous>, all: &mut Vec<Instrument>) {
    let model = &*problem.model;
    if model.dimensions > 1 {
        return all.extend([density::data_panel(), surface::instrument(), surface::close_up()]);
    }
    all.push(density::instrument());
    all.extend(model.gaussian().map(plate::instruments).unwrap_or_default());
    all.extend(
        model
            .gaussian()
            .filter(|gaussian| gaussian.fixed_sd.is_some())
            .map(|_| expected_update::instrument()),
    );
    let alpha = model.gaussian().map(|_| ALPHA);
    all.extend(
        [dreams::instrument(), dreams::bias_and_variance(), operator::instrument()]
            .map(|panel| panel.with_options(alpha)),
    );
}
