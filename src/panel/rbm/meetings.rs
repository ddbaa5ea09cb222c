//! How long unbiased CD's coupled chains take to meet.

use crate::catalogue::StageSpec;
use crate::catalogue::rules::{RbmRule, RuleSpec};
use crate::experiment::Problem;
use crate::learn::Observer;
use crate::model::rbm::Rbm;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark};
use crate::text::{grouped, rounded};

const TITLE: &str = "Meeting times";
const UPDATES: u32 = 20;

/// The steps after which a stage's coupled chains are cut off, if it has any.
fn max_steps(stage: &StageSpec) -> Option<u32> {
    if let RuleSpec::Rbm(RbmRule::UnbiasedCd(rule)) = &stage.rule { Some(rule.max_steps) } else { None }
}

pub fn instrument(problem: &Problem<Rbm>) -> Option<Instrument> {
    let help = "The share of coupled pairs that are still apart after so many steps. Each step apart adds noise to the estimate, and a pair that is cut off adds bias.";
    let mut stages = problem.spec.runs.iter().flat_map(|run| &run.stages);
    let is_coupled = stages.any(|stage| max_steps(stage).is_some());
    is_coupled.then(|| Instrument::of_run(["meetings", TITLE, help], answer).overlaid().shown(true))
}

#[derive(Default)]
struct Meetings {
    /// The pairs that met after each number of steps.
    met: Vec<usize>,
    cut_off: usize,
}

impl Observer<Rbm> for Meetings {
    fn met(&mut self, steps: Option<u32>, pairs: usize) {
        let Some(steps) = steps.map(|steps| steps as usize) else { return self.cut_off += pairs };
        self.met.resize(self.met.len().max(steps + 1), 0);
        self.met[steps] += pairs;
    }
}

async fn answer(snapshot: Snapshot<Rbm>) -> Vec<Figure> {
    let mut meetings = Meetings::default();
    if max_steps(snapshot.stage()).is_some() {
        snapshot.observe(UPDATES, &mut meetings).await;
    }
    let pairs = meetings.met.iter().sum::<usize>() + meetings.cut_off;
    let Some(limit) = max_steps(snapshot.stage()).filter(|_| pairs > 0) else {
        return vec![Figure::message(TITLE, "No coupled chains run at this update.", None)];
    };
    let still_apart = meetings.met.iter().enumerate().scan(pairs, |apart, (steps, met)| {
        *apart -= met;
        Some((steps as f64, *apart as f64 / pairs as f64))
    });
    let points: Vec<_> = still_apart.skip(1).filter(|(_, share)| *share > 0.0).collect();
    let caption = match meetings.cut_off {
        0 => format!("{}: all {} pairs met.", snapshot.label(), grouped(pairs)),
        count => format!(
            "{}: {}% of {} pairs were cut off, so the estimate is biased.",
            snapshot.label(),
            rounded(100.0 * count as f64 / pairs as f64),
            grouped(pairs)
        ),
    };
    let layers = vec![
        Layer::new(Ink::Reference, Mark::Upright(limit.into())),
        Layer::line(snapshot.ink(), points).named(snapshot.label()),
    ];
    let chart = Chart::new(
        Axis::log("Steps").over(1.0, 1.2 * f64::from(limit)),
        Axis::log("Still apart").over(1e-4, 1.0),
        layers,
    );
    vec![Figure::new(TITLE, &caption, chart).with_caption(&caption)]
}
