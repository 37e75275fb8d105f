//! An expression in either syntax, cut down to what tells where its value comes from.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use hcl_edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl_edit::template::{Directive, Element};
use serde_json::value::RawValue;
use tfcorner_model::role::Role;
use tfcorner_model::source::Source;
use tfcorner_proto::value::{Value, json};

use crate::expression::Scope;
use crate::parse;

/// JSON nests without limit, and what lies deeper than this is taken as one literal.
const DEEPEST: usize = 64;

/// One step into a value: an attribute, a key or an index. `None` stands for any.
pub(crate) type Key = Option<String>;

#[derive(Debug)]
pub(crate) struct Expr {
    /// In the file.
    pub range: Range<usize>,
    pub shape: Shape,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Literal(Value),
    /// What a template has between its interpolations.
    Text(String),
    Template(Vec<Expr>),
    Tuple(Vec<Expr>),
    Object(Vec<(Key, Expr)>),
    /// The first name of a reference.
    Name(String),
    Access(Box<Expr>, Vec<Key>),
    Call(String, Vec<Expr>),
    /// One of these: the results of a conditional. With none, the value comes from no literal.
    Either(Vec<Expr>),
    /// The name of each element, the collection, and what is made of each element.
    For(String, Box<Expr>, Box<Expr>),
}

impl Expr {
    /// The expression that is written at `range`.
    pub fn at(source: &Source, range: Range<usize>) -> Option<Self> {
        let text = source.text.get(range.clone())?;
        if source.name.ends_with(".json")
            && let Ok(value) = serde_json::from_str::<&RawValue>(text)
        {
            return Some(from_json(source, value, 0));
        }
        native(text, &|inner| range.start + inner.start..range.start + inner.end)
    }

    /// The text of a string that has no interpolation.
    pub fn as_str(&self) -> Option<&str> {
        match &self.shape {
            Shape::Literal(value) => value.as_str(),
            _ => None,
        }
    }

    /// Its value, if all of it is written out.
    pub fn constant(&self) -> Option<Value> {
        match &self.shape {
            Shape::Literal(value) => Some(value.clone()),
            Shape::Tuple(elements) => elements.iter().map(Self::constant).collect::<Option<_>>().map(Value::Tuple),
            Shape::Object(entries) => {
                let entries = entries.iter().map(|(key, value)| Some((key.clone()?, value.constant()?)));
                entries.collect::<Option<_>>().map(Value::Object)
            }
            _ => None,
        }
    }

    /// The expressions directly inside it.
    pub fn inner(&self) -> Vec<&Self> {
        match &self.shape {
            Shape::Literal(_) | Shape::Text(_) | Shape::Name(_) => Vec::new(),
            Shape::Template(all) | Shape::Tuple(all) | Shape::Call(_, all) | Shape::Either(all) => all.iter().collect(),
            Shape::Object(entries) => entries.iter().map(|(_, value)| value).collect(),
            Shape::Access(base, _) => vec![base],
            Shape::For(_, collection, each) => vec![collection, each],
        }
    }

    /// A whole text as a template, each part of which is placed at `range`.
    pub fn of_template(text: &str, range: &Range<usize>) -> Option<Self> {
        let template = hcl_edit::parser::parse_template(text).ok()?;
        let reader = Reader { source: &Source::new("", text), place: &|_| range.clone() };
        Some(Self { range: range.clone(), shape: reader.template(template.iter()) })
    }
}

/// `place` leads from a range in `text` to one in the file.
fn native(text: &str, place: &dyn Fn(Range<usize>) -> Range<usize>) -> Option<Expr> {
    // In parentheses an expression may go over several lines, as it may have done where it stood.
    const LEAD: &str = "x = (";
    let source = Source::new("", format!("{LEAD}{text}\n)\n"));
    let body = parse::body(&source).ok()?;
    let inside = |at: usize| at.saturating_sub(LEAD.len()).min(text.len());
    let reader = Reader { source: &source, place: &|range| place(inside(range.start)..inside(range.end)) };
    Some(reader.expression(&body.get_attribute("x")?.value))
}

