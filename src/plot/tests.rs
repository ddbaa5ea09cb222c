use super::geometry::{self, Rect};
use super::scale::Scale;
use super::scene::Shape;
use super::*;

const HOSTILE: [f64; 11] = [
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    0.0,
    -0.0,
    5e-324,
    -1.0,
    1.0,
    1.0 + 1e-15,
    f64::MAX,
    f64::MIN,
];

fn paper(width: f64, height: f64) -> Paper {
    Paper::new(width, height, 2.0, Theme::Light)
}

fn layer(label: &str, run: usize, mark: Mark) -> Layer {
    Layer {
        label: label.into(),
        ink: Ink::Run(super::Style::all().nth(run).unwrap()),
        opacity: 1.0,
        size: 1.5,
        mark,
    }
}

fn figure(title: &str, body: Body) -> Figure {
    Figure::new(title, title, body).with_caption(title)
}

fn every_mark(values: &[f64]) -> Vec<Mark> {
    let points: Vec<Point> = values.iter().flat_map(|&x| values.iter().map(move |&y| (x, y))).collect();
    let spans: Vec<_> = points.iter().map(|&(x, y)| (x, y, x)).collect();
    let pairs: Vec<_> = points.iter().copied().zip(points.iter().rev().copied()).collect();
    let (first, last) = (*values.first().unwrap_or(&0.0), *values.last().unwrap_or(&0.0));
    let heights = points.iter().map(|point| point.1).collect();
    let grid = Grid { x: (first, last), y: (last, first), columns: values.len(), values: heights };
    vec![
        Mark::Line(points.clone()),
        Mark::Band(spans.clone()),
        Mark::ErrorBars(spans),
        Mark::Dots(points.clone()),
        Mark::Rings(points.clone()),
        Mark::Bars { tops: points.clone(), width: last },
        Mark::Level(first),
        Mark::Upright(last),
        Mark::Segments(pairs.clone()),
        Mark::Arrows(pairs),
        Mark::Texts(points.iter().map(|&at| (at, "text".into())).collect()),
        Mark::Heat { grid: grid.clone(), palette: Palette::Diverging },
        Mark::Contours { grid, levels: values.to_vec() },
    ]
}

fn texts(scene: &Scene) -> Vec<(String, Point)> {
    let text = |shape: &Shape| match shape {
        Shape::Text { at, text, .. } => Some((text.clone(), *at)),
        _ => None,
    };
    scene.shapes.iter().filter_map(text).collect()
}

fn assert_on_paper(scene: &Scene, what: &impl std::fmt::Debug) {
    let sheet = Rect::at((0.0, 0.0), scene.paper.width, scene.paper.height).grown(0.5);
    for shape in &scene.shapes {
        let points = match shape {
            Shape::Path { points, .. } | Shape::Polygon { points, .. } => points.clone(),
            Shape::Circle { centre: at, .. } | Shape::Text { at, .. } => vec![*at],
        };
        assert!(points.iter().all(|&at| sheet.contains(at)), "{shape:?} from {what:?}");
    }
    assert!(
        scene.images.iter().flat_map(|image| image.rect.corners()).all(|at| sheet.contains(at)),
        "{what:?}"
    );
    assert!(texts(scene).iter().all(|(text, _)| !text.contains("NaN") && !text.contains("inf")), "{what:?}");
}

fn tick_labels(low: f64, high: f64, logarithmic: bool, limit: f64) -> Vec<String> {
    let axis = Axis { logarithmic, range: Some((low, high)), ..Axis::default() };
    Scale::new(&axis, [].into_iter(), 0.0).ticks(&axis, limit).into_iter().map(|tick| tick.label).collect()
}

#[test]
fn hostile_numbers_stay_on_the_paper_and_never_show_as_nan() {
    let pairs = HOSTILE.iter().flat_map(|&a| HOSTILE.iter().map(move |&b| vec![a, b]));
    for values in pairs.chain([vec![], vec![0.0], HOSTILE.to_vec()]) {
        for (logarithmic, ranged, equal_scales) in
            [(false, false, false), (true, false, true), (false, true, true), (true, true, false)]
        {
            let range = values.first().copied().zip(values.last().copied()).filter(|_| ranged);
            let axis = Axis { label: "axis".into(), logarithmic, range, ..Axis::default() };
            for mark in every_mark(&values) {
                let layers = vec![layer("name", 1, mark)];
                let chart = Chart { x: axis.clone(), y: axis.clone(), layers, equal_scales };
                assert_on_paper(&bare(&Body::Chart(chart.clone()), paper(300.0, 120.0)), &chart);
                let read = readout(&chart, paper(300.0, 120.0), (150.0, 60.0));
                assert!(!format!("{read:?}").contains("NaN"), "{read:?} from {chart:?}");
            }
        }
    }
}

