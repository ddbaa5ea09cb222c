//! Arrays as JSON, Python, NumPy, PyTorch and MATLAB print them.

use super::cell::is_value;
use crate::data::read::error::{Place, ReadError};
use crate::data::read::words::quoted;

/// A blank line, a comment or a Markdown fence.
pub fn is_aside(line: &str) -> bool {
    line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("//") || line.starts_with("```")
}

/// A line for each innermost list, or `None` if the text is not a printed array.
pub fn rows(text: &str) -> Result<Option<String>, ReadError> {
    // A sentence that ends in a colon may introduce it.
    let lines = || text.lines().map(str::trim).filter(|line| !is_aside(line) && !line.ends_with(':'));
    let (Some(first), Some(last)) = (lines().next(), lines().next_back()) else { return Ok(None) };
    let first = if first.ends_with('=') { "[" } else { first };
    if first.starts_with('{') && last.ends_with('}')
        || first.starts_with('[') && last.trim_end_matches(']').ends_with('}')
    {
        return Err(ReadError::Brackets("it holds objects in braces, where lists are needed".into()));
    }
    let opens = after_assignment(first).trim_start_matches(is_name).starts_with(['[', '(']);
    if !opens || !last.trim_end_matches([',', ';']).ends_with([']', ')']) {
        return Ok(None);
    }
    let uncommented = |line| {
        str::split_once(line, " #").filter(|_| !line.contains(['"', '\''])).map_or(line, |(code, _)| code)
    };
    let code = lines().map(uncommented).collect::<Vec<_>>().join("\n");
    let Some(lists) = innermost_lists(after_assignment(&code))? else { return Ok(None) };
    if lists.iter().any(|list| list.trim() == "..." || list.contains("...,") || list.contains(" ... ")) {
        return Err(abbreviated());
    }
    let row = |list: &str| list.trim().trim_end_matches(',').replace('\n', " ") + "\n";
    Ok(Some(match lists[..] {
        // MATLAB ends a row with a semicolon or a line break.
        [matrix] if matrix.contains(';') => {
            matrix.split([';', '\n']).filter(|row| !row.trim().is_empty()).map(row).collect()
        }
        [list] if list.trim().lines().rev().skip(1).any(|line| !line.ends_with(',')) => {
            let cause = "its lines may be rows, or parts of one row; end each row with a semicolon";
            return Err(ReadError::Brackets(cause.into()));
        }
        _ => lists.into_iter().map(row).collect(),
    }))
}

/// Refuses a number with a stray bracket: part of a printed array that other text kept from being read.
pub fn check_cell((place, text): &(Place, String)) -> Result<(), ReadError> {
    let bare = text.rsplit(['[', '(']).next().unwrap_or_default().trim_end_matches([']', ')', ',', ';']);
    if is_value(bare.trim()) && text.matches(['[', '(']).count() != text.matches([']', ')']).count() {
        return Err(ReadError::Brackets(format!("{place} is {}", quoted(text))));
    }
    Ok(())
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

fn after_assignment(code: &str) -> &str {
    code.trim_start_matches(is_name).trim_start().strip_prefix('=').unwrap_or(code).trim_start()
}

fn abbreviated() -> ReadError {
    ReadError::Brackets("\"...\" stands for values that were not printed".into())
}

/// `None` if there is other text among the lists, as in a table whose cells hold brackets.
fn innermost_lists(code: &str) -> Result<Option<Vec<&str>>, ReadError> {
    let refuse = |cause: &str| Err(ReadError::Brackets(cause.into()));
    // For each open bracket, whether it is a call's, such as `array(`.
    let mut open: Vec<bool> = Vec::new();
    let (mut lists, mut start, mut is_innermost, mut in_quotes) = (Vec::new(), 0, false, false);
    // The depth of the call whose keyword arguments, such as `shape=(2, 3)`, are being passed over.
    let mut keywords = None;
    for (at, c) in code.char_indices() {
        in_quotes ^= c == '"';
        if in_quotes || !"[]()".contains(c) {
            continue;
        }
        let (between, opens) = (&code[start..at], "[(".contains(c));
        start = at + 1;
        if keywords.is_none()
            && open.last() == Some(&true)
            && !is_innermost
            && between.trim_start().starts_with(',')
            && between.contains(char::is_alphabetic)
        {
            keywords = Some(open.len());
        }
        let is_call = c == '(' && between.ends_with(is_name);
        let stray = if is_call { between.trim_end_matches(is_name) } else { between };
        let stray = stray.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c));
        if keywords.is_some() {
        } else if is_innermost && !opens {
            if open.last() == Some(&true) {
                return if is_value(stray) { refuse("each number is wrapped in a call") } else { Ok(None) };
            } else if open.iter().filter(|is_call| !**is_call).count() > 2 {
                return refuse("the lists are nested more than two deep");
            }
            lists.extend((!stray.is_empty()).then_some(between));
        } else if stray == "..." {
            return Err(abbreviated());
        } else if !stray.is_empty() {
            return if open.is_empty() {
                Ok(None)
            } else {
                refuse(&format!("{} is outside the rows", quoted(stray)))
            };
        }
        if opens {
            open.push(is_call);
        } else if open.pop().is_none() {
            return refuse("one is closed that was never opened");
        }
        keywords = keywords.filter(|&depth| open.len() >= depth);
        is_innermost = opens;
    }
    if open.is_empty() { Ok(Some(lists)) } else { refuse("one is never closed") }
}
