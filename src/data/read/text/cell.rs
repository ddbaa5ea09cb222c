//! What one cell says.

use crate::data::read::classes::Class;
use crate::data::read::reading::Decimal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f32),
    /// `true`, `false`, `yes` or `no`.
    Word(f32),
    /// `t`, `f`, `y` or `n`, which is a value only in a column with no numbers.
    Letter(f32),
    Blank,
    /// Marked as unknown.
    Missing,
    Text,
}

impl Cell {
    pub fn parse(text: &str, decimal: Decimal) -> Self {
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        match text.as_bytes() {
            [] => Self::Blank,
            [digit @ b'0'..=b'9'] => Self::Number(f32::from(digit - b'0')),
            [b't' | b'T' | b'y' | b'Y'] => Self::Letter(1.0),
            [b'f' | b'F' | b'n' | b'N'] => Self::Letter(0.0),
            _ => match number(text, decimal) {
                Some(value) => Self::Number(value),
                None if is_any(&["true", "yes"]) => Self::Word(1.0),
                None if is_any(&["false", "no"]) => Self::Word(0.0),
                None if is_any(&["?", "na", "n/a", "#n/a", "<na>", "nan", "null"]) => Self::Missing,
                None => Self::Text,
            },
        }
    }

    /// With either decimal mark, for when it is not yet known.
    pub fn guess(text: &str) -> Self {
        match Self::parse(text, Decimal::Point) {
            Self::Text if text.contains([',', '.']) => Self::parse(text, Decimal::Comma),
            cell => cell,
        }
    }

    /// Of a number or a word.
    pub fn value(self) -> Option<f32> {
        if let Self::Number(value) | Self::Word(value) = self { Some(value) } else { None }
    }
}

pub fn is_value(text: &str) -> bool {
    Cell::guess(text).value().is_some()
}

pub fn class(text: &str) -> Option<Class> {
    // Where both marks fit, a comma is a decimal mark. The order of classes is part of the labelled hash.
    let decimal = if text.contains(',') { Decimal::Comma } else { Decimal::Point };
    match Cell::parse(text, decimal) {
        Cell::Blank | Cell::Missing => None,
        cell => Some((cell.value().unwrap_or(f32::INFINITY), text.into())),
    }
}

/// A finite number. The other mark, an apostrophe or a no-break space may separate its thousands.
pub fn number(text: &str, decimal: Decimal) -> Option<f32> {
    let finite =
        |text: &str| text.parse::<f64>().ok().map(|value| value as f32).filter(|value| value.is_finite());
    let other = if decimal == Decimal::Point { ',' } else { '.' };
    if text.bytes().all(|byte| byte.is_ascii() && ![b',', b'\'', other as u8].contains(&byte)) {
        return finite(text);
    }
    let (whole, fraction) = text.split_once(decimal.mark()).unwrap_or((text, "0"));
    let thousands = [other, '\'', '’', '\u{A0}', '\u{202F}'];
    if let Some((first, rest)) = whole.trim_start_matches(['+', '-', '−']).split_once(thousands) {
        let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first);
        if !(starts_well && rest.split(thousands).all(|group| group.len() == 3 && is_digits(group))) {
            return None;
        }
    }
    if !whole.contains(|c: char| c.is_ascii_digit()) && !text.contains(decimal.mark()) || text.ends_with(',')
    {
        return None;
    }
    let whole = whole.replace(thousands, "");
    finite(
        &if text.contains(decimal.mark()) { format!("{whole}.{fraction}") } else { whole }.replace('−', "-"),
    )
}

/// Whether a cell is this value, rounded to the digits that it shows.
pub fn shows(text: &str, decimal: Decimal, value: f64) -> bool {
    let digits = text.split_once(decimal.mark()).map_or(0, |(_, fraction)| fraction.len());
    // The second term allows for the rounding of each term of a sum to 32 bits.
    let tolerance = 0.51 / libm::pow(10.0, digits as f64) + 1e-5 * (1.0 + value.abs());
    number(text, decimal).is_some_and(|shown| (f64::from(shown) - value).abs() <= tolerance)
}
