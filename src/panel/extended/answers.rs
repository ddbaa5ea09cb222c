//! The reader answers some items, and each run predicts the rest.

use super::shared::{bit_of, characters_of, painted_cells};
use crate::model::rbm::extended::Extended;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark, Spot, Touch};
use crate::setting::{Setting, integer, setting};

/// More in one chart would leave their buttons too close for a finger.
const IN_A_CHART: usize = 8;
const SHOWN: usize = 32;

/// Where the buttons for no and yes stand, beside probabilities from 0 to 1.
const BUTTONS: [f64; 2] = [-0.14, 1.14];

const FIRST: Setting =
    setting("first", "From item", integer(1, 16_384), "Only 32 are shown at once.").default("1");

pub fn instrument(model: &Extended) -> Instrument {
    let help = "Press a ring to answer no or yes, and again to take it back. Dots are each run's probability of a yes.";
    Instrument::of_run(["answers", "Answer and predict", help], answer)
        .with_options([painted_cells("Answers")])
        .with_options((model.visible > SHOWN).then_some(FIRST))
        .overlaid()
        .wide()
}

async fn answer(snapshot: Snapshot<Extended>) -> Vec<Figure> {
    let (problem, learner) = (snapshot.problem(), snapshot.learner().await);
    let (model, data) = (&*problem.model, &*problem.data);
    let mut given = vec![f32::NAN; model.width()];
    given[model.width() - 1] = 1.0;
    given
        .iter_mut()
        .zip(snapshot.painted(model.visible).unwrap_or_default())
        .for_each(|(unit, &character)| *unit = bit_of(character));
    let probabilities =
        model.probabilities(learner.weights(), &given, snapshot.history.draws(), &snapshot.meter).await;

    // Runs that agree would hide one another.
    let nudge = 0.5 * ((snapshot.history.task.run as f64 + 0.5) / problem.spec.runs.len() as f64 - 0.5);
    let first = (snapshot.options.number("first") as usize).clamp(1, model.visible) - 1;
    let end = model.visible.min(first + SHOWN);
    let mut figures = Vec::new();
    for start in (first..end).step_by(IN_A_CHART) {
        let last = end.min(start + IN_A_CHART);
        let (mut spots, mut ticks, mut chosen, mut predicted) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut description = format!("{}:", snapshot.label());
        for item in start..last {
            let (y, name) = (-(item as f64), data.name(item));
            for (bit, word) in ["No", "Yes"].into_iter().enumerate() {
                let (mut after, is_chosen) = (given[..model.visible].to_vec(), given[item] == bit as f32);
                after[item] = if is_chosen { f32::NAN } else { bit as f32 };
                let label = format!("{name}: {word}{}", if is_chosen { ", chosen" } else { "" });
                spots.push(Spot { at: (BUTTONS[bit], y), label, value: characters_of(&after) });
                chosen.extend(is_chosen.then_some((BUTTONS[bit], y)));
            }
            if given[item].is_nan() {
                predicted.push((probabilities[item], y - nudge));
                description += &format!(" {name} {:.2}.", probabilities[item]);
            }
            ticks.push((y, name));
        }
        let layers = vec![
            Layer::new(Ink::Reference, Mark::Upright(0.5)),
            Layer::new(Ink::Data, Mark::Rings(spots.iter().map(|spot| spot.at).collect())).sized(6.5),
            Layer::dots(Ink::Data, chosen).sized(5.0),
            Layer::dots(snapshot.solid_ink(), predicted).sized(4.0).named(snapshot.label()),
        ];
        let x_ticks = [(BUTTONS[0], "No"), (0.25, "¼"), (0.5, "½"), (0.75, "¾"), (BUTTONS[1], "Yes")];
        let x =
            Axis::linear("").over(-0.26, 1.26).with_ticks(x_ticks.map(|(x, text)| (x, text.into())).to_vec());
        let y = Axis::linear("")
            .over(0.5 - last as f64, 0.5 - start as f64)
            .with_ticks(ticks.into_iter().rev().collect());
        let figure =
            Figure::new(format!("Items {} to {last}", start + 1), description, Chart::new(x, y, layers));
        figures.push(figure.with_touch(Touch::Spots { option: "cells".into(), spots }));
    }
    figures
}
