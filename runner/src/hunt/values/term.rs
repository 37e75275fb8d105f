//! A value as an expression builds it, with the parts that its twins disguise.

use std::fmt::Write;

use tfcorner_hcl::write::quoted;
use tfcorner_proto::value::{Key, Type};

/// What [`Spelling::SEEDED`] refers to. The `id` is unknown until it is applied.
const SEED: &str = r#"resource "terraform_data" "seed" {}

locals {
  unknown_zero = length(terraform_data.seed.id) * 0
  unknown_true = terraform_data.seed.id != ""
}
"#;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Bool(bool),
    /// As it is written, so that `-0` stays.
    Number(&'static str),
    Text(String),
    /// Of no type.
    Null,
    /// A null of the sample's type.
    NullOf(Box<Term>),
    /// An empty collection of the sample's type.
    EmptyOf(Box<Term>),
    /// A list, set or tuple.
    Sequence(Kind, Vec<Term>),
    /// A map or object.
    Mapping(Kind, Vec<(String, Term)>),
    Disguised(Disguise, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    List,
    Set,
    Tuple,
    Map,
    Object,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Disguise {
    /// Unknown, of the value's type.
    Unknown,
    /// Unknown, of no type.
    Untyped,
    /// One of two, by an unknown condition, so refined to what both have in common. This is the other.
    Either(Box<Term>),
    /// A string of which so many characters are known.
    Prefix(usize),
    /// Sensitive or ephemeral.
    Mark,
}

/// Which disguises are worn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Twin {
    Known,
    Unknown,
    Sensitive,
    /// Unknown and sensitive.
    Both,
    /// It needs `var.ephemeral_zero`: see [`Twin::EPHEMERAL_VARIABLE`].
    Ephemeral,
}

impl Twin {
    pub const EPHEMERAL_VARIABLE: &str = "variable \"ephemeral_zero\" {\n  default   = 0\n  ephemeral = true\n}\n";
    /// The engines that have ephemeral values.
    pub const EPHEMERAL_ENGINES: &str = "terraform >= 1.10 || tofu >= 1.11";

    pub fn has_unknowns(self) -> bool {
        matches!(self, Self::Unknown | Self::Both)
    }

    /// What it comes to for a probe that has unknowns and marks, or lacks them.
    pub fn within(self, has_unknowns: bool, has_marks: bool) -> Self {
        match (has_unknowns && self.has_unknowns(), has_marks && self.has_marks()) {
            (false, false) => Self::Known,
            (true, false) => Self::Unknown,
            (true, true) => Self::Both,
            (false, true) if self == Self::Ephemeral => self,
            (false, true) => Self::Sensitive,
        }
    }

    pub fn has_marks(self) -> bool {
        matches!(self, Self::Sensitive | Self::Both | Self::Ephemeral)
    }
}

/// Where unknowns come from: expressions that are unknown in the plan, and `0` and `true` when it is applied.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub zero: &'static str,
    pub yes: &'static str,
    /// A `0` whose mark the ephemeral twin takes on.
    marked_zero: &'static str,
}

impl Spelling {
    /// It needs its [`preamble`], and is known after the first apply.
    pub const SEEDED: Self =
        Self { zero: "local.unknown_zero", yes: "local.unknown_true", marked_zero: "var.ephemeral_zero" };
    /// The same, but the ephemeral twin takes its mark from a deprecated output of the module `old`.
    pub const DEPRECATED: Self = Self { marked_zero: "module.old.zero", ..Self::SEEDED };
    /// It needs nothing, and is unknown in every plan.
    pub const INLINE: Self = Self { zero: "length(uuid()) - 36", yes: "uuid() != \"\"", ..Self::SEEDED };
}

/// The blocks that `text` needs if it was spelt with [`Spelling::SEEDED`], each with an empty line after it.
pub fn preamble(text: &str) -> String {
    let is_needed = |line: &&str| line.split_once(" = ").is_none_or(|(name, _)| text.contains(name.trim()));
    let seed: String = SEED.split_inclusive('\n').filter(is_needed).collect();
    let all = [("local.unknown_", seed.as_str()), ("var.ephemeral_zero", Twin::EPHEMERAL_VARIABLE)];
    all.into_iter().filter(|(name, _)| text.contains(name)).map(|(_, blocks)| format!("{blocks}\n")).collect()
}

/// `template` with the arguments in place of `@1`, `@2` and so on.
pub fn filled(template: &str, arguments: &[String]) -> String {
    let mut pieces = template.split('@');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let (number, rest) = piece.split_at(1);
        let number: usize = number.parse().expect("a digit follows each `@` of a template");
        text + &arguments[number - 1] + rest
    })
}

impl Term {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn disguised(self, disguise: Disguise) -> Self {
        Self::Disguised(disguise, Box::new(self))
    }

