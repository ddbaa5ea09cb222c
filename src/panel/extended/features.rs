//! What a model has learned: its weights, and what it draws by itself.

use super::shared::column_ticks;
use crate::measure::baselines::class_means;
use crate::model::Model;
use crate::model::rbm::extended::{Extended, States};
use crate::panel::common::data::of_data;
use crate::panel::common::shades::{STRIP_COLUMNS, Shades};
use crate::panel::common::weights;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Grid, Ink, Layer, Mark, Palette};
use crate::setting::{Setting, integer, setting};

const COUNT: usize = 30;
const MAX_AVERAGED: usize = 999;
const MAX_UNITS: usize = 64;

const SWEEPS: Setting =
    setting("sweeps", "Sweeps", integer(1, 10_000).slider(1.0, 1000.0), "How long each chain runs.")
        .default("200");

fn held_class(classes: usize) -> Setting {
    let kind = integer(0, classes as u32 - 1).or("each");
    setting("class", "Held class", kind, "Counted from 0. Its label unit stays on.").default("\"each\"")
}

pub fn samples(model: &Extended) -> Instrument {
    let help = match model.classes {
        0 => "Fresh chains start on the data's mean. Each picture is the last p(v | h).",
        _ => {
            "Each chain starts on a class's mean, and runs with that label held. Each picture is the last p(v | h)."
        }
    };
    let panel = Instrument::of_run(["samples", "Samples", help], chain_samples).with_options([SWEEPS]);
    if model.classes > 0 { panel.with_options([held_class(model.classes)]) } else { panel.with_data(of_data) }
}

pub fn weights() -> Instrument {
    let help = "For each hidden unit, the columns that excite it and those that inhibit it.";
    Instrument::of_run(["weights", "Weights", help], filters).shown(true)
}

async fn chain_samples(snapshot: Snapshot<Extended>) -> Vec<Figure> {
    let (problem, learner) = (snapshot.problem(), snapshot.learner().await);
    let (model, data, held) = (&*problem.model, &*problem.data, snapshot.options.number("class"));
    let class_of = |chain: usize| {
        if held.is_nan() { chain % model.classes } else { held as usize }
    };
    let mut chains = States { units: vec![0.0; COUNT * model.width()], hidden: Vec::new() };
    for (chain, units) in chains.units.chunks_exact_mut(model.width()).enumerate() {
        units[..model.visible].fill(f32::NAN);
        units[if model.classes > 0 { model.visible + class_of(chain) } else { model.visible }] = 1.0;
        units[model.drawn()] = 1.0;
    }
    let (given, sweeps, mut means) =
        (model.guess(&mut chains), snapshot.options.number("sweeps") as usize, Vec::new());
    if model.classes > 0 {
        // One label has too little effect on hundreds of pixels for a chain to reach its class from elsewhere.
        let starts = class_means(model, &problem.training, MAX_AVERAGED);
        for (chain, units) in chains.units.chunks_exact_mut(model.width()).enumerate() {
            units[..model.visible]
                .copy_from_slice(&starts[class_of(chain) * model.visible..][..model.visible]);
        }
    }
    for sweep in 0..sweeps {
        means =
            model.sweep_missing(learner.weights(), &given, &mut chains, snapshot.history.draws().at(sweep));
        snapshot.meter.spend(COUNT as f64 * model.sweep_cost()).await;
    }
    let mut tiles = Shades::of(data)
        .tiles(data.image, means.chunks(model.drawn()).map(|units| model.cells(units)).collect());
    let mut caption = format!("Not exact: {sweeps} sweeps");
    if let Some(labels) = data.labels.as_ref().filter(|_| model.classes > 0) {
        let (first, last) =
            (&labels.classes[class_of(0)], &labels.classes[class_of(model.classes.min(COUNT) - 1)]);
        caption += &if held.is_nan() {
            format!(", holding {first} to {last} in turn")
        } else {
            format!(", holding {first}")
        };
        tiles.columns = Some(model.classes).filter(|classes| (5..=10).contains(classes));
    }
    vec![
        Figure::new("Samples", format!("{COUNT} approximate samples. {caption}."), tiles)
            .with_caption(caption),
    ]
}

async fn filters(snapshot: Snapshot<Extended>) -> Vec<Figure> {
    let (problem, theta) = (snapshot.problem(), snapshot.theta().await);
    let (model, data) = (&*problem.model, &*problem.data);
    let all = &theta[model.context() * model.visible..][..model.visible * model.hidden];
    if data.is_pictures() {
        return vec![weights::filters(all, model.hidden, data.image)];
    }
    let (units, columns) = (model.hidden.min(MAX_UNITS), model.visible.min(STRIP_COLUMNS));
    let values = all
        .chunks(model.hidden)
        .take(columns)
        .flat_map(|row| &row[..units])
        .map(|&weight| weight.into())
        .collect();
    let grid = Grid { x: (0.5, units as f64 + 0.5), y: (-0.5, columns as f64 - 0.5), columns: units, values };
    let (x, y) =
        (Axis::linear("Hidden unit").over(grid.x.0, grid.x.1), Axis::linear("").over(grid.y.0, grid.y.1));
    let heat = Layer::new(Ink::Data, Mark::Heat { grid, palette: Palette::Diverging }).named("Weight");
    let description = format!(
        "The weights between the first {units} hidden units and the first {columns} columns, as a heat map."
    );
    vec![Figure::new(
        "Weights",
        description,
        Chart::new(x, y.with_ticks(column_ticks(data, columns)), vec![heat]),
    )]
}
