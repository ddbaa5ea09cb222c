//! The model's probability of each training pattern. It shows the divergence that samples hide.

use crate::catalogue::models::binary::{AUTOMATIC_UNITS, Binary, can_enumerate};
use crate::experiment::Problem;
use crate::math::summary::{extent, median, spread, widen};
use crate::measure::likelihood::{Pattern, mass, patterns};
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::text::rounded;

const TITLE: &str = "Probability of each pattern";
const MAX_BARS: usize = 64;
const FLOOR: f64 = 1e-8;

pub fn instrument<M: Binary>(problem: &Problem<M>) -> Instrument {
    let help = "The exact probability of each training pattern; the line is its share of the data. A model can draw valid samples and still all but forget some patterns.";
    Instrument::of_run(["probability", "Probability", help], answer::<M>).shown(can_enumerate(problem))
}

async fn answer<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let problem = snapshot.problem();
    if !can_enumerate(problem) {
        return vec![Figure::message(
            TITLE,
            format!("This needs a model with at most {AUTOMATIC_UNITS} units to enumerate."),
            None,
        )];
    }
    let patterns =
        patterns(&*problem.model, &widen(&snapshot.theta().await), &problem.training, &snapshot.meter).await;
    vec![if patterns.len() <= MAX_BARS {
        bars(&patterns, snapshot.ink())
    } else {
        ranked(&patterns, snapshot.solid_ink())
    }]
}

fn bars(patterns: &[Pattern], ink: Ink) -> Figure {
    let numbered = || patterns.iter().zip(1..).map(|(pattern, number)| (f64::from(number), pattern));
    let tops = numbered().map(|(x, pattern)| (x, libm::exp(pattern.log_probability))).collect();
    let shares = numbered()
        .flat_map(|(x, pattern)| [(x - 0.5, pattern.share_of_data), (x + 0.5, pattern.share_of_data)]);
    let layers =
        vec![Layer::new(ink, Mark::Bars { tops, width: 0.75 }), Layer::line(Ink::Data, shares).sized(1.0)];
    let x = Axis::linear("Pattern").over(0.5, patterns.len() as f64 + 0.5);
    let rarest = libm::exp(extent(patterns.iter().map(|pattern| pattern.log_probability)).0);
    let caption = format!("{:.0}% in all; rarest {rarest:.0e}", 100.0 * mass(patterns));
    let description = format!(
        "A bar for each of {} patterns, and a line at its share of the data. {caption}.",
        patterns.len()
    );
    Figure::new(TITLE, description, Chart::new(x, Axis::log("").over(FLOOR, 1.0), layers))
        .with_caption(caption)
}

fn ranked(patterns: &[Pattern], ink: Ink) -> Figure {
    let mut values: Vec<f64> = patterns.iter().map(|pattern| pattern.log_probability).collect();
    values.sort_unstable_by(|a, b| b.total_cmp(a));
    let ranks = spread(values.len(), 200).chain([values.len() - 1]);
    let line = Layer::line(ink, ranks.map(|rank| ((rank + 1) as f64, values[rank])));
    let caption =
        format!("Median {}; rarest {}", rounded(median(&values)), rounded(values[values.len() - 1]));
    let description = format!("The log-probability of each training pattern, from the likeliest. {caption}.");
    let chart =
        Chart::new(Axis::linear("Patterns, ranked"), Axis::linear("Nats").over(f64::NAN, 0.0), vec![line]);
    Figure::new(TITLE, description, chart).with_caption(caption)
}
