//! Phrases for notes and refusals.

/// "1 row", "2 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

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
