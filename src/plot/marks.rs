//! Each kind of mark, clipped to the frame.

use super::frame::Frame;
use super::geometry::{Rect, between, distance, is_finite, thin};
use super::scene::{Align, Pen, Scene, Shape};
use super::theme;
use super::{Layer, Mark, Point, field, text};

pub fn draw(layer: &Layer, frame: &Frame, scene: &mut Scene) {
    let pen = Pen::of(layer, scene.paper.theme);
    let rect = frame.rect;
    // A mark exactly on the edge must not be lost to rounding.
    let inside = rect.grown(0.01);
    let mut stroke = |path: &[Point], dashed: bool| {
        for piece in inside.clip_path(path) {
            scene.stroke(thin(&piece), pen, if dashed { theme::dashes(layer.ink) } else { &[] });
        }
    };
    let pixels = |points: &[Point]| points.iter().map(|&point| frame.pixel(point)).collect::<Vec<_>>();
    match &layer.mark {
        Mark::Line(points) => {
            let path = pixels(points);
            stroke(&path, true);
            // A point with no neighbour would otherwise be invisible.
            let alone = path.split(|&at| !is_finite(at)).filter(|piece| piece.len() == 1);
            circles(alone.map(|piece| piece[0]), true, pen, inside, scene);
        }
        Mark::Level(y) => stroke(&[rect.left, rect.right].map(|x| (x, frame.y.pixel(*y))), true),
        Mark::Upright(x) => stroke(&[rect.top, rect.bottom].map(|y| (frame.x.pixel(*x), y)), true),
        Mark::Segments(pairs) => pairs.iter().for_each(|&(a, b)| stroke(&pixels(&[a, b]), true)),
        Mark::Contours { grid, levels } => {
            field::contours(grid, levels).into_iter().for_each(|ends| stroke(&pixels(&ends), false));
        }
        Mark::ErrorBars(spans) => {
            for &(x, low, high) in spans {
                let x = frame.x.pixel(x);
                stroke(&[low, high].map(|y| (x, frame.y.pixel_within(y))), false);
                for y in [low, high].map(|y| frame.y.pixel(y)) {
                    stroke(&[(x - 3.0, y), (x + 3.0, y)], false);
                }
            }
        }
        Mark::Dots(points) => circles(pixels(points), true, pen, inside, scene),
        Mark::Rings(points) => circles(pixels(points), false, pen, inside, scene),
        Mark::Band(spans) => band(spans, pen, frame, scene),
        Mark::Bars { tops, width } => {
            for &(x, y) in tops.iter().filter(|&&top| is_finite(top)) {
                let [left, right] = [x - width / 2.0, x + width / 2.0].map(|x| frame.x.pixel_within(x));
                let bar =
                    Rect { left, right, top: frame.y.pixel_within(y), bottom: frame.y.pixel_within(0.0) };
                if bar.width() > 0.0 {
                    scene.fill(bar.corners(), pen);
                }
            }
        }
        Mark::Arrows(pairs) => {
            pairs.iter().for_each(|&(a, b)| arrow(frame.pixel(a), frame.pixel(b), pen, inside, scene));
        }
        Mark::Texts(texts) => {
            let shown = texts.iter().map(|(at, words)| (frame.pixel(*at), words.as_str()));
            write(&shown.filter(|(at, _)| inside.contains(*at)).collect::<Vec<_>>(), layer, scene);
        }
        Mark::Heat { grid, palette } => field::heat(grid, *palette, layer, frame, scene),
    }
}

/// Texts that are close together shrink alike. Where that is not enough, one that would cover another is left out.
fn write(texts: &[(Point, &str)], layer: &Layer, scene: &mut Scene) {
    const MIN_SIZE: f64 = 8.0;
    let paper = scene.paper;
    // The largest size at which two do not touch.
    let clearance = |(a, first): &(Point, &str), (b, second): &(Point, &str)| {
        let ems = (text::width(first, 1.0) + text::width(second, 1.0)) / 2.0 + 0.15;
        ((a.0 - b.0).abs() / ems).max((a.1 - b.1).abs())
    };
    let pairs =
        texts.iter().enumerate().flat_map(|(index, a)| texts[..index].iter().map(move |b| clearance(a, b)));
    let size = pairs.fold(paper.font_size(), f64::min).max(MIN_SIZE);
    let mut written: Vec<&(Point, &str)> = Vec::new();
    for placed @ ((x, y), words) in texts {
        if written.iter().any(|other| clearance(placed, other) < size) {
            continue;
        }
        written.push(placed);
        let words = text::shorten(words, size, paper.width);
        let half = text::width(&words, size) / 2.0;
        let at = (x.min(paper.width - half).max(half), *y);
        let colour = field::lettering_over(scene, at).unwrap_or(paper.theme.lettering(layer.ink));
        scene.text(&words, at, size, Align::Centre, colour);
    }
}

fn circles(
    centres: impl IntoIterator<Item = Point>,
    filled: bool,
    pen: Pen,
    inside: Rect,
    scene: &mut Scene,
) {
    let (radius, pen) = (pen.width, Pen { width: 1.0, ..pen });
    let visible = centres.into_iter().filter(|&centre| inside.contains(centre));
    scene.shapes.extend(visible.map(|centre| Shape::Circle { centre, radius, filled, pen }));
}

fn band(spans: &[(f64, f64, f64)], pen: Pen, frame: &Frame, scene: &mut Scene) {
    let rect = frame.rect;
    for piece in spans.split(|&(x, low, high)| frame.x.pixel(x).is_nan() || low.is_nan() || high.is_nan()) {
        let edge = |side: fn(&(f64, f64, f64)) -> f64| {
            let path = piece.iter().map(|span| {
                let y = frame.y.pixel(side(span));
                (frame.x.pixel(span.0), if y.is_nan() { frame.y.pixel_within(side(span)) } else { y })
            });
            thin(&pressed_into(rect, &path.collect::<Vec<_>>()))
        };
        let mut outline = edge(|span| span.1);
        outline.extend(edge(|span| span.2).into_iter().rev());
        if outline.len() > 2 {
            scene.fill(outline, pen);
        }
    }
}

/// A path with the parts outside a rectangle laid along its border, as the edge of a filled area needs.
fn pressed_into(rect: Rect, path: &[Point]) -> Vec<Point> {
    let press = |(x, y): Point| (x.clamp(rect.left, rect.right), y.clamp(rect.top, rect.bottom));
    let mut pressed: Vec<Point> = path.first().map(|&start| press(start)).into_iter().collect();
    for pair in path.windows(2) {
        pressed.extend(rect.clip_segment(pair[0], pair[1]).into_iter().flat_map(|(a, b)| [a, b]));
        pressed.push(press(pair[1]));
    }
    pressed
}

fn arrow(from: Point, to: Point, pen: Pen, inside: Rect, scene: &mut Scene) {
    let Some((tail, tip)) = inside.clip_segment(from, to).filter(|&(a, b)| distance(a, b) > 0.2) else {
        return;
    };
    if !inside.contains(to) {
        return scene.stroke(vec![tail, tip], pen, &[]);
    }
    let length = distance(tail, tip);
    let neck = between(tip, tail, (3.5 + 2.0 * pen.width).min(length * 0.6) / length);
    let (across, down) = ((tip.1 - neck.1) * 0.45, (neck.0 - tip.0) * 0.45);
    scene.stroke(vec![tail, neck], pen, &[]);
    scene.fill(vec![tip, (neck.0 + across, neck.1 + down), (neck.0 - across, neck.1 - down)], pen);
}
