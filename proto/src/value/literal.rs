//! Identifiers, keys and quoted strings, as Terraform's language writes them.

use std::fmt::{self, Display, Formatter, Write};

pub(super) fn is_identifier_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && name.chars().all(is_identifier_part)
}

/// The key of an entry, quoted where a bare word would be read as something else.
pub struct Key<'a>(pub &'a str);

impl Display for Key<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if is_identifier(self.0) && !matches!(self.0, "for" | "null" | "true" | "false") {
            f.write_str(self.0)
        } else {
            Quoted(self.0).fmt(f)
        }
    }
}

/// A string literal, in which nothing starts a template or controls a terminal.
pub(super) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for (offset, c) in self.0.char_indices() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", c.escape_default())?,
                '$' | '%' if self.0[offset + 1..].starts_with('{') => write!(f, "{c}{c}")?,
                _ if c.is_control() => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}

/// Reads the [`Quoted`] string at the start of `text`, and returns what follows it too.
pub(super) fn unquote(text: &str) -> Option<(String, &str)> {
    // The escapes that `Quoted` writes are JSON's, except that `${` and `%{` start with a doubled character.
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let string = strings.next()?.ok()?;
    Some((string.replace("$${", "${").replace("%%{", "%{"), &text[strings.byte_offset()..]))
}