fn from_json(source: &Source, value: &RawValue, depth: usize) -> Expr {
    let text = value.get();
    let start = text.as_ptr().addr() - source.text.as_ptr().addr();
    let (range, inner) = (start..start + text.len(), |value| from_json(source, value, depth + 1));
    let shape = if depth < DEEPEST
        && let Ok(elements) = serde_json::from_str::<Vec<&RawValue>>(text)
    {
        Shape::Tuple(elements.into_iter().map(inner).collect())
    } else if depth < DEEPEST
        && let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(text)
    {
        Shape::Object(members.into_iter().map(|(key, value)| (Some(key), inner(value))).collect())
    } else {
        let value = json::parse(text.as_bytes()).ok().and_then(|tree| json::untyped(&tree).ok());
        // The strings of a variables file are not templates.
        let template = match value.as_ref().and_then(Value::as_str) {
            Some(text) if text.contains("${") && Role::of(&source.name) != Some(Role::Variables) => {
                Expr::of_template(text, &(range.start + 1..range.end - 1))
            }
            _ => None,
        };
        template.map(|template| template.shape).or(value.map(Shape::Literal)).unwrap_or(Shape::Either(Vec::new()))
    };
    Expr { range, shape }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    place: &'a dyn Fn(Range<usize>) -> Range<usize>,
}

impl Reader<'_> {
    fn expr(&self, node: &impl hcl_edit::Span, shape: Shape) -> Expr {
        Expr { range: (self.place)(node.span().unwrap_or_default()), shape }
    }

    fn literal(&self, expression: &Expression) -> Option<Value> {
        Scope { source: self.source, row: None, keys_read: None }.value(expression).ok()
    }

    fn key(&self, expression: &Expression) -> Key {
        match expression {
            Expression::String(text) => Some(text.to_string()),
            Expression::Number(number) => Some(number.value().to_string()),
            _ => None,
        }
    }

    fn expression(&self, expression: &Expression) -> Expr {
        use Expression::*;
        let boxed = |inner| Box::new(self.expression(inner));
        let shape = match expression {
            Parenthesis(inner) => return self.expression(inner.inner()),
            Null(_) | Bool(_) | Number(_) | String(_) | UnaryOp(_) => {
                self.literal(expression).map_or(Shape::Either(Vec::new()), Shape::Literal)
            }
            StringTemplate(template) => {
                self.literal(expression).map_or_else(|| self.template(template.iter()), Shape::Literal)
            }
            HeredocTemplate(heredoc) => {
                self.literal(expression).map_or_else(|| self.template(heredoc.template.iter()), Shape::Literal)
            }
            Array(array) => Shape::Tuple(array.iter().map(|element| self.expression(element)).collect()),
            Object(object) => {
                let key = |key: &ObjectKey| match key {
                    ObjectKey::Ident(name) => Some(name.to_string()),
                    ObjectKey::Expression(key) => self.key(key),
                };
                Shape::Object(object.iter().map(|(name, value)| (key(name), self.expression(value.expr()))).collect())
            }
            Variable(name) => Shape::Name(name.to_string()),
            Traversal(traversal) => {
                let keys = traversal.operators.iter().map(|operator| match operator.value() {
                    TraversalOperator::GetAttr(name) => Some(name.to_string()),
                    TraversalOperator::Index(key) => self.key(key),
                    TraversalOperator::LegacyIndex(index) => Some(index.value().to_string()),
                    TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => None,
                });
                Shape::Access(boxed(&traversal.expr), keys.collect())
            }
            FuncCall(call) => {
                Shape::Call(call.name.name.to_string(), call.args.iter().map(|it| self.expression(it)).collect())
            }
            Conditional(choice) => {
                Shape::Either(vec![self.expression(&choice.true_expr), self.expression(&choice.false_expr)])
            }
            ForExpr(each) => Shape::For(
                each.intro.value_var.to_string(),
                boxed(&each.intro.collection_expr),
                boxed(&each.value_expr),
            ),
            BinaryOp(_) => Shape::Either(Vec::new()),
        };
        self.expr(expression, shape)
    }

    fn template<'e>(&self, elements: impl Iterator<Item = &'e Element>) -> Shape {
        let piece = |element: &Element| match element {
            Element::Literal(text) => self.expr(element, Shape::Text(text.to_string())),
            Element::Interpolation(inner) => self.expression(&inner.expr),
            Element::Directive(directive) => {
                let bodies = match &**directive {
                    Directive::If(choice) => [&choice.if_expr.template]
                        .into_iter()
                        .chain(choice.else_expr.iter().map(|it| &it.template))
                        .collect(),
                    Directive::For(each) => vec![&each.for_expr.template],
                };
                let bodies = bodies.into_iter().map(|body| self.expr(element, self.template(body.iter())));
                self.expr(element, Shape::Either(bodies.collect()))
            }
        };
        Shape::Template(elements.map(piece).collect())
    }
}
