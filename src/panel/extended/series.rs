//! Each run goes on from a moment in a time series, beside what was recorded.

use super::shared::ROW;
use crate::infer::extended::REACH;
use crate::measure::scores::argmax;
use crate::model::rbm::extended::{Extended, States};
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Ink, Layer, Mark, Point};
use crate::setting::{Setting, integer, real, setting};

const MAX_ROWS: usize = 96;
/// The page asks for 12 frames a second, and the recording has 24.
const ROWS_A_FRAME: usize = 2;
/// In millimetres: the room that a figure has.
const SLOT: (f64, f64) = (1300.0, 2000.0);

const COLUMN: Setting =
    setting("column", "Column", integer(1, 16_384).or("widest"), "The column to draw.").default("\"widest\"");
const NOISE: Setting = setting(
    "noise",
    "Noise",
    real(0.0, 1.0).slider(0.0, 1.0),
    "The share of the Gaussian units' noise that each row passes on to the next.",
)
.default("0.25");

pub fn stick_figures() -> Instrument {
    let help = "Each run is shown only the first moment of a held-out recording, and makes up the rest.";
    Instrument::of_run(["figures", "Generated motion", help], figures)
        .with_options([ROW, NOISE])
        .overlaid()
        .wide()
        .animated()
        .shown(true)
}

pub fn continuation(model: &Extended) -> Instrument {
    let help = "One column of the data, and how each run goes on from the same start, fed only its own rows.";
    Instrument::of_run(["continuation", "Continuation", help], lines)
        .with_options([COLUMN, ROW])
        .with_options(model.gaussian.then_some(NOISE))
        .overlaid()
        .shown(true)
}

/// The recorded rows, and as many generated ones as `wanted` makes of their count.
async fn both(
    snapshot: &Snapshot<Extended>,
    wanted: &dyn Fn(usize) -> usize,
) -> (Vec<Vec<f32>>, Vec<Vec<f32>>) {
    let (model, learner, examples) =
        (&*snapshot.problem().model, snapshot.learner().await, snapshot.examples(MAX_ROWS));
    let recorded: Vec<_> = examples.units.chunks(model.width()).map(|units| model.cells(units)).collect();
    let start = States { units: examples.units[..model.width()].to_vec(), hidden: Vec::new() };
    let asked = (wanted(recorded.len()), snapshot.options.number("noise") as f32);
    let made =
        model.continuation(learner.weights(), start, asked, snapshot.history.draws(), &snapshot.meter).await;
    (recorded, made)
}

async fn lines(snapshot: Snapshot<Extended>) -> Vec<Figure> {
    let (recorded, mut made) = both(&snapshot, &|count| count).await;
    let (model, chosen) = (&snapshot.problem().model, snapshot.options.number("column"));
    let sds: Vec<f64> = model.sds.iter().zip(&model.scale).map(|(sd, scale)| f64::from(sd * scale)).collect();
    let column = if chosen.is_nan() { argmax(&sds) } else { (chosen as usize).clamp(1, sds.len()) - 1 };
    let line = |rows: &[Vec<f32>]| -> Vec<Point> {
        rows.iter().enumerate().map(|(row, cells)| (row as f64 + 1.0, cells[column].into())).collect()
    };
    // A run that swings between its limits would hide the others.
    let (middle, reach) = (model.cells(&model.means)[column], f64::from(0.999 * REACH) * sds[column]);
    let strays = |cells: &Vec<f32>| model.gaussian && f64::from(cells[column] - middle).abs() > reach;
    let mut caption = String::new();
    if let Some(row) = made.iter().position(strays) {
        made.truncate(row + 1);
        caption = format!(
            "{} strays {REACH} standard deviations at row {}, and is drawn no further.",
            snapshot.label(),
            row + 1
        );
    }
    let name = snapshot.problem().data.name(column);
    let y = Axis::linear(&name);
    let layers = vec![
        Layer::line(Ink::Data, line(&recorded)).named("recorded"),
        Layer::line(snapshot.ink(), line(&made)).named(snapshot.label()),
    ];
    let description = format!("{name} over {} rows, as recorded and as generated.", recorded.len());
    vec![
        Figure::new("Continuation", description, Chart::new(Axis::linear("Rows ahead"), y, layers))
            .with_caption(caption),
    ]
}

async fn figures(snapshot: Snapshot<Extended>) -> Vec<Figure> {
    let frame = snapshot.options.number("frame") as usize % MAX_ROWS.pow(3);
    let (recorded, made) = both(&snapshot, &|count| frame * ROWS_A_FRAME % count + 1).await;
    let (problem, row) = (snapshot.problem(), made.len() - 1);
    let body = |cells: &[f32], slot: usize, ink: Ink| {
        // Seen from the front and side, with the figure facing right.
        let place = |point: u8| {
            let [x, y, z] = [0, 1, 2].map(|axis| f64::from(cells[3 * usize::from(point) + axis]));
            (slot as f64 * SLOT.0 + 0.6 * x + 0.8 * z, y)
        };
        let bones = problem.data.bones.iter().map(|&[from, to]| (place(from), place(to)));
        [Layer::new(ink, Mark::Segments(bones.collect())).sized(2.5), Layer::dots(ink, [place(2)]).sized(7.0)]
    };
    let layers = [
        body(&recorded[row], 0, Ink::Data),
        body(&made[row], snapshot.history.task.run + 1, snapshot.solid_ink()),
    ];
    let names = ["Recorded"].into_iter().chain(problem.spec.runs.iter().map(|run| run.label.as_str()));
    let ticks: Vec<_> =
        names.enumerate().map(|(slot, name)| (slot as f64 * SLOT.0, name.to_owned())).collect();
    let x = Axis::linear("").over(-0.5 * SLOT.0, (ticks.len() as f64 - 0.5) * SLOT.0).with_ticks(ticks);
    let chart = Chart::new(x, Axis::unseen().over(-40.0, SLOT.1), layers.concat()).with_equal_scales();
    let caption = format!("Frame {} of {}, at 24 a second.", row + 1, recorded.len());
    vec![
        Figure::new("Generated motion", "Stick figures: the recording, and what each run generates.", chart)
            .with_caption(caption),
    ]
}
