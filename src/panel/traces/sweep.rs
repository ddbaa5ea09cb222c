//! The result of a sweep: a curve over one setting, or a heat map over two.

use super::likelihood::{PART, chosen_measure, unmeasured};
use crate::experiment::{AnyProblem, Results, Trace};
use crate::math::summary::{extent, mean};
use crate::panel::framework::{Instrument, Options};
use crate::plot::{Axis, Chart, Figure, Grid, Ink, Layer, Mark, Palette};
use crate::setting::{Choice, Kind, Setting, choice, setting};
use crate::text::{counted, nats, plain};
use serde_json::Value;

const MAX_WRITTEN_CELLS: usize = 64;
const MOMENTS: &[Choice] = &[choice("final", "Final", &[]), choice("best", "Best on the way", &[])];
const MOMENT: Setting =
    setting("of", "Likelihood", Kind::Choice(MOMENTS), "The best is what perfect early stopping would get.")
        .default("\"final\"");

pub fn instrument(problem: &dyn AnyProblem) -> Option<Instrument> {
    let words = [
        "sweep",
        "Sweep",
        "The likelihood for each value of the varied settings: the mean and range over repeats.",
    ];
    let has_sweep = !problem.spec().swept.is_empty();
    let part = problem.data().test.is_some().then_some(PART);
    has_sweep
        .then(|| Instrument::of_traces(words, answer).with_options([MOMENT]).with_options(part).shown(true))
}

fn answer(results: &Results, _: usize, _: u32, options: &Options) -> Vec<Figure> {
    let lab = results.lab();
    let unmeasured: Vec<_> = lab
        .variants()
        .iter()
        .filter_map(|problem| Some((problem.spec().variant_name(), unmeasured("Sweep", &**problem)?)))
        .collect();
    if unmeasured.len() == lab.variants().len() {
        return unmeasured.into_iter().map(|(_, message)| message).take(1).collect();
    }
    let score = |trace: &Trace| {
        let values = trace.values(chosen_measure(options));
        if options.is("of", "best") { values.into_iter().reduce(f64::max) } else { values.last().copied() }
    };
    let scores = |run: usize| -> Vec<Vec<f64>> {
        (0..lab.variants().len())
            .map(|variant| results.traces(variant, run).iter().filter_map(score).collect())
            .collect()
    };
    let runs: Vec<_> =
        lab.spec().runs.iter().enumerate().map(|(run, spec)| (spec.label.as_str(), scores(run))).collect();
    let moment = match (options.is("of", "best"), results.fingerprint()) {
        (true, _) => "Best",
        (false, Some(_)) => "Final",
        (false, None) => "Latest",
    };
    let title = format!("{moment} log-likelihood");
    let figures = match &lab.document().sweep_axes()[..] {
        [only] => vec![curve(&title, only, &runs)],
        [rows, columns] => runs
            .iter()
            .map(|(label, scores)| heat_map(format!("{title}, {label}"), rows, columns, scores))
            .collect(),
        _ => Vec::new(),
    };
    let cells = (0..lab.variants().len()).flat_map(|variant| (0..runs.len()).map(move |run| (variant, run)));
    let diverged = cells
        .flat_map(|(variant, run)| results.traces(variant, run))
        .filter(|trace| trace.diverged_at.is_some());
    let mut warning = match diverged.count() {
        0 => String::new(),
        count => format!(
            "{count} of {} repeats diverged, and count with their last valid parameters.",
            lab.task_count()
        ),
    };
    if let [(first, _), others @ ..] = &unmeasured[..] {
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", and {}", counted(others.len(), "other setting"))
        };
        warning += &format!(" The likelihood is not measured for {first}{more}.");
    }
    figures.into_iter().map(|figure| figure.with_warning(warning.trim())).collect()
}

/// Values stand at equal distances, in the order given.
fn axis((path, values): &(String, Vec<Value>)) -> Axis {
    let ticks = values.iter().enumerate().step_by(values.len().div_ceil(10));
    let ticks = ticks.map(|(index, value)| (index as f64, plain(value))).collect();
    Axis::linear(path).over(-0.5, values.len() as f64 - 0.5).with_ticks(ticks)
}

fn curve(title: &str, swept: &(String, Vec<Value>), runs: &[(&str, Vec<Vec<f64>>)]) -> Figure {
    let (mut layers, mut description) = (Vec::new(), format!("{title} against {}.", swept.0));
    for (run, (label, scores)) in runs.iter().enumerate() {
        let means: Vec<_> =
            scores.iter().enumerate().map(|(index, scores)| (index as f64, mean(scores))).collect();
        let ranges = scores.iter().map(|scores| extent(scores.iter().copied()));
        let bars = ranges.enumerate().map(|(index, (low, high))| (index as f64, low, high)).collect();
        description += &format!(
            " {label}: {}.",
            means
                .iter()
                .map(|(_, mean)| if mean.is_nan() { "none".into() } else { nats(*mean) })
                .collect::<Vec<_>>()
                .join(", ")
        );
        layers.push(Layer::new(Ink::RunSolid(run), Mark::ErrorBars(bars)));
        layers.extend([
            Layer::dots(Ink::Run(run), means.clone()),
            Layer::line(Ink::Run(run), means).named(*label),
        ]);
    }
    Figure::new(title, description, Chart::new(axis(swept), Axis::linear("Nats per example"), layers))
}

fn heat_map(
    title: String,
    rows: &(String, Vec<Value>),
    columns: &(String, Vec<Value>),
    scores: &[Vec<f64>],
) -> Figure {
    let (width, values) = (columns.1.len(), scores.iter().map(|scores| mean(scores)).collect::<Vec<_>>());
    let cell = |index: usize| ((index % width) as f64, (index / width) as f64);
    let measured = || values.iter().copied().enumerate().filter(|(_, value)| value.is_finite());
    let best = measured().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, value)| {
        let (row, column) = (plain(&rows.1[index / width]), plain(&columns.1[index % width]));
        format!("Best: {} at {} = {row}, {} = {column}.", nats(value), rows.0, columns.0)
    });
    let texts = measured()
        .filter(|_| values.len() <= MAX_WRITTEN_CELLS)
        .map(|(index, value)| (cell(index), nats(value)))
        .collect();
    let grid =
        Grid { x: (-0.5, width as f64 - 0.5), y: (-0.5, rows.1.len() as f64 - 0.5), columns: width, values };
    let heat =
        Layer::new(Ink::Data, Mark::Heat { grid, palette: Palette::Sequential }).faded(0.6).named("Nats");
    let chart = Chart::new(axis(columns), axis(rows), vec![heat, Layer::new(Ink::Data, Mark::Texts(texts))]);
    let best = best.unwrap_or_default();
    Figure::new(&title, format!("{title} over {} and {}. {best}", rows.0, columns.0), chart)
        .with_caption(best)
}
