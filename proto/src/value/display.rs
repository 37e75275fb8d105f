//! Values and types in the notation of Terraform's language.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write};

use super::literal::{Key, Quoted};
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
                    self.separator(1, if position == 0 { " " } else { ", " })?;
                    write!(self.f, "{} = ", Key(key))?;
                    self.child(Step::Key(key.clone()), value)?;
                }
                self.separator(0, " ")?;
                self.f.write_char('}')
            }
        }
    }

    fn elements(&mut self, open: &str, elements: &[Value], close: &str) -> fmt::Result {
        self.f.write_str(open)?;
        for (index, element) in elements.iter().enumerate() {
            self.separator(1, if index == 0 { "" } else { ", " })?;
            self.child(Step::Index(index), element)?;
            if self.f.alternate() {
                self.f.write_char(',')?;
            }
        }
        if !elements.is_empty() {
            self.separator(0, "")?;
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
    fn separator(&mut self, deeper: usize, inline: &str) -> fmt::Result {
        if self.f.alternate() {
            write!(self.f, "\n{:1$}", "", 2 * (self.path.len() + deeper))
        } else {
            self.f.write_str(inline)
        }
    }
}

impl Display for Refinement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if self.not_null {
            parts.push("not_null = true".to_owned());
        }
        if let Some(prefix) = &self.prefix {
            parts.push(format!("prefix = {}", Quoted(prefix)));
        }
        for (name, bound) in [("min", &self.min), ("max", &self.max)] {
            let Some(bound) = bound else { continue };
            parts.push(format!("{name} = {}", bound.value));
            if !bound.inclusive {
                parts.push(format!("{name}_inclusive = false"));
            }
        }
        for (name, length) in [("min_length", self.min_length), ("max_length", self.max_length)] {
            if let Some(length) = length {
                parts.push(format!("{name} = {length}"));
            }
        }
        write!(f, "{{ {} }}", parts.join(", "))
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
