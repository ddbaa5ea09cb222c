//! Numbers as people read them.

/// Stands for a number that is not finite. Tests look for it, since a figure should say why instead.
pub const NOT_A_NUMBER: &str = "undefined";

pub const SUPERSCRIPTS: [char; 11] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '⁻'];

/// `20,000`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let (integer, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let mut text = String::new();
    for (index, digit) in integer.chars().enumerate() {
        if index > 0 && (integer.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

/// The shortest text that reads back as the same number, with no plus sign for a link to lose.
pub fn exact(number: f64) -> String {
    if number == 0.0 || (1e-4..1e15).contains(&number.abs()) {
        format!("{number}")
    } else {
        format!("{number:e}")
    }
}

/// Three significant digits, or all those before the point.
pub fn rounded(number: f64) -> String {
    match number.abs() {
        size if !size.is_finite() => NOT_A_NUMBER.into(),
        100.0..1e6 => format!("{number:.0}"),
        _ => exact(format!("{number:.2e}").parse().unwrap_or(number)),
    }
}

/// A likelihood, to the hundredth of a nat.
pub fn nats(number: f64) -> String {
    if number.abs() < 1e6 { format!("{number:.2}") } else { rounded(number) }
}

/// A number with this many decimals, thousands apart and a true minus sign.
pub fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return NOT_A_NUMBER.into();
    }
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|digit| matches!(digit, '1'..='9'));
    format!("{}{}", if is_negative { "−" } else { "" }, grouped(digits))
}

/// Such as 2.5×10⁻⁷, or 10⁶, to at most this many decimals.
pub fn scientific(value: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$e}", value.abs());
    let Some((digits, power)) = text.split_once('e').filter(|_| value != 0.0) else {
        return fixed(value, 0);
    };
    let digits = if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { digits };
    let raised: String = power.chars().map(|c| SUPERSCRIPTS[c.to_digit(10).unwrap_or(10) as usize]).collect();
    let sign = if value < 0.0 { "−" } else { "" };
    if digits == "1" { format!("{sign}10{raised}") } else { format!("{sign}{digits}×10{raised}") }
}

/// Splits "10⁻⁷" into "10" and "−7". Few fonts have every superscript, so axes raise ordinary digits.
pub fn split_power(text: &str) -> (&str, String) {
    let base = text.trim_end_matches(SUPERSCRIPTS);
    let lower = |raised| {
        let digit = SUPERSCRIPTS.iter().position(|&letter| letter == raised);
        digit.and_then(|digit| char::from_digit(digit as u32, 10)).unwrap_or('−')
    };
    (base, text[base.len()..].chars().map(lower).collect())
}

/// A value for a read-out: integers in full, others to four figures or two decimals.
pub fn reading(value: f64) -> String {
    let size = value.abs();
    if size != 0.0 && !(1e-3..1e9).contains(&size) {
        scientific(value, 2)
    } else if value.fract() == 0.0 {
        fixed(value, 0)
    } else {
        fixed(value, (3.0 - libm::log10(size).floor()).max(2.0) as usize)
    }
}
