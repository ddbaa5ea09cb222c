//! Every state of a machine of three spins: its energy and its probability, with couplings to drag.

use crate::experiment::Problem;
use crate::math::log_sum_exp;
use crate::math::summary::widen;
use crate::model::Model;
use crate::model::boltzmann::Boltzmann;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::setting::{Setting, real, setting};
use crate::text::{nats, rounded};

const UNITS: usize = 3;

const fn slider(key: &'static str, label: &'static str) -> Setting {
    setting(
        key,
        label,
        real(-10.0, 10.0).slider(-2.0, 2.0),
        "Added to the model's own value, for this panel only.",
    )
    .default("0")
}

/// Each slider, and its place in J. A bias lies on the diagonal.
const SLIDERS: [(Setting, (usize, usize)); 4] = [
    (slider("j12", "Weight, units 1 and 2"), (0, 1)),
    (slider("j23", "Weight, units 2 and 3"), (1, 2)),
    (slider("j13", "Weight, units 1 and 3"), (0, 2)),
    (slider("a1", "Bias of unit 1"), (0, 0)),
];

pub fn instrument(problem: &Problem<Boltzmann>) -> Option<Instrument> {
    let help = "Three units, each filled (+1) or empty (−1), have eight states. The lower a state's energy, the more probable it is.";
    let panel = || {
        Instrument::of_run(["states", "Every state", help], answer)
            .with_options(SLIDERS.map(|(option, _)| option))
            .wide()
    };
    (problem.model.units() == UNITS).then(panel)
}

async fn answer(snapshot: Snapshot<Boltzmann>) -> Vec<Figure> {
    let matrix = snapshot.problem().model.matrix(&widen(&snapshot.theta().await));
    let added = |pair| {
        SLIDERS
            .iter()
            .filter(|(_, own)| *own == pair)
            .map(|(option, _)| snapshot.options.number(option.key))
            .sum::<f64>()
    };
    let minus_energy = |state: usize| {
        let spin = |unit: usize| if state >> unit & 1 == 1 { 1.0 } else { -1.0 };
        let pairs = (0..UNITS).flat_map(|i| (i..UNITS).map(move |j| (i, j)));
        pairs
            .map(|(i, j)| (matrix[i][j] + added((i, j))) * spin(i) * if i == j { 1.0 } else { spin(j) })
            .sum::<f64>()
    };
    let logs: Vec<f64> = (0..1 << UNITS).map(minus_energy).collect();
    let log_z = log_sum_exp(&logs);

    let name = |state: usize| {
        (0..UNITS).map(|unit| if state >> unit & 1 == 1 { '●' } else { '○' }).collect::<String>()
    };
    let figure = |title: &str, y: Axis, ink: Ink, value: &dyn Fn(f64) -> f64| {
        let x = Axis::linear("State")
            .over(-0.6, 7.6)
            .with_ticks((0..logs.len()).map(|state| (state as f64, name(state))).collect());
        let tops = (0..).map(f64::from).zip(logs.iter().map(|&log| value(log))).collect();
        let values: Vec<_> = logs
            .iter()
            .enumerate()
            .map(|(state, &log)| format!("{} {}", name(state), nats(value(log) + 0.0)))
            .collect();
        let layers =
            vec![Layer::new(Ink::Faint, Mark::Level(0.0)), Layer::new(ink, Mark::Bars { tops, width: 0.7 })];
        Figure::new(title, format!("{title} of each state: {}.", values.join(", ")), Chart::new(x, y, layers))
    };
    let reach = crate::measure::bias::largest(&logs).max(3.0) * 1.05;
    let z = if log_z < 700.0 {
        format!("Z = {}", rounded(libm::exp(log_z)))
    } else {
        format!("log Z = {}", rounded(log_z))
    };
    vec![
        figure("Energy", Axis::linear("E").over(-reach, reach), Ink::Reference, &|log| -log),
        figure("Probability", Axis::linear("exp(−E) / Z").over(0.0, 1.0), snapshot.solid_ink(), &|log| {
            libm::exp(log - log_z)
        })
        .with_caption(z),
    ]
}
