//! Panels for the general Boltzmann machine.

mod network;
mod states;
mod three_ways;

use super::binary;
use super::framework::Instrument;
use crate::experiment::Problem;
use crate::model::boltzmann::Boltzmann;

pub fn add(problem: &Problem<Boltzmann>, all: &mut Vec<Instrument>) {
    all.extend(binary::instruments(problem));
    all.extend([network::instrument(), three_ways::instrument(problem)]);
    all.extend(states::instrument(problem));
}
