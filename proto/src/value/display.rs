//! Values and types in the notation of Terraform's language.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write};

use super::{Marked, Path, Refinement, Step, Type, Value};

/// On one line, or indented with `{:#}`.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer { f, sensitive: &BTreeSet::new(), path: Vec::new() }.value(self)
    }
}

/// As for a value, with `(sensitive)` in place of each marked part.
impl Display for Marked {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer { f, sensitive: &self.sensitive, path: Vec::new() }.value(&self.value)
    }
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    sensitive: &'a BTreeSet<Path>,
    path: Vec<Step>,
}

impl Printer<'_, '_> {
    fn value(&mut self, value: &Value) -> fmt::Result {
        if self.sensitive.contains(self.path.as_slice()) {
            return self.f.write_str("(sensitive)");
        }
        match value {
            Value::Null(_) => self.f.write_str("null"),
            Value::Unknown(_, refinement) if refinement.is_empty() => self.f.write_str("unknown()"),
            Value::Unknown(_, refinement) => write!(self.f, "unknown({refinement})"),
            Value::Bool(flag) => write!(self.f, "{flag}"),
            Value::Number(number) => write!(self.f, "{number}"),
            Value::String(text) => write!(self.f, "{}", Quoted(text)),
            Value::List(_, elements) | Value::Tuple(elements) => self.elements("[", elements, "]"),
            Value::Set(_, elements) => self.elements("toset([", elements, "])"),
            Value::Map(_, entries) | Value::Object(entries) if entries.is_empty() => self.f.write_str("{}"),
            Value::Map(_, entries) | Value::Object(entries) => {
                self.f.write_char('{')?;
                for (position, (key, value)) in entries.iter().enumerate() {
                    self.gap(1, if position == 0 { " " } else { ", " })?;
                    write!(self.f, "{} = ", Key(key))?;
                    self.child(Step::Key(key.clone()), value)?;
                }
                self.gap(0, " ")?;
                self.f.write_char('}')
            }
        }
    }

    fn elements(&mut self, open: &str, elements: &[Value], close: &str) -> fmt::Result {
        self.f.write_str(open)?;
        for (index, element) in elements.iter().enumerate() {
            self.gap(1, if index == 0 { "" } else { ", " })?;
            self.child(Step::Index(index), element)?;
            if self.f.alternate() {
                self.f.write_char(',')?;
            }
        }
        if !elements.is_empty() {
            self.gap(0, "")?;
        }
        self.f.write_str(close)
    }

    fn child(&mut self, step: Step, value: &Value) -> fmt::Result {
        self.path.push(step);
        self.value(value)?;
        self.path.pop();
        Ok(())
    }

    /// Starts a line `deeper` levels in, or writes `inline` when all goes on one line.
    fn gap(&mut self, deeper: usize, inline: &str) -> fmt::Result {
        if self.f.alternate() {
            write!(self.f, "\n{:1$}", "", 2 * (self.path.len() + deeper))
        } else {
            self.f.write_str(inline)
        }
    }
}

impl Display for Refinement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut promises = Vec::new();
        promises.extend(self.not_null.then(|| "not_null = true".to_owned()));
        promises.extend(self.prefix.iter().map(|prefix| format!("prefix = {}", Quoted(prefix))));
        for (name, bound) in [("min", &self.min), ("max", &self.max)] {
            let Some(bound) = bound else { continue };
            promises.push(format!("{name} = {}", bound.value));
            promises.extend((!bound.inclusive).then(|| format!("{name}_inclusive = false")));
        }
        promises.extend(self.min_length.map(|length| format!("min_length = {length}")));
        promises.extend(self.max_length.map(|length| format!("max_length = {length}")));
        write!(f, "{{ {} }}", promises.join(", "))
    }
}

/// As a type constraint is written.
impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Type::Bool => f.write_str("bool"),
            Type::Number => f.write_str("number"),
            Type::String => f.write_str("string"),
            Type::Dynamic => f.write_str("any"),
            Type::List(element) => write!(f, "list({element})"),
            Type::Set(element) => write!(f, "set({element})"),
            Type::Map(element) => write!(f, "map({element})"),
            Type::Tuple(elements) => {
                f.write_str("tuple([")?;
                for (index, element) in elements.iter().enumerate() {
                    write!(f, "{}{element}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("])")
            }
            Type::Object(attributes) if attributes.is_empty() => f.write_str("object({})"),
            Type::Object(attributes) => {
                f.write_str("object({")?;
                for (index, (name, ty)) in attributes.iter().enumerate() {
                    write!(f, "{}{} = {ty}", if index == 0 { " " } else { ", " }, Key(name))?;
                }
                f.write_str(" })")
            }
        }
    }
}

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
    // The escapes that `Quoted` writes are JSON's, but for the doubled template marks.
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let string = strings.next()?.ok()?;
    Some((string.replace("$${", "${").replace("%%{", "%{"), &text[strings.byte_offset()..]))
}
