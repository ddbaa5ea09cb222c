//! Finds a claim's words in a lesson, and reads the numbers that stand in them.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// Half of its last digit.
    pub rounding: f64,
    pub span: Range<usize>,
}

/// The number that starts at this byte, if one does. A percentage is read as a share.
pub fn number_at(text: &str, start: usize) -> Option<Number> {
    let rest = &text[start..];
    let unsigned = rest.strip_prefix(['-', '−']).unwrap_or(rest);
    let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').unwrap_or(unsigned.len());
    let digits = unsigned[..end].trim_end_matches(['.', ',']);
    let size: f64 = digits.replace(',', "").parse().ok().filter(|_| !digits.starts_with(['.', ',']))?;
    let (sign, is_share) = (rest.len() - unsigned.len(), unsigned[digits.len()..].starts_with('%'));
    let (decimals, unit) =
        (digits.split_once('.').map_or(0, |it| it.1.len()), if is_share { 0.01 } else { 1.0 });
    Some(Number {
        value: if sign > 0 { -size } else { size } * unit,
        rounding: 0.5 * unit / 10f64.powi(decimals as i32),
        span: start..start + sign + digits.len(),
    })
}

/// The numbers at each `#` of the pattern, where it first occurs.
pub fn find(pattern: &str, text: &str) -> Option<Vec<Number>> {
    let (opening, parts) = (pattern.split('#').next()?, pattern.split('#').skip(1));
    let from = |start: usize| {
        let mut at = start + opening.len();
        let next = |part: &str| {
            let number = number_at(text, at).filter(|number| text[number.span.end..].starts_with(part))?;
            at = number.span.end + part.len();
            Some(number)
        };
        parts.clone().map(next).collect()
    };
    text.match_indices(opening).find_map(|(start, _)| from(start))
}

/// The numbers that look like results: those with a point, a minus or a per cent sign, outside displayed formulas.
pub fn results(text: &str) -> Vec<Number> {
    let starts_a_word = |&start: &usize| start == 0 || text[..start].ends_with([' ', '\n', '$', '(']);
    let is_prose = |&start: &usize| text[..start].matches("$$").count().is_multiple_of(2);
    let starts = text.char_indices().map(|(start, _)| start).filter(starts_a_word).filter(is_prose);
    let is_result = |number: &Number| {
        number.value < 0.0
            || text[number.span.clone()].contains('.')
            || text[number.span.end..].starts_with('%')
    };
    starts.filter_map(|start| number_at(text, start)).filter(is_result).collect()
}

#[test]
fn numbers_are_read_with_their_sign_and_precision() {
    let text = "CD-10 ends near $-4.20$, and reads 91% of 2,000. At −7 it stops: $$x = 0.5$$";
    let read =
        |numbers: Vec<Number>| numbers.iter().flat_map(|it| [it.value, it.rounding]).collect::<Vec<_>>();
    let quoted = read(find("near $#$, and reads #% of #. At", text).unwrap());
    crate::support::assert_close(&quoted, &[-4.2, 0.005, 0.91, 0.005, 2000.0, 0.5], 1e-12);
    crate::support::assert_close(&read(results(text)), &[-4.2, 0.005, 0.91, 0.005, -7.0, 0.5], 1e-12);
    assert_eq!((find("near $#$, but", text), find("ends # near", text)), (None, None));
}
