//! Figures into scenes: bare for the page, which sets their titles itself, or titled for export.

use super::frame::Frame;
use super::scene::{Align, Paper, Scene};
use super::{Body, Figure, Theme, marks, text, tiles};

const MARGIN: f64 = 16.0;
/// A document that takes in a figure has margins of its own.
const TIGHT_MARGIN: f64 = 6.0;
/// The least room for one of several figures.
const MIN_CELL: (f64, f64) = (200.0, 170.0);
/// Images come out at 288 dots an inch.
const PRINT_RATIO: f64 = 3.0;

pub fn bare(body: &Body, paper: Paper) -> Scene {
    let mut scene = Scene::new(paper);
    match body {
        Body::Chart(chart) => {
            let frame = Frame::new(chart, &paper);
            frame.draw_axes(chart, &mut scene);
            chart.layers.iter().for_each(|layer| marks::draw(layer, &frame, &mut scene));
            frame.naming.draw(&frame, &mut scene);
            if chart.equal_scales {
                let foot = if chart.x.hidden { 0.6 } else { 3.2 } * paper.font_size();
                scene.paper.height = (frame.rect.bottom + foot).ceil().min(paper.height);
            }
        }
        Body::Tiles(images) => return tiles::draw(images, paper),
        Body::Table { header, rows } => scene.paper.height = table(header, rows, &mut scene),
        Body::Message { text, .. } => {
            scene.paper.height = scene.paragraph(text, 0.0, paper.font_size(), paper.theme.muted()).max(1.0);
        }
    }
    scene
}

fn table(header: &[String], rows: &[Vec<String>], scene: &mut Scene) -> f64 {
    let paper = scene.paper;
    let (size, line) = (paper.font_size(), paper.font_size() * 1.7);
    let lines: Vec<&[String]> = [header].into_iter().chain(rows.iter().map(Vec::as_slice)).collect();
    let columns = lines.iter().map(|cells| cells.len()).max().unwrap_or(0);
    let cells = |column: usize| lines.iter().map(move |cells| cells.get(column).map_or("", String::as_str));
    let widths: Vec<f64> = (0..columns).map(|column| text::widest(cells(column), size) + size).collect();
    let stretch = paper.width / widths.iter().sum::<f64>();
    let mut left = 0.0;
    for (column, width) in widths.iter().map(|width| width * stretch).enumerate() {
        let (x, align) = if column == 0 { (left, Align::Left) } else { (left + width, Align::Right) };
        for (row, cell) in cells(column).enumerate() {
            let cell = text::shorten(cell, size, width - size / 2.0);
            scene.text(&cell, (x, (row as f64 + 0.5) * line), size, align, paper.theme.text());
        }
        left += width;
    }
    scene.rule((0.0, line), (paper.width, line), paper.theme.muted());
    lines.len() as f64 * line
}

fn titled(figure: &Figure, paper: Paper) -> Scene {
    let mut scene = Scene::new(paper);
    let (size, theme) = (paper.font_size(), paper.theme);
    let top = (scene.paragraph(&figure.title, 0.0, size * 1.2, theme.text()) + size * 0.5).ceil();
    let body = bare(&figure.body, paper);
    let bottom = top + body.paper.height + size * 0.5;
    scene.place(body, (0.0, top));
    let bottom = scene.paragraph(&figure.caption, bottom, size, theme.muted());
    scene.paper.height = scene.paragraph(&figure.warning, bottom, size, theme.text()).ceil();
    scene
}

/// Figures with their titles and captions, each on its own `paper`, up to `columns` abreast.
pub fn sheet(figures: &[Figure], columns: usize, paper: Paper) -> Scene {
    arranged(figures, columns, paper, MARGIN)
}

/// A sheet of this width and, if one is given, height. Images and tables may leave it shorter, or need it taller.
/// It is larger, in the same proportions, if its figures could not otherwise be read.
pub fn fitted(figures: &[Figure], width: f64, height: Option<f64>, theme: Theme) -> Scene {
    let count = figures.len().max(1);
    let with = |columns: usize, width: f64, own_height: f64| {
        let own_width = (width - TIGHT_MARGIN) / columns as f64 - TIGHT_MARGIN;
        arranged(figures, columns, Paper::new(own_width, own_height, PRINT_RATIO, theme), TIGHT_MARGIN)
    };
    let Some(height) = height else {
        let columns = count.div_ceil(count.div_ceil(((width / MIN_CELL.0) as usize).max(1)));
        return with(columns, width, (0.56 * width / columns as f64).max(MIN_CELL.1));
    };
    let rows = |columns: usize| count.div_ceil(columns) as f64;
    let crowding =
        |columns: usize| (MIN_CELL.0 * columns as f64 / width).max(MIN_CELL.1 * rows(columns) / height);
    let columns = (1..=count).min_by(|&a, &b| crowding(a).total_cmp(&crowding(b))).unwrap_or(1);
    let scale = if count > 1 { crowding(columns).max(1.0) } else { 1.0 };
    let (width, height, rows) = (scale * width, scale * height, rows(columns));
    // Titles and captions take the same room whatever the figures' height, so one correction is enough.
    let excess = (with(columns, width, height / rows).paper.height - height).max(0.0);
    with(columns, width, ((height - excess) / rows).floor())
}

fn arranged(figures: &[Figure], columns: usize, paper: Paper, margin: f64) -> Scene {
    let columns = columns.min(figures.len()).max(1);
    let mut sheet = Scene::new(paper);
    let mut top = margin;
    for row in figures.chunks(columns) {
        let mut height = 0f64;
        for (column, figure) in row.iter().enumerate() {
            let scene = titled(figure, paper);
            height = height.max(scene.paper.height);
            sheet.place(scene, (margin + column as f64 * (paper.width + margin), top));
        }
        top += height + margin;
    }
    sheet.paper.width = margin + columns as f64 * (paper.width + margin);
    sheet.paper.height = top;
    sheet
}
