//! How well a run's chains move: autocorrelation and tempering's swaps.

use crate::catalogue::Trainable;
use crate::data::RowSet;
use crate::panel::framework::{Instrument, Snapshot};

use crate::learn::Observer;
use crate::math::summary::extent;
use crate::measure::mixing::{self, Path, Recorder, Swaps};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::text::rounded;

const CHAINS: usize = 16;
const LENGTH: u32 = 500;

const LAGS: [usize; 12] = [1, 2, 3, 5, 8, 13, 20, 35, 60, 100, 160, 250];
pub const WHICH_CHAINS: &str = "Persistent runs show their own training chains, update by update. The others show Gibbs chains on the frozen model, sweep by sweep.";

pub fn autocorrelation<M: Trainable>() -> Instrument {
    let help = format!("How much a chain still resembles its earlier self. {WHICH_CHAINS}");
    Instrument::of_run(["autocorrelation", "Autocorrelation", &help], correlations::<M>).overlaid()
}

pub fn swaps<M: Trainable>() -> Instrument {
    let help =
        "Tempering works if neighbours swap often enough for a particle to travel to the hot end and back.";
    Instrument::of_run(["swaps", "Swaps", help], ladder::<M>)
}

/// The paths, and the name of their unit of time.
pub async fn paths<M: Trainable>(snapshot: &Snapshot<M>) -> (Vec<Path>, &'static str) {
    let mut recorder = Recorder::new(CHAINS);
    if snapshot.chains().is_persistent() {
        let (is_shared, batch) = (
            snapshot.chains().shares_a_ladder(),
            snapshot.stage().batch(snapshot.problem().training.count()),
        );
        let turns = if is_shared { snapshot.chains().count(batch) } else { 1 };
        snapshot.observe(LENGTH.div_ceil(turns as u32), &mut recorder).await;
        return (recorder.ends(), if is_shared { "turns" } else { "updates" });
    }
    let (learner, model, data) =
        (snapshot.learner().await, &*snapshot.problem().model, &*snapshot.problem().training);
    let rows: Vec<u32> =
        (0..CHAINS).map(|chain| snapshot.history.draws().at(chain).below(data.count()) as u32).collect();
    let (mut chains, draws) = (M::Particles::default(), snapshot.history.draws().at(CHAINS));
    model.clamp(learner.weights(), data, &rows, draws, &mut chains);
    let sampler = snapshot.sampler();
    for sweep in 0..LENGTH as usize {
        sampler.sweep(model, learner.weights(), 1.0, &mut chains, draws.at(sweep));
        recorder.started(model, &chains);
        snapshot.meter.spend(CHAINS as f64 * model.sweep_cost()).await;
    }
    (recorder.ends(), "sweeps")
}

async fn correlations<M: Trainable>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let (paths, unit) = paths(&snapshot).await;
    let values = mixing::autocorrelation(&paths, &LAGS, &snapshot.meter).await;
    let description = match values[6] {
        value if value.is_nan() => {
            format!("{} has too few states for a lag of {} {unit}.", snapshot.label(), LAGS[6])
        }
        value => format!("{} is at {} after {} {unit}.", snapshot.label(), rounded(value), LAGS[6]),
    };
    let line = Layer::line(snapshot.ink(), LAGS.into_iter().map(|lag| lag as f64).zip(values))
        .named(snapshot.label());
    let layers = vec![Layer::new(Ink::Reference, Mark::Level(0.0)), line];
    let chart = Chart::new(
        Axis::log("Lag, in updates or sweeps"),
        Axis::linear("Correlation").over(-0.15, 1.05),
        layers,
    );
    vec![
        Figure::new("Autocorrelation", description, chart)
            .with_caption(format!("Estimated from up to {CHAINS} chains of {LENGTH} states.")),
    ]
}

async fn ladder<M: Trainable>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let (betas, mut swaps) = (snapshot.chains().betas().to_vec(), Swaps::default());
    if betas.len() < 2 {
        return vec![Figure::message("Swaps", "This rule has only one temperature.", None)];
    }
    snapshot.observe(200, &mut swaps).await;
    let (rates, (lowest, highest)) = (swaps.rates(), extent(swaps.rates()));
    let caption = format!("{:.0}% to {:.0}% accepted", 100.0 * lowest, 100.0 * highest);
    let tops = rates.into_iter().enumerate().map(|(pair, rate)| (pair as f64 + 1.0, rate)).collect();
    let bars = vec![Layer::new(snapshot.ink(), Mark::Bars { tops, width: 0.7 })];
    let rates =
        Chart::new(Axis::linear("Pair, from the coldest"), Axis::linear("Accepted").over(0.0, 1.0), bars);
    let path: Vec<_> = swaps
        .path
        .iter()
        .take(200)
        .enumerate()
        .filter_map(|(time, &level)| Some((time as f64, *betas.get(level)?)))
        .collect();
    let description = format!(
        "One particle's inverse temperature. It gets down to {}.",
        rounded(extent(path.iter().map(|point| point.1)).0)
    );
    let path = Chart::new(
        Axis::linear("Rounds of swaps"),
        Axis::linear("β").over(0.0, 1.05),
        vec![Layer::line(snapshot.solid_ink(), path).sized(1.0)],
    );
    vec![
        Figure::new("Swap rates", format!("Swaps between neighbouring temperatures: {caption}."), rates)
            .with_caption(caption),
        Figure::new("One particle's path", description, path),
    ]
}
