//! A Gibbs chain's visits to each state, filling in towards the exact probabilities.

use crate::experiment::Problem;
use crate::math::summary::widen;
use crate::math::{BitMatrix, log_sum_exp};
use crate::model::Model;
use crate::model::rbm::{Layers, Rbm, Weights};
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::sampler::{Gibbs, Sampler};
use crate::setting::{Setting, real, setting};
use crate::text::counted;

const TITLE: &str = "Where a chain has been";
const MAX_VISIBLE: usize = 3;
/// The chain starts again after this many frames. By the last it has taken 2,000 steps.
const LOOP: usize = 200;

const SCALE: Setting = setting(
    "scale",
    "Scale the weights",
    real(0.0, 10.0).slider(0.0, 6.0),
    "Multiplies every weight and bias, for this panel only.",
)
.default("1");

pub fn instrument(problem: &Problem<Rbm>) -> Option<Instrument> {
    let help = "One Gibbs chain starts with every pixel off. Bars are the share of its steps that it has spent in each state, and rings the exact probabilities.";
    let panel =
        || Instrument::of_run(["histogram", TITLE, help], answer).with_options([SCALE]).wide().animated();
    (problem.model.visible <= MAX_VISIBLE).then(panel)
}

async fn answer(snapshot: Snapshot<Rbm>) -> Vec<Figure> {
    let (rbm, scale) = (&*snapshot.problem().model, snapshot.options.number("scale") as f32);
    let theta: Vec<f32> = snapshot.theta().await.iter().map(|value| value * scale).collect();
    let states = BitMatrix::from_fn(1 << rbm.visible, rbm.visible, |state, unit| state >> unit & 1 == 1);
    let logs: Vec<f64> =
        (0..states.rows()).map(|state| rbm.log_unnormalised(&widen(&theta), &states, state)).collect();
    let log_z = log_sum_exp(&logs);
    let exact: Vec<f64> = logs.iter().map(|log| libm::exp(log - log_z)).collect();

    // Slowly at first, so that single steps can be seen.
    let frame = snapshot.options.number("frame") as usize % LOOP + 1;
    let steps = (frame * frame).div_ceil(20);
    let (mut at, mut chain, mut path) = (Weights::default(), Layers::default(), Vec::new());
    if rbm.load(&theta, &mut at).is_ok() {
        chain.change_visible(|visible| visible.gather(&states, &[0]));
        for step in 0..steps {
            Gibbs.sweep(rbm, &at, 1.0, &mut chain, snapshot.history.draws().at(step));
            path.push(chain.visible().row(0)[0] as usize);
        }
    }
    let shares: Vec<f64> = (0..states.rows())
        .map(|state| path.iter().filter(|&&at| at == state).count() as f64 / steps as f64)
        .collect();
    let distance = shares.iter().zip(&exact).map(|(share, exact)| (share - exact).abs()).sum::<f64>() / 2.0;
    let caption = format!(
        "After {}, {:.0}% of the visits are in the wrong place.",
        counted(steps, "step"),
        100.0 * distance
    );

    let name =
        |state: usize| (0..rbm.visible).map(|unit| if states.get(state, unit) { '1' } else { '0' }).collect();
    let axis = Axis::linear("State")
        .over(-0.6, states.rows() as f64 - 0.4)
        .with_ticks((0..states.rows()).map(|state| (state as f64, name(state))).collect());
    let numbered = |values: Vec<f64>| (0..).map(f64::from).zip(values).collect();
    let layers = vec![
        Layer::new(Ink::Series(0), Mark::Bars { tops: numbered(shares), width: 0.7 }).named("visits"),
        Layer::new(Ink::Data, Mark::Rings(numbered(exact))).sized(5.0).named("exact"),
    ];
    let trail = Layer::line(
        Ink::Series(0),
        path.iter().enumerate().map(|(step, &state)| (step as f64 + 1.0, state as f64)),
    )
    .sized(1.0);
    let over_time =
        Chart::new(Axis::linear("Steps").over(0.0, steps.max(20) as f64), axis.clone(), vec![trail]);
    vec![
        Figure::new(TITLE, &caption, Chart::new(axis, Axis::linear("Share").over(0.0, 1.0), layers))
            .with_caption(&caption),
        Figure::new(
            "Its path",
            format!("The chain's state at each of its {}.", counted(steps, "step")),
            over_time,
        ),
    ]
}
