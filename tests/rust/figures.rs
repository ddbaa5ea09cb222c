//! What must hold of every figure: it shows no number that is not finite, in words or in its drawing.

use cd_playground::plot::{Axis, Body, Chart, Figure, Ink, Layer, Mark, Paper, Theme, Tiles, sheet, svg};
use cd_playground::text::{NOT_A_NUMBER, fixed, nats, rounded};

/// The scene is read, and not the SVG, whose coordinates are cast to integers.
fn fault(figures: &[Figure]) -> Option<String> {
    let scene = sheet(figures, 2, Paper::new(320.0, 200.0, 0.1, Theme::Light));
    let mut lines: Vec<String> = scene.shapes.iter().map(|shape| format!("{shape:?}")).collect();
    for Figure { title, description, caption, warning, body, .. } in figures {
        lines.push(format!("{title} {description} {caption} {warning}"));
        lines.extend(if let Body::Table { rows, .. } = body { rows.concat() } else { Vec::new() });
    }
    let is_not_finite = |word: &str| ["inf", "NaN", NOT_A_NUMBER].contains(&word);
    lines.into_iter().find(|line| line.split(|letter: char| !letter.is_alphabetic()).any(is_not_finite))
}

#[track_caller]
pub fn assert_sound(figures: &[Figure], panel: &str) {
    assert!(!figures.is_empty() && figures.iter().all(|figure| !figure.description.is_empty()), "{panel}");
    assert_eq!(fault(figures), None, "{panel}");
    assert!(svg(figures, 2, Paper::new(320.0, 200.0, 0.1, Theme::Light)).is_ok(), "{panel}");
}

#[test]
fn the_check_sees_nan_however_it_is_shown() {
    let chart = |layer| Chart::new(Axis::linear("x"), Axis::linear("y"), vec![layer]);
    let dot = || Layer::dots(Ink::Data, [(0.0, 1.0)]);
    assert_eq!(fault(&[Figure::new("A", "It is at 1.", chart(dot()))]), None);
    let faulty = [
        Figure::new("A", format!("It is at {}.", rounded(f64::NAN)), chart(dot())),
        Figure::new("A", "B", chart(dot())).with_caption(nats(f64::NEG_INFINITY)),
        Figure::new("A", "B", chart(dot())).with_warning(format!("{:.0}%", f64::NAN)),
        Figure::new("A", "B", chart(dot().named(f64::INFINITY.to_string()))),
        Figure::new(
            "A",
            "B",
            chart(Layer::new(Ink::Data, Mark::Texts(vec![((0.0, 0.0), fixed(f64::NAN, 0))]))),
        ),
        Figure::new("A", "B", Tiles::shaded((1, 1), [vec![f32::NAN]])),
        Figure::new("A", "B", Body::Table { header: vec!["C".into()], rows: vec![vec![nats(f64::NAN)]] }),
    ];
    for figure in faulty {
        assert!(fault(std::slice::from_ref(&figure)).is_some(), "{figure:?}");
    }
}
