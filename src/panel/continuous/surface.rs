//! A model of the plane: its energy surface with chains on it, and each expert of a product.

use super::shared::touchable;
use crate::data::RowSet;
use crate::math::Bins;
use crate::math::summary::{extent, spread};
use crate::measure::mixing::Recorder;
use crate::model::continuous::{Continuous, EnergyKind, Loaded, Points, Position, Product, position};
use crate::panel::common::data::{frame, points};
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Grid, Ink, Layer, Mark, Palette, Point, Tiles};

const SIDE: usize = 72;
const CHAINS: usize = 24;
/// Energies further than this above the lowest are drawn alike.
const DEPTH: f64 = 7.0;
/// The live chains go back to the data after this many steps.
const LOOP: usize = 120;
const TAIL: usize = 4;

pub fn instrument() -> Instrument {
    let help = "Low energy is high probability: the bar gives log p, down from its peak. Dots are the particles of the run's next update.";
    Instrument::of_run(["surface", "Energy", help], with_training_chains).shown(true)
}

pub fn close_up() -> Instrument {
    let help = "Chains leave the data and wander on the frozen energy. A product is high only where every expert is. Drag or draw the data.";
    Instrument::of_run(["close-up", "Chains on the energy", help], with_live_chains)
        .wide()
        .animated()
        .shown(true)
}

/// Row by row from the lowest.
fn sampled(bins: Bins, value: impl Fn(Position) -> f64) -> Vec<f64> {
    bins.centres().flat_map(|y| bins.centres().map(move |x| [x, y])).map(value).collect()
}

fn landscape(snapshot: &Snapshot<Continuous>, at: &Loaded, axis: Axis, over: Vec<Layer>) -> Chart {
    let range = frame(&snapshot.problem().training);
    let energies = sampled(Bins::new(range, SIDE), |x| snapshot.problem().model.energy_at(at, x));
    let lowest = extent(energies.iter().copied()).0;
    let grid = Grid {
        x: range,
        y: range,
        columns: SIDE,
        values: energies.iter().map(|energy| (lowest - energy).max(-DEPTH)).collect(),
    };
    let heat = Layer::new(Ink::Data, Mark::Heat { grid, palette: Palette::Ink })
        .faded(0.55)
        .named("log p, from its peak");
    let axis = axis.over(range.0, range.1);
    Chart::new(axis.clone(), axis, [vec![heat], over].concat()).with_equal_scales()
}

async fn with_training_chains(snapshot: Snapshot<Continuous>) -> Vec<Figure> {
    let mut recorder = Recorder::new(4 * CHAINS);
    snapshot.observe(1, &mut recorder).await;
    let particles = recorder.ends().into_iter().flatten().map(|state| position(&state).into());
    let chart = landscape(
        &snapshot,
        snapshot.learner().await.weights(),
        Axis::unseen(),
        vec![Layer::dots(snapshot.solid_ink(), particles).sized(1.6)],
    );
    vec![Figure::new(
        "Energy",
        format!("The energy of {} over the plane, with its particles.", snapshot.label()),
        chart,
    )]
}

async fn with_live_chains(snapshot: Snapshot<Continuous>) -> Vec<Figure> {
    let (problem, learner, operator) = (snapshot.problem(), snapshot.learner().await, snapshot.operator());
    let (model, data, at) = (&*problem.model, &*problem.training, learner.weights());
    let steps = snapshot.options.number("frame") as usize % LOOP;
    let mut layers = vec![Layer::dots(Ink::Data, points(data)).sized(1.6).faded(0.8).named("data")];
    let mut chains =
        Points::new(model.dimensions, spread(data.count(), CHAINS).map(|row| position(data.row(row))));
    let mut tails = vec![Vec::new(); chains.count()];
    for step in 0..=steps {
        if step + TAIL >= steps {
            tails.iter_mut().zip(chains.positions()).for_each(|(tail, x)| tail.push(Point::from(x)));
        }
        operator.sweep(model, at, 1.0, &mut chains, snapshot.history.draws().at(step));
    }
    let heads: Vec<Point> = tails.iter().filter_map(|tail| tail.last().copied()).collect();
    layers.extend(tails.into_iter().map(|tail| Layer::line(snapshot.solid_ink(), tail).sized(1.0)));
    layers.push(Layer::dots(snapshot.solid_ink(), heads).named("chains"));
    let caption = format!("{steps} steps from the data.");
    let surface = Figure::new(
        "The energy",
        "The energy over the plane, with the data and some chains.",
        landscape(&snapshot, at, Axis::linear(""), layers),
    );
    let mut figures = vec![touchable(surface.with_caption(caption), problem)];
    if let EnergyKind::Product(product) = &model.kind {
        figures.push(experts(product, at, Bins::new(frame(data), SIDE)));
    }
    figures
}

fn experts(product: &Product, at: &Loaded, bins: Bins) -> Figure {
    use crate::model::continuous::Energy;
    let image = |energy: &dyn Fn(Position) -> f64| {
        let energies = sampled(bins, energy);
        let lowest = extent(energies.iter().copied()).0;
        energies
            .chunks(SIDE)
            .rev()
            .flatten()
            .map(|energy| libm::exp(lowest - energy) as f32)
            .collect::<Vec<f32>>()
    };
    let mut images: Vec<_> =
        product.each(&at.theta).map(|expert| image(&|x| Product::expert_energy(expert, x))).collect();
    images.extend([image(&|x| product.envelope_energy(x)), image(&|x| product.energy(&at.theta, x))]);
    let caption = "Each Student-t expert, the Gaussian one, and their product (framed).";
    let tiles = Tiles::shaded((SIDE, SIDE), images).with_frames([(product.experts + 1, Ink::Positive)]);
    Figure::new("The experts", caption, tiles).with_caption(caption)
}