#[test]
fn ticks_are_round_numbers() {
    assert_eq!(tick_labels(0.0, 20_000.0, false, 5.0), ["0", "5,000", "10,000", "15,000", "20,000"]);
    assert_eq!(tick_labels(-0.31, 0.12, false, 4.0), ["−0.3", "−0.2", "−0.1", "0.0", "0.1"]);
    assert_eq!(tick_labels(0.0, 4e8, false, 2.0), ["0", "2×10⁸", "4×10⁸"]);
    assert_eq!(tick_labels(1.0, 100.0, true, 8.0), ["1", "2", "5", "10", "20", "50", "100"]);
    assert_eq!(tick_labels(1e-9, 1.0, true, 3.0), ["10⁻⁹", "10⁻⁶", "10⁻³", "10⁰"]);
}

#[test]
fn a_line_is_cut_where_it_leaves_the_frame_and_broken_at_a_gap() {
    let frame = Rect::at((0.0, 0.0), 10.0, 10.0);
    let path = [(0.0, 5.0), (2.0, 15.0), (4.0, 5.0), (5.0, f64::NAN), (6.0, 1.0), (7.0, 2.0), (8.0, 1.0)];
    let pieces = [vec![(0.0, 5.0), (1.0, 10.0)], vec![(3.0, 10.0), (4.0, 5.0)], path[4..].to_vec()];
    assert_eq!(frame.clip_path(&path), pieces);
}

#[test]
fn thinning_keeps_a_lone_spike() {
    let path: Vec<Point> = (0..100_000).map(|i| (f64::from(i) / 1000.0, f64::from(i == 54_321))).collect();
    let thinned = geometry::thin(&path);
    assert!(thinned.len() <= 400 && thinned.contains(&(54.321, 1.0)));
}

#[test]
fn dashes_carry_on_round_a_corner() {
    let dashes = geometry::dash(vec![(0.0, 0.0), (8.0, 0.0), (8.0, 4.0)], &[4.0, 2.0]);
    assert_eq!(dashes, [vec![(0.0, 0.0), (4.0, 0.0)], vec![(6.0, 0.0), (8.0, 0.0), (8.0, 2.0)]]);
}

#[test]
fn twelve_curves_that_end_together_are_all_named_without_overlap() {
    let curve = |run| layer(&format!("run {run}"), run, Mark::Line(vec![(0.0, run as f64), (1.0, 0.0)]));
    let body = Body::Chart(Chart { layers: (0..12).map(curve).collect(), ..Chart::default() });
    for paper in [paper(700.0, 300.0), paper(180.0, 200.0)] {
        let scene = bare(&body, paper);
        assert_on_paper(&scene, &paper);
        let size = paper.font_size();
        let names: Vec<_> = texts(&scene).into_iter().filter(|(text, _)| text.starts_with("run")).collect();
        assert_eq!(names.len(), 12);
        for (index, (name, a)) in names.iter().enumerate() {
            let apart = |b: Point| (a.1 - b.1).abs() >= size || (a.0 - b.0).abs() >= text::width(name, size);
            assert!(names[..index].iter().all(|(_, b)| apart(*b)), "{name} overlaps");
        }
    }
}

#[test]
fn crowded_texts_shrink_and_then_thin_out_on_a_narrow_screen() {
    for (count, all_fit) in [(10, true), (30, false)] {
        let row = (0..count).map(|place| ((f64::from(place), 0.0), "−1.25".into())).collect();
        let chart = Chart::new(Axis::unseen(), Axis::unseen(), vec![layer("", 0, Mark::Texts(row))]);
        let scene = bare(&Body::Chart(chart), paper(336.0, 200.0));
        let span = |shape: &Shape| match shape {
            Shape::Text { at, text, size, .. } => Some((at.0, text::width(text, *size))),
            _ => None,
        };
        let spans: Vec<_> = scene.shapes.iter().filter_map(span).collect();
        assert!(
            spans.len() >= 10 && (spans.len() == count as usize) == all_fit,
            "{} of {count}",
            spans.len()
        );
        assert!(spans.windows(2).all(|pair| pair[1].0 - pair[0].0 >= pair[0].1), "{spans:?}");
    }
}

