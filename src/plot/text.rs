//! Measuring and fitting text.
//!
//! Widths are estimated, because plotters can measure only inside a window and SVG is also made in Node.

use crate::text::SUPERSCRIPTS;

pub const FONT: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/// Close to Helvetica's widths, in ems.
fn advance(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | '\'' | '|' => 0.23,
        ' ' | '.' | ',' | ':' | ';' | 'f' | 't' | 'I' | '/' | '!' => 0.28,
        'r' | '-' | '(' | ')' | '[' | ']' => 0.34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 0.5,
        'm' | 'M' | 'W' | '%' | '@' | '…' => 0.92,
        '∞' => 0.92,
        'A'..='Z' | '=' | '+' | '−' | 'w' | '&' => 0.72,
        _ if SUPERSCRIPTS.contains(&letter) => 0.42,
        '\u{2e80}'.. => 1.05,
        _ => 0.57,
    }
}

pub fn width(text: &str, size: f64) -> f64 {
    text.chars().map(advance).sum::<f64>() * size
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a str>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text, size)).fold(0.0, f64::max)
}

/// Replaces the characters that XML forbids or a line cannot show.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The text, or as much as fits followed by an ellipsis.
pub fn shorten(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room + 0.01 {
        return text.to_owned();
    }
    let mut used = advance('…') * size;
    let fits = |letter: &char| {
        used += advance(*letter) * size;
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

pub fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line, size) + width(" ", size) + width(word, size) <= room => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(shorten(word, size, room)),
        }
    }
    lines
}
