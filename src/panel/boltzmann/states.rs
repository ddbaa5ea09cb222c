//! Every state of a machine of three spins: its energy and its probability, with couplings to drag.

use crate::experiment::Problem;
use crate::math::log_sum_exp;
use crate::math::summary::widen;
use crate::model::Model;
use crate::model::boltzmann::{Boltzmann, Connections, Couplings, spin};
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
    // The sliders may join units that the model does not, so every pair is connected.
    let (model, all) =
        (&*snapshot.problem().model, Connections { visible: true, between: true, hidden: true });
    let machine = Boltzmann::new(&snapshot.problem().training, model.hidden, all);
    let mut matrix = model.matrix(&widen(&snapshot.theta().await));
    for (option, (i, j)) in &SLIDERS {
        matrix[*i][*j] += snapshot.options.number(option.key);
    }
    let places = machine.pairs.iter().copied().chain((0..UNITS).map(|unit| (unit, unit)));
    let (theta, mut at) =
        (places.map(|(i, j)| matrix[i][j] as f32).collect::<Vec<_>>(), Couplings::default());
    if let Err(cause) = machine.load(&theta, &mut at) {
        return vec![Figure::message(
            "Every state",
            format!("The energies are not known, since {cause}."),
            None,
        )];
    }
    let spins = |state: usize| std::array::from_fn::<_, UNITS, _>(|unit| spin(state >> unit & 1 == 1));
    let logs: Vec<f64> = (0..1 << UNITS).map(|state| -at.energy(&spins(state))).collect();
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
        figure("Probability", Axis::linear("exp(−E) / Z").over(0.0, 1.0), Ink::Series(0), &|log| {
            libm::exp(log - log_z)
        })
        .with_caption(z),
    ]
}
