//! A large model's likelihood, estimated by AIS and reverse AIS.

use crate::catalogue::models::binary::{Binary, annealing, can_enumerate};
use crate::experiment::Problem;
use crate::math::summary::widen;
use crate::measure::ais::doubts;
use crate::measure::likelihood::log_likelihood;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::text::nats;

const TITLE: &str = "Estimated log-likelihood";

pub fn instrument<M: Binary>(problem: &Problem<M>) -> Instrument {
    let help = "AIS tends to overestimate the likelihood. Reverse AIS is a second opinion, and no lower bound. Doubt both when they differ. Bars are two standard errors. The effort is set under Measuring.";
    Instrument::of_run(["ais", "AIS and reverse AIS", help], answer::<M>)
        .on_request(true)
        .shown(!can_enumerate(problem))
}

async fn answer<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let (problem, meter, learner) = (snapshot.problem(), &snapshot.meter, snapshot.learner().await);
    let (model, rows) = (&*problem.model, problem.test.as_ref().unwrap_or(&problem.training));
    let (theta, draws) = (widen(&learner.state().theta), snapshot.history.draws());
    meter.cover(0, 2);
    let forward = annealing(&problem.measure, draws.at(0)).forward(model, learner.weights(), meter).await;
    meter.cover(1, 2);
    let reverse =
        annealing(&problem.measure, draws.at(1)).reverse(model, learner.weights(), rows, meter).await;
    let unnormalised = log_likelihood(model, &theta, rows, 0.0, meter).await;

    let estimates = [(0.0, "AIS", forward), (1.0, "Reverse", reverse)];
    let estimates = estimates
        .map(|(x, name, estimate)| (x, name, unnormalised - estimate.log_z, 2.0 * estimate.standard_error));
    let bars = estimates.iter().map(|&(x, _, value, margin)| (x, value - margin, value + margin)).collect();
    let mut layers = vec![
        Layer::new(snapshot.solid_ink(), Mark::ErrorBars(bars)).sized(1.5),
        Layer::dots(snapshot.solid_ink(), estimates.map(|(x, _, value, _)| (x, value))),
    ];
    let mut caption =
        estimates.map(|(_, name, value, margin)| format!("{name} {} ± {margin:.2}", nats(value))).to_vec();
    if can_enumerate(problem) {
        let exact = unnormalised - model.log_z(&theta, meter).await;
        layers.insert(0, Layer::new(Ink::Data, Mark::Level(exact)).named("exact"));
        caption.push(format!("exact {}", nats(exact)));
    }
    let x =
        Axis::linear("").over(-0.5, 1.5).with_ticks(estimates.map(|(x, name, ..)| (x, name.into())).to_vec());
    let y = Axis::linear(if problem.test.is_some() { "Held out, nats" } else { "Nats" });
    let caption = caption.join("; ");
    let figure =
        Figure::new(TITLE, format!("The log-likelihood per example: {caption}."), Chart::new(x, y, layers));
    vec![
        figure
            .with_caption(caption)
            .with_warning(doubts(&forward, &reverse, problem.spec.measure.ais_chains).join(" ")),
    ]
}
