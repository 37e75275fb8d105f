//! Makes other people's text fit to show: without control characters, and of a size that can be read.

use std::borrow::Cow;

/// Spells out what a terminal would obey, what XML forbids, and what would reorder the text around it.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(unsafe_char) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if unsafe_char(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}

/// At most `limit` characters of `line`, and a word on the rest.
pub fn clipped(line: &str, limit: usize) -> Cow<'_, str> {
    match line.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}… ({} more bytes)", &line[..end], line.len() - end)),
        None => Cow::Borrowed(line),
    }
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn seconds(millis: u64) -> String {
    match millis {
        0..10_000 => format!("{:.2}s", millis as f64 / 1000.0),
        10_000..120_000 => format!("{}s", millis / 1000),
        _ => format!("{}m {:02}s", millis / 60_000, millis / 1000 % 60),
    }
}
