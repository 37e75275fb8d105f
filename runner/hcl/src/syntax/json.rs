//! Reads JSON configuration into the tree.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use hcl_edit::visit::Visit;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use tfcorner_model::problem::Problem;
use tfcorner_model::source::{Source, Span};
use tfcorner_proto::value::{Type, Value, json};

use super::block::{Block, Constant, Erasure};
use super::references::Finder;
use super::tree::{Form, SyntaxTree};

/// JSON nests without limit, and what lies deeper than this is taken as one part.
const DEEPEST: usize = 64;

/// The keys whose strings are references as they stand, and not templates.
const BARE_REFERENCES: [&str; 4] = ["depends_on", "replace_triggered_by", "from", "to"];

/// JSON does not tell blocks from attributes. These are the blocks that matter to us: parent, kind, number of labels.
const JSON_BLOCKS: &[(&str, &str, usize)] = &[
    ("", "terraform", 0),
    ("", "resource", 2),
    ("", "data", 2),
    ("", "ephemeral", 2),
    ("", "action", 2),
    ("", "list", 2),
    ("", "module", 1),
    ("", "provider", 1),
    ("", "variable", 1),
    ("", "output", 1),
    ("", "locals", 0),
    ("", "moved", 0),
    ("", "check", 1),
    ("", "removed", 0),
    ("", "import", 0),
    ("", "run", 1),
    ("", "component", 1),
    ("", "stack", 1),
    ("", "required_providers", 0),
    ("run", "module", 0),
    ("run", "backend", 1),
    ("check", "data", 2),
    ("resource", "provisioner", 1),
    ("removed", "provisioner", 1),
    ("terraform", "backend", 1),
    ("terraform", "cloud", 0),
    ("terraform", "state_store", 1),
    ("terraform", "required_providers", 0),
    ("terraform", "encryption", 0),
    ("encryption", "key_provider", 2),
    ("encryption", "method", 2),
];

pub(super) fn read(source: &Arc<Source>) -> Result<SyntaxTree, Problem> {
    crate::parse::confirm_size(source)?;
    let mut reader = Reader { source, found: SyntaxTree::empty(source) };
    let value: &RawValue = serde_json::from_str(&source.text).map_err(|error| reader.invalid(&error))?;
    let mut root = SyntaxTree::empty(source).root;
    reader.value(value, None, Meaning::Bodies(&mut root))?;
    Ok(SyntaxTree { root, ..reader.found })
}

/// What a JSON value stands for.
enum Meaning<'b, 'a> {
    /// The inside of this block.
    Bodies(&'b mut Block),
    /// Blocks, or the labels that lead to them.
    Blocks { header: Header<'a>, into: &'b mut Vec<Block> },
    /// An attribute's value, or a part of one.
    Expression { is_reference: bool },
}

/// A block's header, as far as it has been read.
#[derive(Clone)]
struct Header<'a> {
    kind: &'static str,
    key: &'a RawValue,
    labels: Vec<String>,
    label_count: usize,
    /// Where its last label begins.
    start: usize,
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    found: SyntaxTree,
}