    /// The plainest value of a type.
    pub fn sample(ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool(true),
            Type::Number => Self::Number("1"),
            Type::String => Self::text("a"),
            Type::Dynamic => Self::Null,
            Type::List(element) => Self::Sequence(Kind::List, vec![Self::sample(element)]),
            Type::Set(element) => Self::Sequence(Kind::Set, vec![Self::sample(element)]),
            Type::Map(element) => Self::Mapping(Kind::Map, vec![("a".to_owned(), Self::sample(element))]),
            Type::Tuple(elements) => Self::Sequence(Kind::Tuple, elements.iter().map(Self::sample).collect()),
            Type::Object(all) => {
                Self::Mapping(Kind::Object, all.iter().map(|(name, ty)| (name.clone(), Self::sample(ty))).collect())
            }
        }
    }

    /// The parts that its value is made of.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Sequence(_, elements) => elements.iter().collect(),
            Self::Mapping(_, entries) => entries.iter().map(|(_, term)| term).collect(),
            Self::Disguised(_, inner) => vec![inner],
            _ => Vec::new(),
        }
    }

    /// Whether this or any part of it passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn has_unknowns(&self) -> bool {
        self.any(&|term| matches!(term, Self::Disguised(disguise, _) if *disguise != Disguise::Mark))
    }

    pub fn has_marks(&self) -> bool {
        self.any(&|term| matches!(term, Self::Disguised(Disguise::Mark, _)))
    }

    /// Whether it is an unknown that has a null in it when it is known.
    pub fn hides_null(&self) -> bool {
        let is_null = |term: &Self| matches!(term, Self::Null | Self::NullOf(_));
        matches!(self, Self::Disguised(disguise, inner) if *disguise != Disguise::Mark && inner.any(&is_null))
    }

    /// The simplest twin that is spelt as `twin` is.
    pub fn plainest(&self, twin: Twin) -> Twin {
        twin.within(self.has_unknowns(), self.has_marks())
    }

    /// Without the disguises that it has as a whole.
    pub fn bare(&self) -> &Self {
        if let Self::Disguised(_, inner) = self { inner.bare() } else { self }
    }

    /// An expression that binds as tightly as a function call, but for a negative number.
    pub fn spelt(&self, twin: Twin, spelling: Spelling) -> String {
        let mut text = String::new();
        self.spell(twin, spelling, &mut text);
        text
    }

    fn spell(&self, twin: Twin, spelling: Spelling, out: &mut String) {
        let known = |term: &Self| term.spelt(Twin::Known, spelling);
        let wrapped = |inner: &Self, open: &str, close: &str, out: &mut String| {
            *out += open;
            inner.spell(twin, spelling, out);
            *out += close;
        };
        match self {
            Self::Bool(flag) => drop(write!(out, "{flag}")),
            Self::Number(digits) => *out += digits,
            Self::Text(text) => *out += &quoted(text),
            Self::Null => *out += "null",
            Self::NullOf(sample) => match sample.bare() {
                Self::Bool(_) => *out += "tobool(null)",
                Self::Number(_) => *out += "tonumber(null)",
                Self::Text(_) => *out += "tostring(null)",
                sample => drop(write!(out, "(true ? null : {})", known(sample))),
            },
            Self::EmptyOf(sample) => {
                let empty = if let Self::Mapping(..) = sample.bare() { "{}" } else { "[]" };
                let _ = write!(out, "(true ? {empty} : {})", known(sample));
            }
            Self::Sequence(kind, elements) => {
                *out += kind.opening();
                for (at, element) in elements.iter().enumerate() {
                    wrapped(element, if at == 0 { "" } else { ", " }, "", out);
                }
                *out += if *kind == Kind::Tuple { "]" } else { "])" };
            }
            Self::Mapping(kind, entries) => {
                *out += kind.opening();
                for (at, (key, value)) in entries.iter().enumerate() {
                    wrapped(value, &format!("{}{} = ", if at == 0 { " " } else { ", " }, Key(key)), "", out);
                }
                *out += if entries.is_empty() { "" } else { " " };
                *out += if *kind == Kind::Object { "}" } else { "})" };
            }
            Self::Disguised(disguise, inner) => match (disguise, &**inner) {
                (Disguise::Either(other), _) => {
                    let condition = if twin.has_unknowns() { spelling.yes } else { "true" };
                    wrapped(inner, &format!("({condition} ? "), &format!(" : {})", known(other)), out);
                }
                (Disguise::Mark, _) if twin == Twin::Ephemeral => {
                    wrapped(inner, "tolist([", &format!("])[{}]", spelling.marked_zero), out)
                }
                (Disguise::Mark, _) if twin.has_marks() => wrapped(inner, "sensitive(", ")", out),
                (Disguise::Mark, _) => inner.spell(twin, spelling, out),
                _ if !twin.has_unknowns() => inner.spell(twin, spelling, out),
                (Disguise::Untyped, _) => wrapped(inner, "[", &format!("][{}]", spelling.zero), out),
                (Disguise::Prefix(length), Self::Text(text)) => {
                    let at = text.char_indices().nth(*length).map_or(text.len(), |(at, _)| at);
                    // `$${` would be an escape.
                    let (start, rest) = text.split_at(text[..at].trim_end_matches('$').len());
                    let (start, rest) = (quoted(start), quoted(rest));
                    let _ = write!(out, "{}${{tolist([{rest}])[{}]}}\"", &start[..start.len() - 1], spelling.zero);
                }
                (Disguise::Unknown | Disguise::Prefix(_), _) => {
                    wrapped(inner, "tolist([", &format!("])[{}]", spelling.zero), out);
                }
            },
        }
    }
}

impl Kind {
    fn opening(self) -> &'static str {
        match self {
            Self::List => "tolist([",
            Self::Set => "toset([",
            Self::Tuple => "[",
            Self::Map => "tomap({",
            Self::Object => "{",
        }
    }
}
