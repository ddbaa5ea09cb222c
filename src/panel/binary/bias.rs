//! The bias and variance of CD-k at one moment of a run, against k.

use super::size;
use crate::math::Order;
use crate::panel::framework::{Instrument, Snapshot};

use crate::catalogue::models::binary::Binary;
use crate::experiment::Problem;
use crate::math::summary::{spread, widen};
use crate::measure::bias::{Trials, exact_bias, largest};
use crate::measure::bounds::Bounds;
use crate::measure::likelihood::{patterns, total_variation};
use crate::model::boltzmann::Boltzmann;
use crate::model::rbm::Rbm;
use crate::panel::common::errors::{FLOOR, TRIALS, against_k, squared_errors};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::setting::{Setting, real, setting};
use crate::text::rounded;

const TITLE: &str = "Bias of CD-k";
const SCALES: [f64; 9] = [0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 2.0];

const SCALE: Setting = setting(
    "scale",
    "Scale the weights",
    real(0.0, 100.0).slider(0.01, 3.0),
    "Multiplies every weight and bias, for this panel only.",
)
.default("1");

/// A model for which bounds on CD's bias are published.
pub trait Bounded {
    /// Each bound's name, and its value for each number of steps.
    fn bias_bounds(
        &self,
        _theta: &[f64],
        _total_variation: f64,
        _steps: &[u32],
    ) -> Vec<(&'static str, Vec<f64>)> {
        Vec::new()
    }
}

impl Bounded for Boltzmann {}

impl Bounded for Rbm {
    fn bias_bounds(
        &self,
        theta: &[f64],
        total_variation: f64,
        steps: &[u32],
    ) -> Vec<(&'static str, Vec<f64>)> {
        let bounds = Bounds::new(self, theta);
        vec![
            ("Bengio–Delalleau", steps.iter().map(|&k| bounds.bengio_delalleau(k)).collect()),
            ("Fischer–Igel", steps.iter().map(|&k| bounds.fischer_igel(total_variation, k)).collect()),
        ]
    }
}

pub fn instrument<M: Binary + Bounded>(problem: &Problem<M>) -> Instrument {
    let help =
        "How far CD-k's update would be from the true gradient, for the model as it is at this update.";
    let steps = problem.spec.measure.k.iter().copied().max().unwrap_or(1);
    Instrument::of_run(["bias", "Bias and variance", help], answer::<M>)
        .with_options([SCALE])
        .on_request(size::is_slow(&*problem.model, steps.into()))
        .wide()
}

async fn answer<M: Binary + Bounded>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let (problem, meter) = (snapshot.problem(), &snapshot.meter);
    let (model, data) = (&*problem.model, &*problem.training);
    if let Some(message) = size::unless_followable(TITLE, model) {
        return message;
    }
    let mut steps = problem.spec.measure.k.clone();
    steps.order_by(Ord::cmp);
    let (learner, scale) = (snapshot.learner().await, snapshot.options.number("scale"));
    let scaled =
        |scale: f64| learner.state().theta.iter().map(|value| value * scale as f32).collect::<Vec<f32>>();
    let theta = widen(&scaled(scale));
    let biases = exact_bias(model, &theta, data, &steps, meter).await;
    let bounds =
        model.bias_bounds(&theta, total_variation(&patterns(model, &theta, data, meter).await), &steps);
    let mut figures = vec![with_bounds(&steps, &biases, bounds, snapshot.solid_ink())];

    let rows: Vec<u32> = spread(data.rows(), learner.stage().batch).map(|row| row as u32).collect();
    let trials = Trials {
        model,
        sampler: &*snapshot.sampler(),
        data,
        rows: &rows,
        count: TRIALS,
        draws: snapshot.history.draws(),
    };
    if let Ok(variances) = trials.variance(&scaled(scale), &steps, meter).await {
        figures.push(squared_errors(&steps, &biases, &variances, rows.len()));
    }
    if !size::is_slow(model, 100.0 * SCALES.len() as f64) {
        let mut by_scale = Vec::new();
        for scale in SCALES {
            by_scale.push(exact_bias(model, &widen(&scaled(scale)), data, &[1, 10], meter).await);
        }
        figures.push(against_scale(&by_scale, scale));
    }
    figures
}

fn with_bounds(steps: &[u32], biases: &[Vec<f64>], bounds: Vec<(&str, Vec<f64>)>, ink: Ink) -> Figure {
    let sizes: Vec<f64> = biases.iter().map(|bias| largest(bias).max(FLOOR)).collect();
    let at = |index: usize| format!("{} at k = {}", rounded(sizes[index]), steps[index]);
    let caption = format!("Exact: {}, {}.", at(0), at(steps.len() - 1));
    let named = |(index, (name, values)): (usize, (&str, Vec<f64>))| {
        against_k(steps, Ink::Series(index + 1), values.into_iter().map(|value| value.max(FLOOR)))
            .sized(1.5)
            .named(name)
    };
    let mut layers: Vec<Layer> = bounds.into_iter().enumerate().map(named).collect();
    layers.push(Layer::dots(ink, steps.iter().map(|&k| f64::from(k)).zip(sizes.clone())));
    layers.push(against_k(steps, ink, sizes).named("bias"));
    let chart = Chart::new(Axis::log("Steps, k"), Axis::log("Largest bias of any parameter"), layers);
    Figure::new(
        TITLE,
        format!("The largest bias of CD-k against k, under any published bounds. {caption}"),
        chart,
    )
    .with_caption(caption)
}

fn against_scale(by_scale: &[Vec<Vec<f64>>], scale: f64) -> Figure {
    let curve = |index: usize| {
        SCALES.into_iter().zip(by_scale.iter().map(move |biases| largest(&biases[index]).max(FLOOR)))
    };
    let layers = vec![
        Layer::new(Ink::Reference, Mark::Upright(scale)),
        Layer::line(Ink::Series(0), curve(0)).named("k = 1"),
        Layer::line(Ink::Series(1), curve(1)).named("k = 10"),
    ];
    let values: Vec<_> = curve(0).map(|(scale, bias)| format!("{} at {scale}", rounded(bias))).collect();
    let description =
        format!("The largest bias of CD-1 as the parameters are scaled: {}.", values.join(", "));
    Figure::new(
        "Bias as the weights grow",
        description,
        Chart::new(Axis::log("Scale"), Axis::log("Largest bias"), layers),
    )
}
