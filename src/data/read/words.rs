//! Phrases for notes and refusals.

pub(super) use crate::text::counted;

/// A user's text, shortened, and with no control character that a terminal would obey.
pub(super) fn shortened(text: &str) -> String {
    const MAX_CHARACTERS: usize = 40;
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    let ellipsis = text.chars().nth(MAX_CHARACTERS).map(|_| '…');
    text.chars().take(MAX_CHARACTERS).map(printable).chain(ellipsis).collect()
}

/// A user's text, shortened and quoted for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}
