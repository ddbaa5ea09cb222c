//! Panels for the extended RBM: its scores, and what a reader can do with it.

mod answers;
mod features;
mod painting;
mod scores;
mod series;
mod shared;

use super::common::chains;
use super::common::shades::STRIP_COLUMNS;
use super::framework::Instrument;
use super::traces::curves;
use crate::catalogue::Likelihood;
use crate::experiment::Problem;
use crate::model::rbm::extended::Extended;

/// `all` holds the panels that every model has, the likelihood first. The scores go before them.
pub fn add(problem: &Problem<Extended>, all: &mut Vec<Instrument>) {
    let mut common = std::mem::take(all);
    let (model, data) = (&*problem.model, &*problem.data);
    let likelihood = common.remove(0).shown(problem.references().method == Likelihood::Exact);
    all.extend(scores::instruments(model));
    all.insert(
        if model.gaussian && model.past == 0 && likelihood.panel().shown { 0 } else { all.len() },
        likelihood,
    );
    all.extend(common);
    if model.past > 0 {
        all.extend((!data.bones.is_empty()).then(series::stick_figures));
        all.push(series::continuation(model));
    } else {
        if !model.gaussian {
            all.extend((model.classes > 0).then(|| painting::classify(data).shown(data.is_pictures())));
            all.extend([
                painting::fill_in().shown(data.is_pictures()),
                answers::instrument(model).shown(!data.is_pictures()),
            ]);
        } else {
            let has_ratings = !data.is_pictures() && answers::ratings(data).is_some();
            all.extend(has_ratings.then(|| answers::instrument(model).shown(true)));
            all.extend((model.visible <= STRIP_COLUMNS).then(|| painting::restore().shown(!has_ratings)));
        }
        all.push(features::samples(model).shown(data.is_pictures()));
    }
    all.extend([features::weights(), curves::weight_size()]);
    all.extend((!model.gaussian).then(|| chains::film::<Extended>().shown(false)));
}
