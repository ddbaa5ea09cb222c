//! Free energies, exact and variational: as a table, sweep by sweep, and over training.

use super::size;
use crate::panel::framework::{Instrument, Snapshot};

use crate::catalogue::models::binary::{Binary, can_enumerate};
use crate::catalogue::rules::{EnumeratingRule, RuleSpec};
use crate::experiment::Problem;
use crate::text::{nats, rounded};

use crate::infer::mean_field::Family;
use crate::math::summary::{extent, widen};
use crate::measure::free_energy::{self, FreeEnergy, Relaxation, relaxation};

use crate::plot::{Axis, Body, Chart, Figure, Ink, Layer, Mark};

const SWEEPS: usize = 15;
const TABLE: &str = "Free energies";
const CONTRASTS: &str = "Contrastive free energies";

fn cost<M: Binary>(problem: &Problem<M>) -> f64 {
    let model = &*problem.model;
    let exact = if can_enumerate(problem) { model.exact_cost() } else { 0.0 };
    exact + model.sweep_cost() * (20.0 * problem.training.rows() as f64 + 3000.0)
}

pub fn instrument<M: Binary>(problem: &Problem<M>) -> Instrument {
    let help = "F = ⟨E⟩ − H. F∞ is the model's, −log Z; F₀ is clamped on the data. A tilde marks a variational form, which can only be too high.";
    Instrument::of_run(["free-energy", TABLE, help], at_one_update::<M>)
        .wide()
        .on_request(8.0 * cost(problem) > size::AUTOMATIC_BUDGET)
}

pub fn contrasts<M: Binary>(problem: &Problem<M>) -> Instrument {
    let help = "The exact F₀ − F∞ is a KL divergence, so it is never negative. Its approximations need not inherit that.";
    Instrument::of_run(["contrasts", CONTRASTS, help], over_training::<M>)
        .wide()
        .on_request(26.0 * cost(problem) > size::AUTOMATIC_BUDGET)
}

/// F₀ and F∞, if the model is small enough.
async fn exact<M: Binary>(snapshot: &Snapshot<M>, theta: &[f32]) -> Option<[FreeEnergy; 2]> {
    let problem = snapshot.problem();
    if !can_enumerate(problem) {
        return None;
    }
    free_energy::exact(&*problem.model, theta, &problem.training, &snapshot.meter).await.ok()
}

async fn at_one_update<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let (problem, learner) = (snapshot.problem(), snapshot.learner().await);
    let (theta, k) = (&learner.state().theta, (learner.k() as usize).min(SWEEPS));
    let mut families = Vec::new();
    for &family in M::FAMILIES {
        families.push((
            family,
            relaxation(&*problem.model, &widen(theta), family, &problem.training, SWEEPS, &snapshot.meter)
                .await,
        ));
    }
    let exact = exact(&snapshot, theta).await;
    vec![descent(&families, exact.map(|[_, free]| free.value())), table(&families, exact, k)]
}

fn descent(families: &[(Family, Relaxation)], exact: Option<f64>) -> Figure {
    let mut layers =
        Vec::from_iter(exact.map(|exact| Layer::new(Ink::Data, Mark::Level(exact)).named("F∞, exact")));
    let mut description = exact.map(|exact| format!("F∞ is {}.", nats(exact))).unwrap_or_default();
    for (index, (family, Relaxation { by_sweep, .. })) in families.iter().enumerate() {
        let points = || (0..).map(f64::from).zip(by_sweep.iter().map(|free| free.value()));
        layers.extend([
            Layer::dots(Ink::Series(index), points()).sized(2.0),
            Layer::line(Ink::Series(index), points()).named(family.name()),
        ]);
        description += &format!(
            " The {} family falls from {} to {}.",
            family.name(),
            nats(by_sweep[0].value()),
            nats(by_sweep[SWEEPS].value())
        );
    }
    let chart = Chart::new(Axis::linear("Sweeps after unclamping"), Axis::linear("F̃, nats"), layers);
    Figure::new("The variational bound", description, chart)
        .with_caption("The mean over examples of each one's own F̃, without the data's entropy.")
}

