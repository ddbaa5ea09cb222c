//! How often a run's chains move between the data's modes.

use crate::catalogue::models::binary::Binary;
use crate::math::summary::spread;
use crate::measure::mixing::{self, Modes};
use crate::panel::common::mixing::{WHICH_CHAINS, paths};
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Layer};
use crate::text::rounded;

const DRAWN_CHAINS: usize = 4;

pub fn instrument<M: Binary>() -> Instrument {
    let help = format!("Which of the data's modes each of a few chains is nearest. {WHICH_CHAINS}");
    Instrument::of_run(["hops", "Hops between modes", &help], answer::<M>)
}

async fn answer<M: Binary>(snapshot: Snapshot<M>) -> Vec<Figure> {
    let ((paths, unit), modes) = (paths(&snapshot).await, Modes::of(&snapshot.problem().training));
    let mut visited = Vec::new();
    for path in &paths {
        visited.push(modes.visited(path));
        snapshot
            .meter
            .spend((8 * modes.count() * path.len() * snapshot.problem().model.units()) as f64)
            .await;
    }
    let (hops, steps) = visited
        .iter()
        .fold((0, 0), |(hops, steps), modes| (hops + mixing::hops(modes), steps + modes.len() - 1));
    let line = |chain: usize| {
        let points = visited[chain].iter().enumerate().map(|(time, &mode)| (time as f64, (mode + 1) as f64));
        Layer::line(snapshot.solid_ink(), points).sized(1.0).faded(0.7)
    };
    let caption = format!("{} hops in 1,000 {unit}", rounded(1000.0 * hops as f64 / steps.max(1) as f64));
    let (x, y) =
        (Axis::linear(capitalised(unit)), Axis::linear("Mode").over(0.5, modes.count() as f64 + 0.5));
    let chart = Chart::new(x, y, spread(visited.len(), DRAWN_CHAINS).map(line).collect());
    vec![
        Figure::new(
            "Hops between modes",
            format!("A chain makes {caption}, among {} modes.", modes.count()),
            chart,
        )
        .with_caption(caption),
    ]
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
