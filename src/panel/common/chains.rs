//! The chains that train a run: as a film strip, and as trails on a map of the data.

use crate::catalogue::Trainable;
use crate::catalogue::rules::Chains;
use crate::math::summary::extent;
use crate::measure::mixing::Recorder;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark, Tiles};
use crate::setting::{Setting, integer, setting};
use crate::text::grouped;

const FILM_CHAINS: usize = 4;
const FILM_FRAMES: usize = 6;
const TRAIL_CHAINS: usize = 4;

const STRIDE: Setting = setting(
    "stride",
    "Updates between frames",
    integer(1, 1000).slider(1.0, 100.0),
    "Persistent chains may need many updates to move.",
)
.default("10");
const SPAN: Setting =
    setting("span", "Updates", integer(1, 1000).slider(1.0, 1000.0), "How long the chains are followed.")
        .default("40");

pub fn film<M: Trainable>() -> Instrument {
    let help = "The particles used in training, one chain to a row. CD's restart on a framed row of data; persistent ones go on.";
    Instrument::of_run(["chains", "Chains", help], film_strip::<M>).with_options([STRIDE]).shown(true)
}

pub fn trails<M: Trainable>() -> Instrument {
    let help = "A few training chains on the data's first two principal components. Grey dots are data; rings mark where a chain starts.";
    Instrument::of_run(["trails", "Trails", help], trails_on_map::<M>).with_options([SPAN]).shown(true)
}

/// `None` if the rule has no chains.
async fn record<M: Trainable>(
    snapshot: &Snapshot<M>,
    updates: u32,
    chains: usize,
) -> Option<(Recorder, String)> {
    let mut recorder = Recorder::new(chains);
    if snapshot.chains() == Chains::None {
        return None;
    }
    let first = snapshot.observe(updates, &mut recorder).await;
    let span = format!("Updates {}–{}", grouped(first + 1), grouped(first + updates));
    (!recorder.segments.is_empty()).then_some((recorder, span))
}

fn no_chains(title: &str) -> Vec<Figure> {
    vec![Figure::message(title, "This rule samples no chains.", None)]
}

async fn film_strip<M: Trainable>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let persistent = snapshot.chains().is_persistent();
    let stride = snapshot.options.number("stride") as usize;
    let shots = if persistent { FILM_FRAMES } else { FILM_FRAMES / 2 };
    let Some((recorder, span)) = record(&snapshot, ((shots - 1) * stride + 1) as u32, FILM_CHAINS).await
    else {
        return no_chains("Chains");
    };
    // A shared ladder sets off several times in an update.
    let last = recorder.segments.len() - 1;
    let segments: Vec<_> = (0..shots).map(|shot| &recorder.segments[shot * last / (shots - 1)]).collect();
    let chains = segments.iter().map(|segment| segment.len()).min().unwrap_or(0);
    let paths = (0..chains).flat_map(|chain| segments.iter().map(move |segment| &segment[chain]));
    let images =
        paths.flat_map(|path| path.first().filter(|_| !persistent).into_iter().chain(path.last()).cloned());
    let restarts =
        (0..chains * FILM_FRAMES).step_by(2).filter(|_| !persistent).map(|tile| (tile, snapshot.solid_ink()));
    let tiles =
        Tiles::shaded(snapshot.problem().data.image, images).in_columns(FILM_FRAMES).with_frames(restarts);
    let story = if persistent {
        "Each goes on from where it was."
    } else {
        "Each restarts on the data and is shown again after its k steps."
    };
    vec![
        Figure::new("Chains", format!("{chains} training chains, one to a row. {story} {span}."), tiles)
            .with_caption(span),
    ]
}

async fn trails_on_map<M: Trainable>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let (persistent, map) = (snapshot.chains().is_persistent(), snapshot.problem().data.map());
    let Some((recorder, span)) =
        record(&snapshot, snapshot.options.number("span") as u32, TRAIL_CHAINS).await
    else {
        return no_chains("Trails");
    };
    let (mut moves, mut starts, mut ends) = (Vec::new(), Vec::new(), Vec::new());
    for (index, segment) in recorder.segments.iter().enumerate() {
        let earlier_ends = std::mem::take(&mut ends);
        for (chain, path) in segment.iter().enumerate() {
            // Tempering's swaps move a chain between its segments.
            let carried = earlier_ends.get(chain).copied().filter(|_| persistent);
            let places: Vec<_> =
                carried.into_iter().chain(path.iter().map(|state| map.place(state))).collect();
            starts.extend(places.first().filter(|_| index == 0 || !persistent));
            moves.extend(places.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| (pair[0], pair[1])));
            ends.extend(places.last());
        }
        snapshot.meter.spend(50.0 * snapshot.problem().model.units() as f64 * segment.len() as f64).await;
    }
    let description = format!(
        "{} training chains on a map of the data. They made {} moves. {span}.",
        ends.len(),
        moves.len()
    );
    let layers = vec![
        Layer::dots(Ink::Faint, map.landmarks.clone()).sized(2.0),
        Layer::new(snapshot.solid_ink(), Mark::Segments(moves)).faded(0.5),
        Layer::new(Ink::Data, Mark::Rings(starts)).sized(3.5).faded(0.7),
        Layer::dots(snapshot.solid_ink(), ends),
    ];
    let axis = |coordinate: fn(&(f64, f64)) -> f64| {
        let (low, high) = extent(map.landmarks.iter().map(coordinate));
        let margin = 0.15 * (high - low).max(1.0);
        Axis::unseen().over(low - margin, high + margin)
    };
    let chart = Chart::new(axis(|place| place.0), axis(|place| place.1), layers);
    vec![Figure::new("Trails", description, chart).with_caption(span)]
}