#[test]
fn the_contour_of_a_bowl_is_a_circle() {
    let centre = |cell: usize| -2.0 + (cell as f64 + 0.5) / 10.0;
    let values = (0..1600).map(|cell| centre(cell % 40).hypot(centre(cell / 40))).collect();
    let segments = field::contours(&Grid { x: (-2.0, 2.0), y: (-2.0, 2.0), columns: 40, values }, &[1.0]);
    assert!(segments.iter().flatten().all(|(x, y)| (x.hypot(*y) - 1.0).abs() < 0.005));
    let length: f64 = segments.iter().map(|&[a, b]| geometry::distance(a, b)).sum();
    assert!((length - std::f64::consts::TAU).abs() < 0.02);
}

#[test]
fn hovering_reads_each_curve_from_the_highest_down() {
    let line =
        |gradient: f64| Mark::Line((0..=10).map(|x| (f64::from(x), gradient * f64::from(x))).collect());
    let layers = vec![layer("low", 0, line(-0.25)), layer("high", 1, line(2.0)), layer("", 1, line(3.0))];
    let chart = Chart { x: Axis { label: "Update".into(), ..Axis::default() }, layers, ..Chart::default() };
    let paper = paper(600.0, 300.0);
    let read = readout(&chart, paper, frame::Frame::new(&chart, &paper).pixel((5.2, 1.0))).unwrap();
    assert_eq!(read.heading, "Update 5");
    let values: Vec<_> = read.readings.iter().map(|row| (row.label.as_str(), row.value.as_str())).collect();
    assert_eq!(values, [("high", "10"), ("low", "−1.250")]);
}

#[test]
fn tiles_of_any_shape_fit_the_width() {
    for (width, height, count, columns) in
        [(4, 4, 30, None), (28, 28, 4096, None), (784, 1, 3, Some(9)), (0, 4, 2, Some(0))]
    {
        let pixels = vec![255; width * height * count];
        let frames = vec![(0, Ink::Data), (usize::MAX, Ink::Data)];
        let tiles = Tiles {
            width,
            height,
            columns,
            palette: Palette::Ink,
            pixels,
            has_nan: false,
            frames,
            row_labels: vec![],
        };
        let scene = bare(&Body::Tiles(tiles), paper(180.0, 120.0));
        assert_on_paper(&scene, &(width, height, count));
        let admits = texts(&scene).iter().any(|(text, _)| text.starts_with("The first"));
        assert!(width == 0 || scene.images.len() == count || admits);
    }
}

#[test]
fn svg_has_the_title_and_legend_and_keeps_text_as_text() {
    let words = "<script>&\u{1}";
    let layers = vec![layer(words, 0, Mark::Dots(vec![(0.0, 0.0)]))];
    let bodies = [
        Body::Chart(Chart { layers, ..Chart::default() }),
        Body::Table { header: vec![words.into()], rows: vec![vec![], vec![words.into(); 2]] },
        Body::Message { text: words.into(), offer: None },
    ];
    // Once each in the tooltip, description, heading and caption, then in the body.
    for (body, times) in bodies.into_iter().zip([5, 7, 5]) {
        let document = svg(&[figure(words, body)], 1, paper(400.0, 200.0)).unwrap();
        assert_eq!(document.matches("&lt;script&gt;&amp;").count(), times);
        assert!(!document.contains("<script") && !document.contains('\u{1}'));
        assert_eq!((document.matches("<svg").count(), document.matches("</svg>").count()), (1, 1));
    }
}

#[test]
fn every_run_stands_out_from_the_paper_by_three_to_one() {
    // Relative luminance as WCAG 2 defines it.
    let luminance = |colour: [u8; 3]| {
        let linear = |v: f64| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) };
        let [red, green, blue] = colour.map(|byte| linear(f64::from(byte) / 255.0));
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    };
    for theme in [Theme::Light, Theme::Dark] {
        for run in super::Style::all() {
            let ratio = luminance(theme.colour(Ink::Run(run))) / luminance(theme.paper());
            assert!(ratio.max(1.0 / ratio) >= 3.0, "{run:?} in {theme:?}");
        }
    }
}

#[test]
fn a_charts_area_says_where_its_points_are_drawn() {
    let layers = vec![layer("", 0, Mark::Dots(vec![(1.0, 10.0)]))];
    let body =
        Body::Chart(Chart::new(Axis::linear("x").over(0.0, 4.0), Axis::log("y").over(1.0, 100.0), layers));
    let Area { x, y } = area(&body, paper(400.0, 300.0)).unwrap();
    assert_eq!((x.values, y.values), ((0.0, 4.0), (100.0, 1.0)));
    let expected = (0.75 * x.edges.0 + 0.25 * x.edges.1, (y.edges.0 + y.edges.1) / 2.0);
    let is_there = |shape: &Shape| matches!(shape, Shape::Circle { centre, .. } if geometry::distance(*centre, expected) < 1e-9);
    assert!(bare(&body, paper(400.0, 300.0)).shapes.iter().any(is_there));
}
