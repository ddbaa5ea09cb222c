//! CD's field beside the true gradient, for an RBM of one visible and one hidden unit.

use crate::experiment::Problem;
use crate::math::Bins;
use crate::math::summary::widen;
use crate::measure::field::Field;
use crate::model::rbm::Rbm;
use crate::panel::framework::{Instrument, Snapshot};
use crate::plot::{Axis, Chart, Figure, Grid, Ink, Layer, Mark, Palette};
use crate::setting::{Setting, integer, setting};

const RANGE: (f64, f64) = (-4.0, 4.0);
/// The weight and the visible bias.
const AXES: (usize, usize) = (0, 2);
const STEPS: Setting =
    setting("k", "Steps, k", integer(1, 20).slider(1.0, 20.0), "More steps straighten the field.")
        .default("1");

pub fn instrument(problem: &Problem<Rbm>) -> Option<Instrument> {
    let help = "The expected update over the weight w and the visible bias b. The gradient of any function has no curl.";
    let is_smallest = (problem.model.visible, problem.model.hidden) == (1, 1);
    is_smallest.then(|| {
        Instrument::of_run(["field", "The field of updates", help], answer)
            .with_options([STEPS])
            .wide()
            .shown(true)
    })
}

async fn answer(snapshot: Snapshot<Rbm>) -> Vec<Figure> {
    let (problem, theta, k) =
        (snapshot.problem(), widen(&snapshot.theta().await), snapshot.options.number("k") as u32);
    let field = |k| Field { model: &*problem.model, data: &problem.training, theta: &theta, axes: AXES, k };
    let places = |count: usize| {
        Bins::new(RANGE, count)
            .centres()
            .flat_map(move |b| Bins::new(RANGE, count).centres().map(move |w| (w, b)))
    };
    let here = (theta[AXES.0], theta[AXES.1]);
    let chart = |layer: Layer| {
        let layers = vec![layer, Layer::dots(Ink::Data, [here]).sized(4.0)];
        Chart::new(Axis::linear("w").over(RANGE.0, RANGE.1), Axis::linear("b").over(RANGE.0, RANGE.1), layers)
            .with_equal_scales()
    };
    let arrows = |title: String, k: Option<u32>, ink: Ink| {
        let arrow = |at: (f64, f64)| (at, (at.0 + 0.7 * field(k).at(at).0, at.1 + 0.7 * field(k).at(at).1));
        let caption =
            format!("At the dot its curl is {:.4}.", (1e4 * field(k).curl(here)).round() / 1e4 + 0.0);
        Figure::new(
            &title,
            format!("{title}, as arrows. {caption}"),
            chart(Layer::new(ink, Mark::Arrows(places(9).map(arrow).collect()))),
        )
        .with_caption(caption)
    };
    let grid = Grid {
        x: RANGE,
        y: RANGE,
        columns: 33,
        values: places(33).map(|at| field(Some(k)).curl(at)).collect(),
    };
    let heat = Layer::new(Ink::Data, Mark::Heat { grid, palette: Palette::Diverging }).named("Curl");
    vec![
        arrows(format!("CD-{k}"), Some(k), snapshot.solid_ink()),
        arrows("The true gradient".into(), None, Ink::Data),
        Figure::new(
            format!("The curl of CD-{k}"),
            "The curl over the same plane. That of a gradient would be zero everywhere.",
            chart(heat),
        ),
    ]
}
