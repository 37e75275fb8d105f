//! The blocks and constant attributes of a configuration file, in native syntax or JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::structure;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use tfcorner_proto::value::{Type, Value, json};

use super::body::header;
use super::eval::Scope;
use super::source::{Problem, Source, Span};

/// A block. A file is one with no kind.
#[derive(Debug)]
pub struct Node {
    pub kind: String,
    pub labels: Vec<String>,
    /// The header.
    pub at: Span,
    /// The edit that takes the block out of its file and leaves every other line where it was.
    pub erasure: (Range<usize>, Erasure),
    pub attributes: BTreeMap<String, Constant>,
    pub blocks: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
pub enum Erasure {
    /// Blank the range.
    Blank,
    /// The range is a JSON key: rename it to `"//"`, which marks a comment.
    Comment,
}

#[derive(Debug)]
pub struct Constant {
    pub at: Span,
    /// Unknown wherever it takes an engine to evaluate the expression.
    pub value: Value,
}

impl Node {
    pub fn children<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Node> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.attributes.get(name).map(|constant| &constant.value)
    }

    /// Whether it is a variable or an output that is, or may be, sensitive or ephemeral.
    pub fn is_secret(&self) -> bool {
        ["sensitive", "ephemeral"].iter().any(|key| self.value(key).is_some_and(|flag| *flag != false.into()))
    }

    fn new(kind: &str, labels: Vec<String>, at: Span, erasure: (Range<usize>, Erasure)) -> Self {
        Self { kind: kind.to_owned(), labels, at, erasure, attributes: BTreeMap::new(), blocks: Vec::new() }
    }
}

/// Reads a file in the syntax that its name implies. Only the attributes for which `wanted(kind, name)` holds are
/// evaluated, where `kind` is that of their block.
pub fn read(source: &Arc<Source>, wanted: fn(&str, &str) -> bool) -> Result<Node, Problem> {
    let reader = Reader { source, wanted };
    let mut file = Node::new("", Vec::new(), source.span(0..0), (0..0, Erasure::Blank));
    if source.name.ends_with(".json") {
        let root: &RawValue = serde_json::from_str(&source.text).map_err(|error| reader.invalid(&error))?;
        for object in reader.objects(root)? {
            reader.json_body(object, &mut file)?;
        }
    } else {
        reader.native_body(&source.parse()?, &mut file);
    }
    Ok(file)
}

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
    ("", "check", 1),
    ("", "removed", 0),
    ("", "import", 0),
    ("", "run", 1),
    ("", "component", 1),
    ("", "stack", 1),
    ("", "required_providers", 0),
    ("run", "module", 0),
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

struct Reader<'a> {
    source: &'a Arc<Source>,
    wanted: fn(&str, &str) -> bool,
}

/// A JSON object's members with their text. Unlike a map it keeps a key that is repeated, as engines do.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Reader<'a> {
    fn native_body(&self, body: &structure::Body, node: &mut Node) {
        for attribute in body.attributes().filter(|attribute| (self.wanted)(&node.kind, attribute.key.as_str())) {
            let constant =
                Constant { at: self.source.span_of(&attribute.value), value: self.constant(&attribute.value) };
            node.attributes.insert(attribute.key.to_string(), constant);
        }
        for block in body.blocks() {
            let labels = block.labels.iter().map(|label| label.as_str().to_owned()).collect();
            let erasure = (self.source.span_of(block).range, Erasure::Blank);
            let mut child = Node::new(block.ident.as_str(), labels, header(self.source, block), erasure);
            self.native_body(&block.body, &mut child);
            node.blocks.push(child);
        }
    }

    fn constant(&self, expression: &Expression) -> Value {
        let scope = Scope { source: self.source, row: None };
        let value = match expression {
            Expression::Object(object) => (scope.entries(object).ok())
                .map(|entries| Value::object(entries.into_iter().map(|(key, _, value)| (key, self.constant(value))))),
            Expression::Array(array) => {
                Some(Value::Tuple(array.iter().map(|element| self.constant(element)).collect()))
            }
            // These would mean to us what they mean in a scenario.
            Expression::FuncCall(_) | Expression::Parenthesis(_) => None,
            _ => scope.value(expression).ok(),
        };
        value.unwrap_or_else(|| Value::unknown(Type::Dynamic))
    }

    fn json_body(&self, object: Members<'a>, node: &mut Node) -> Result<(), Problem> {
        for (key, value) in object.0 {
            let name = self.key(key)?;
            if let Some((_, kind, labels)) =
                JSON_BLOCKS.iter().find(|(parent, kind, _)| *parent == node.kind && *kind == name)
            {
                self.json_blocks((kind, key), *labels, Vec::new(), value, &mut node.blocks)?;
            } else if name != "//" && (self.wanted)(&node.kind, &name) {
                let tree = json::parse(value.get().as_bytes()).ok();
                let constant = tree.and_then(|tree| json::untyped(&tree).ok());
                // A string in JSON configuration is a template.
                let constant =
                    constant.filter(|value| value.as_str().is_none_or(|s| !s.contains("${") && !s.contains("%{")));
                let constant =
                    Constant { at: self.span(value), value: constant.unwrap_or_else(|| Value::unknown(Type::Dynamic)) };
                node.attributes.insert(name, constant);
            }
        }
        Ok(())
    }

    fn json_blocks(
        &self,
        (kind, key): (&str, &RawValue),
        label_count: usize,
        labels: Vec<String>,
        value: &'a RawValue,
        blocks: &mut Vec<Node>,
    ) -> Result<(), Problem> {
        for object in self.objects(value)? {
            if labels.len() == label_count {
                let at = self.span(key);
                let mut node = Node::new(kind, labels.clone(), at.clone(), (at.range, Erasure::Comment));
                self.json_body(object, &mut node)?;
                blocks.push(node);
                continue;
            }
            for (label, inner) in object.0 {
                let labels = labels.iter().cloned().chain([self.key(label)?]).collect();
                self.json_blocks((kind, key), label_count, labels, inner, blocks)?;
            }
        }
        Ok(())
    }

    /// Wherever an object may stand, so may null or an array of objects. Engines also take, in place of a block's body,
    /// an array of objects that they merge; reading each as a block of its own sees all that they see.
    fn objects(&self, value: &'a RawValue) -> Result<Vec<Members<'a>>, Problem> {
        let at = |error: serde_json::Error| self.span(value).problem(format!("invalid JSON configuration: {error}"));
        match value.get().as_bytes().first() {
            Some(b'[') => serde_json::from_str(value.get()).map_err(at),
            Some(b'n') => Ok(Vec::new()),
            _ => serde_json::from_str(value.get()).map(|object| vec![object]).map_err(at),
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
