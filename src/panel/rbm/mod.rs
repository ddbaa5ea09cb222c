//! Panels for the binary RBM.

mod diagram;
mod field;
mod histogram;
mod machine;
mod meetings;
mod slow_motion;
mod tempering_bound;
mod two_terms;

use super::binary;
use super::common::weights;
use super::framework::{Instrument, Snapshot};
use super::traces::curves;
use crate::experiment::Problem;
use crate::model::rbm::Rbm;

pub fn add(problem: &Problem<Rbm>, all: &mut Vec<Instrument>) {
    all.extend(binary::instruments(problem));
    all.extend([weights(), curves::reconstruction(), curves::pseudo_likelihood()]);
    all.extend([tempering_bound::instrument(), slow_motion::instrument()]);
    all.extend([machine::instrument(), two_terms::instrument()]);
    all.extend(histogram::instrument(problem));
    all.extend(field::instrument(problem));
    all.extend(meetings::instrument(problem));
}

fn weights() -> Instrument {
    let help = "One image for each hidden unit: the pixels that excite it and those that inhibit it.";
    let answer = |snapshot: Snapshot<Rbm>| async move {
        let (problem, theta) = (snapshot.problem(), snapshot.theta().await);
        vec![weights::filters(problem.model.parts(&theta).weights, problem.model.hidden, problem.data.image)]
    };
    Instrument::of_run(["weights", "Weights", help], answer).shown(true)
}