fn table(families: &[(Family, Relaxation)], exact: Option<[FreeEnergy; 2]>, k: usize) -> Figure {
    let row = |name: String, own: FreeEnergy, exact: Option<FreeEnergy>| {
        vec![
            name,
            nats(own.energy),
            nats(own.entropy),
            nats(own.value()),
            exact.map(|exact| nats(own.value() - exact.value())).unwrap_or_default(),
        ]
    };
    let with_contrast = |[clamped, free]: [FreeEnergy; 2]| [free, clamped, clamped.minus(free)];
    let (exact, mut rows) = (exact.map(with_contrast), Vec::new());
    for (index, name) in ["F∞", "F₀", "F₀ − F∞"].into_iter().enumerate() {
        let exact = exact.map(|exact| exact[index]);
        rows.extend(exact.map(|exact| row(name.into(), exact, None)));
        for (family, relaxed) in families {
            rows.push(row(
                format!("{}, {}", name.replace('F', "F̃"), family.name()),
                with_contrast([relaxed.clamped, relaxed.free])[index],
                exact,
            ));
        }
    }
    for (family, Relaxation { by_sweep, .. }) in families {
        rows.push(row(
            format!("F̃₀ − F̃ₖ at k = {k}, {}", family.name()),
            by_sweep[0].minus(by_sweep[k]),
            None,
        ));
    }
    let header = ["", "Energy", "Entropy", "F", "Over exact"].map(String::from).to_vec();
    Figure::new(TABLE, "Each free energy's two parts, and its gap to the exact value.", Body::Table { header, rows })
        .with_caption("F₀ and F̃₀ include the data's entropy, except in F̃₀ − F̃ₖ, a mean over examples. F̃∞ is the lowest found from up to 32 starts.")
}

async fn over_training<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let problem = snapshot.problem();
    let family = match &snapshot.stage().rule {
        RuleSpec::Enumerating(EnumeratingRule::Variational(rule)) => rule.family,
        _ => Family::Factored,
    };
    let (mut exacts, mut approximate, mut least) = (Vec::new(), Vec::new(), Vec::new());
    let milestones = snapshot.milestones(cost(problem), size::REQUESTED_BUDGET);
    for (index, &update) in milestones.iter().enumerate() {
        snapshot.meter.cover(index, milestones.len());
        let learner = snapshot.history.learner_at(update, &snapshot.meter).await;
        let (theta, k, x) = (&learner.state().theta, learner.k() as usize, f64::from(update));
        let relaxed =
            relaxation(&*problem.model, &widen(theta), family, &problem.training, k, &snapshot.meter).await;
        exacts.extend(exact(&snapshot, theta).await.map(|[clamped, free]| (x, clamped.minus(free).value())));
        approximate.push((x, relaxed.clamped.minus(relaxed.free).value()));
        least.push((x, relaxed.least_fall[k]));
    }
    let lowest = |points: &[(f64, f64)]| rounded(extent(points.iter().map(|point| point.1)).0);
    let description = format!(
        "F̃₀ − F̃∞ gets down to {}. No example's F̃₀ − F̃ₖ gets below {}.",
        lowest(&approximate),
        lowest(&least)
    );
    let mut chart = snapshot.over_training(Axis::linear("Nats"), Vec::new());
    chart.layers = vec![
        Layer::new(Ink::Reference, Mark::Level(0.0)),
        Layer::line(Ink::Series(0), approximate).named("F̃₀ − F̃∞"),
        Layer::line(Ink::Series(1), least).named("least F̃₀ − F̃ₖ"),
        Layer::line(Ink::Data, exacts).named("F₀ − F∞, exact"),
    ];
    let caption = format!(
        "The {} family. F̃₀ − F̃∞ includes the data's entropy; F̃₀ − F̃ₖ is one example's, without it.",
        family.name()
    );
    vec![Figure::new(CONTRASTS, description, chart).with_caption(caption)]
}
