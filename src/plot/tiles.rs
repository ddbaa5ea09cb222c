//! Small images, in rows.

use super::geometry::Rect;
use super::scene::{Align, Image, Paper, Pen, Scene};
use super::{Tiles, text};

/// Browsers refuse canvases much taller than this on a dense screen.
const TALLEST: f64 = 3000.0;
const MARGIN: f64 = 2.0;

struct Layout {
    columns: usize,
    width: f64,
    height: f64,
    gap: f64,
}

impl Layout {
    /// Tiles as large as `columns` of them can be in `room`.
    fn new(tiles: &Tiles, columns: usize, room: f64, paper: &Paper) -> Layout {
        let pitch = room / columns as f64;
        let gap = paper.snap((pitch * 0.18).clamp(1.0, 6.0)).max(1.0 / paper.ratio);
        let widest = (room + gap) / columns as f64 - gap;
        let featured = tiles.columns.is_some()
            && columns <= 4
            && tiles.pixels.len() <= columns * tiles.width * tiles.height;
        let largest = if featured {
            // A long picture may use the paper's width, but a thin strip would only grow coarse.
            let side = if tiles.height >= 16 { tiles.height } else { tiles.width.max(tiles.height) };
            (paper.height - 2.0 * MARGIN).min(224.0) / side as f64
        } else {
            (72.0 / tiles.width.min(tiles.height) as f64).clamp(2.0, 14.0)
        };
        let dots = (widest / tiles.width as f64).min(largest) * paper.ratio;
        // A few device pixels to a unit look uneven unless their number is an integer.
        let unit = if dots >= 2.0 { dots.floor() } else { dots.max(0.05) } / paper.ratio;
        let side = |units: usize| (units as f64 * unit * paper.ratio + 1e-6).floor().max(1.0) / paper.ratio;
        Layout { columns, width: side(tiles.width), height: side(tiles.height), gap }
    }

    fn total_height(&self, count: usize) -> f64 {
        count.div_ceil(self.columns) as f64 * (self.height + self.gap) - self.gap
    }
}

pub fn draw(tiles: &Tiles, paper: Paper) -> Scene {
    let mut scene = Scene::new(paper);
    let area = tiles.width.saturating_mul(tiles.height);
    let count = tiles.pixels.len().checked_div(area).unwrap_or(0);
    if count == 0 {
        scene.paper.height = 1.0;
        return scene;
    }
    let size = paper.font_size();
    let label_room = text::widest(tiles.row_labels.iter().map(String::as_str), size).min(paper.width * 0.35);
    let left = paper.snap(if label_room > 0.0 { label_room + 6.0 } else { MARGIN });
    let room = paper.width - left - MARGIN;
    let layout = match tiles.columns {
        Some(columns) => Layout::new(tiles, columns.clamp(1, count), room, &paper),
        None => wrapped(tiles, count, room, &paper),
    };
    let (across, down) = (layout.width + layout.gap, layout.height + layout.gap);
    let shown = count.min(((TALLEST / down) as usize).max(1) * layout.columns);
    let place = |index: usize| {
        let (row, column) = (index / layout.columns, index % layout.columns);
        let corner = (left + column as f64 * across, paper.snap(MARGIN) + row as f64 * down);
        Rect::at(corner, layout.width, layout.height)
    };

    let shades = paper.theme.shades(tiles.palette);
    for (index, bytes) in tiles.pixels.chunks_exact(area).take(shown).enumerate() {
        let pixels = bytes.iter().map(|&byte| shades[usize::from(byte)]).collect();
        scene.images.push(Image { rect: place(index), columns: tiles.width, pixels });
    }
    for &(index, ink) in tiles.frames.iter().filter(|(index, _)| *index < shown) {
        let mut outline = place(index).grown(0.5).corners();
        outline.extend_from_within(..2);
        scene.stroke(outline, Pen { width: 1.5, ..Pen::plain(paper.theme.colour(ink)) }, &[]);
    }
    let stride = (size / down).ceil() as usize;
    for (row, label) in
        tiles.row_labels.iter().enumerate().take(shown.div_ceil(layout.columns)).step_by(stride)
    {
        let at = (left - 5.0, (place(row * layout.columns).top + layout.height / 2.0).max(size / 2.0));
        scene.text(&text::shorten(label, size, label_room), at, size, Align::Right, paper.theme.muted());
    }
    let mut bottom = layout.total_height(shown) + 2.0 * MARGIN;
    if shown < count {
        bottom =
            scene.paragraph(&format!("The first {shown} of {count}."), bottom, size, paper.theme.muted());
    }
    scene.paper.height = bottom.max(size).ceil();
    scene
}

/// The largest tiles that fit the paper, unless they would be too small to make out.
fn wrapped(tiles: &Tiles, count: usize, room: f64, paper: &Paper) -> Layout {
    let smallest = (tiles.width as f64 * 3.0).clamp(12.0, 20.0);
    let limit = ((room / (smallest + 2.0)) as usize).clamp(1, count);
    let mut layouts = (1..limit).map(|columns| Layout::new(tiles, columns, room, paper));
    let fitting = layouts.find(|layout| layout.total_height(count) <= paper.height);
    let layout = fitting.unwrap_or_else(|| Layout::new(tiles, limit, room, paper));
    let filling = ((room + layout.gap) / (layout.width + layout.gap)) as usize;
    let rows = count.div_ceil(filling.max(layout.columns));
    Layout { columns: count.div_ceil(rows), ..layout }
}