/// A JSON object's members with their text. Unlike a map it keeps a key that is repeated, as engines do.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Reader<'a> {
    /// Wherever an object may stand, so may null or an array of objects. Engines also take, in place of a block's body,
    /// an array of objects that they merge; reading each as a block of its own sees all that they see.
    fn value(
        &mut self,
        value: &'a RawValue,
        parent: Option<usize>,
        mut meaning: Meaning<'_, 'a>,
    ) -> Result<(), Problem> {
        let at = self.span(value);
        let invalid = |error: serde_json::Error| at.problem(format!("invalid JSON configuration: {error}"));
        let is_too_deep = parent.is_some_and(|parent| self.found.parts[parent].depth >= DEEPEST);
        match (value.get().as_bytes().first(), &mut meaning) {
            (_, Meaning::Expression { .. }) if is_too_deep => {}
            _ if is_too_deep => return Err(at.problem("invalid JSON configuration: expected an object")),
            (Some(b'['), _) => {
                for element in serde_json::from_str::<Vec<&RawValue>>(value.get()).map_err(invalid)? {
                    let range = self.span(element).range;
                    let part = self.found.add_part(Form::Element, "", range.clone(), range, parent);
                    self.value(element, Some(part), meaning.reborrow())?;
                }
            }
            (Some(b'"'), Meaning::Expression { is_reference }) => self.string(value, *is_reference),
            (Some(b'{'), Meaning::Blocks { header, into }) if header.labels.len() == header.label_count => {
                let key = self.span(header.key);
                let mut block =
                    Block::new(header.kind, header.labels.clone(), key.clone(), (key.range, Erasure::Comment));
                block.range = header.start..at.range.end;
                self.value(value, parent, Meaning::Bodies(&mut block))?;
                into.push(block);
            }
            (Some(b'{'), _)
            | (Some(b'"' | b't' | b'f' | b'-' | b'0'..=b'9'), Meaning::Bodies(_) | Meaning::Blocks { .. }) => {
                for (key, inner) in serde_json::from_str::<Members>(value.get()).map_err(invalid)?.0 {
                    self.member(key, inner, parent, meaning.reborrow())?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn member(
        &mut self,
        key: &'a RawValue,
        value: &'a RawValue,
        parent: Option<usize>,
        of: Meaning<'_, 'a>,
    ) -> Result<(), Problem> {
        let (name, start, at) = (self.key(key)?, self.span(key).range.start, self.span(value));
        let part = self.found.add_part(Form::Element, &name, start..at.range.end, at.range.clone(), parent);
        let expression = Meaning::Expression { is_reference: BARE_REFERENCES.contains(&name.as_str()) };
        let meaning = match of {
            Meaning::Expression { .. } => expression,
            Meaning::Blocks { mut header, into } => {
                header.labels.push(name);
                Meaning::Blocks { header: Header { start, ..header }, into }
            }
            Meaning::Bodies(_) if name == "//" => return Ok(()),
            Meaning::Bodies(block) => {
                match JSON_BLOCKS.iter().find(|(parent, kind, _)| *parent == block.kind && *kind == name) {
                    Some(&(_, kind, label_count)) => {
                        let header = Header { kind, key, labels: Vec::new(), label_count, start };
                        Meaning::Blocks { header, into: &mut block.blocks }
                    }
                    None => {
                        block.attributes.insert(name, Constant { at, value: constant(value) });
                        expression
                    }
                }
            }
        };
        self.value(value, Some(part), meaning)
    }

    fn string(&mut self, value: &RawValue, is_reference: bool) {
        let (range, has_escapes) = (self.span(value).range, value.get().contains('\\'));
        let Ok(text) = serde_json::from_str::<String>(value.get()) else { return };
        let start = range.start + 1;
        let place =
            |inner: Range<usize>| if has_escapes { range.clone() } else { start + inner.start..start + inner.end };
        if is_template(&text) {
            if let Ok(template) = hcl_edit::parser::parse_template(&text) {
                Finder::new(&mut self.found, &place).visit_template(&template);
            }
        } else if is_reference && let Ok(expression) = hcl_edit::parser::parse_expr(&text) {
            Finder::new(&mut self.found, &place).visit_expr(&expression);
        }
    }

    fn key(&self, key: &RawValue) -> Result<String, Problem> {
        serde_json::from_str(key.get()).map_err(|error| self.span(key).problem(format!("invalid JSON: {error}")))
    }

    fn span(&self, part: &RawValue) -> Span {
        let start = part.get().as_ptr().addr() - self.source.text.as_ptr().addr();
        self.source.span(start..start + part.get().len())
    }

    fn invalid(&self, error: &serde_json::Error) -> Problem {
        let line: usize =
            self.source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let start = line + error.column().saturating_sub(1);
        self.source.span(start..start + 1).problem(format!("invalid JSON: {error}"))
    }
}

impl<'a> Meaning<'_, 'a> {
    fn reborrow(&mut self) -> Meaning<'_, 'a> {
        match self {
            Self::Bodies(block) => Meaning::Bodies(block),
            Self::Blocks { header, into } => Meaning::Blocks { header: header.clone(), into },
            Self::Expression { is_reference } => Meaning::Expression { is_reference: *is_reference },
        }
    }
}

fn is_template(text: &str) -> bool {
    text.contains("${") || text.contains("%{")
}

fn constant(value: &RawValue) -> Value {
    let tree = json::parse(value.get().as_bytes()).ok();
    let constant = tree.and_then(|tree| json::untyped(&tree).ok());
    constant.filter(|value| !value.as_str().is_some_and(is_template)).unwrap_or_else(|| Value::unknown(Type::Dynamic))
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
