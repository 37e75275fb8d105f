//! An expression as a plain tree, for code that asks how a value is used. It is the same for native syntax and JSON.

use std::ops::Range;

use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Directive, Element};
use serde_json::Value as Json;
use tfcorner_model::role::Role;
use tfcorner_model::source::Source;
use tfcorner_proto::value::{self, Type, Value};

use crate::parse;

/// An expression, without its layout.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, which may have been rounded.
    Number(String),
    /// A string with no interpolation.
    String(String),
    /// The parts of a string. Its directives are conditionals and `for` expressions.
    Template(Vec<Expr>),
    /// `[a, b]`.
    Tuple(Vec<Expr>),
    /// `{ a = b }`. A bare key is a string.
    Object(Vec<(Expr, Expr)>),
    /// The first word of a reference.
    Name(String),
    /// A value, and the way to a part of it.
    Traversal(Box<Expr>, Vec<Access>),
    /// A function's name, with any `provider::NAME::` before it, and its arguments.
    Call(String, Vec<Expr>),
    /// The condition and the two results.
    Conditional(Box<[Expr; 3]>),
    /// An operator and its one or two operands.
    Operation(Operator, Vec<Expr>),
    /// `[for ...]` or `{for ...}`.
    For(Box<For>),
}

/// One step of a traversal.
#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    /// `.name`.
    Attribute(String),
    /// `[key]`.
    Index(Expr),
    /// `[*]` or `.*`.
    Splat,
}

/// Operators, by what they ask of their operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `==`.
    Equal,
    /// `!=`.
    NotEqual,
    /// `&&`, `||` and `!`.
    Logical,
    /// Arithmetic and ordering.
    Numeric,
}

/// A `for` expression.
#[derive(Clone, Debug, PartialEq)]
pub struct For {
    /// The name of the key or index, if it has one.
    pub key_name: Option<String>,
    /// The name of the element.
    pub value_name: String,
    /// What it goes over.
    pub collection: Expr,
    /// The key of each result, if it makes an object.
    pub key: Option<Expr>,
    /// Each result.
    pub value: Expr,
    /// What follows `if`.
    pub condition: Option<Expr>,
}

impl Expr {
    /// Reads an expression in native syntax.
    pub fn parse(text: &str) -> Option<Self> {
        // A heredoc ends only at a line break, so the expression is read as an attribute.
        let body = hcl_edit::parser::parse_body(&format!("x = {text}\n")).ok()?;
        body.attributes().next().map(|attribute| Self::of(&attribute.value))
    }

    /// Reads a value of JSON configuration, whose strings are templates.
    pub fn parse_json(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().map(|tree| Self::of_json(&tree, true))
    }

    /// Reads what is written at `range`, in the syntax of the file.
    pub(crate) fn at(source: &Source, range: Range<usize>) -> Option<Self> {
        let text = source.text.get(range)?;
        // A call inside a JSON string is in native syntax, and the strings of a variables file are not templates.
        if source.name.ends_with(".json")
            && let Ok(tree) = serde_json::from_str(text)
        {
            return Some(Self::of_json(&tree, Role::of(&source.name) != Some(Role::Variables)));
        }
        // In parentheses an expression may go over several lines, as it may have done where it stood.
        let body = parse::body(&Source::new("", format!("x = ({text}\n)\n"))).ok()?;
        body.attributes().next().map(|attribute| Self::of(&attribute.value))
    }

    /// Reads the text of a template file.
    pub(crate) fn parse_template(text: &str) -> Option<Self> {
        hcl_edit::parser::parse_template(text).ok().map(|template| Self::template(template.iter()))
    }

    /// The text of a string or a number, as which it serves for a key.
    pub(crate) fn as_key(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Number(text) => Some(text),
            _ => None,
        }
    }

    /// Its value, if all of it is written out.
    pub(crate) fn constant(&self) -> Option<Value> {
        match self {
            Self::Null => Some(Value::Null(Type::Dynamic)),
            Self::Bool(flag) => Some((*flag).into()),
            Self::Number(digits) => digits.parse::<value::Number>().ok().map(Value::from),
            Self::String(text) => Some(text.as_str().into()),
            Self::Tuple(elements) => elements.iter().map(Self::constant).collect::<Option<_>>().map(Value::Tuple),
            Self::Object(entries) => {
                let entries = entries.iter().map(|(key, value)| Some((key.as_key()?.to_owned(), value.constant()?)));
                entries.collect::<Option<_>>().map(Value::Object)
            }
            _ => None,
        }
    }

    /// The expressions directly inside it.
    pub(crate) fn inner(&self) -> Vec<&Self> {
        match self {
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::String(_) | Self::Name(_) => Vec::new(),
            Self::Template(all) | Self::Tuple(all) | Self::Call(_, all) | Self::Operation(_, all) => {
                all.iter().collect()
            }
            Self::Conditional(all) => all.iter().collect(),
            Self::Object(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::Traversal(base, way) => {
                let keys =
                    way.iter().filter_map(|access| if let Access::Index(key) = access { Some(key) } else { None });
                [&**base].into_iter().chain(keys).collect()
            }
            Self::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.condition).collect()
            }
        }
    }

    /// The leading names of a reference such as `module.m[0].out`, without its keys.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Name(name) => vec![name],
            Self::Traversal(base, way) => {
                let attributes = way.iter().filter_map(|access| match access {
                    Access::Attribute(name) => Some(name.as_str()),
                    Access::Index(_) | Access::Splat => None,
                });
                match &**base {
                    Self::Name(name) => [name.as_str()].into_iter().chain(attributes).collect(),
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    fn of_json(tree: &Json, has_templates: bool) -> Self {
        let template = |text: &str| {
            let parsed = if has_templates { Self::parse_template(text) } else { None };
            parsed.unwrap_or_else(|| Self::String(text.to_owned()))
        };
        let inner = |tree| Self::of_json(tree, has_templates);
        match tree {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Self::Number(number.to_string()),
            Json::String(text) => template(text),
            Json::Array(all) => Self::Tuple(all.iter().map(inner).collect()),
            Json::Object(all) => Self::Object(all.iter().map(|(k, v)| (template(k), inner(v))).collect()),
        }
    }

    fn of(expression: &Expression) -> Self {
        match expression {
            Expression::Null(_) => Self::Null,
            Expression::Bool(flag) => Self::Bool(*flag.value()),
            Expression::Number(number) => Self::Number(number.value().to_string()),
            Expression::String(text) => Self::String(text.value().clone()),
            Expression::Array(all) => Self::Tuple(all.iter().map(Self::of).collect()),
            Expression::Object(all) => {
                let key = |key: &ObjectKey| match key {
                    ObjectKey::Ident(name) => Self::String(name.as_str().to_owned()),
                    ObjectKey::Expression(key) => Self::of(key),
                };
                Self::Object(all.iter().map(|(name, value)| (key(name), Self::of(value.expr()))).collect())
            }
            Expression::StringTemplate(template) => Self::template(template.iter()),
            Expression::HeredocTemplate(heredoc) => Self::template(heredoc.template.iter()),
            Expression::Parenthesis(inner) => Self::of(inner.inner()),
            Expression::Variable(name) => Self::Name(name.as_str().to_owned()),
            Expression::Conditional(it) => {
                Self::Conditional(Box::new([&it.cond_expr, &it.true_expr, &it.false_expr].map(Self::of)))
            }
            Expression::FuncCall(call) => {
                let words: Vec<_> = call.name.namespace.iter().chain([&call.name.name]).map(|w| w.as_str()).collect();
                Self::Call(words.join("::"), call.args.iter().map(Self::of).collect())
            }
            Expression::Traversal(traversal) => {
                let way = traversal.operators.iter().map(|operator| match operator.value() {
                    TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Access::Splat,
                    TraversalOperator::GetAttr(name) => Access::Attribute(name.as_str().to_owned()),
                    TraversalOperator::Index(key) => Access::Index(Self::of(key)),
                    TraversalOperator::LegacyIndex(index) => Access::Index(Self::Number(index.value().to_string())),
                });
                Self::Traversal(Box::new(Self::of(&traversal.expr)), way.collect())
            }
            Expression::UnaryOp(it) => {
                let is_not = *it.operator.value() == UnaryOperator::Not;
                Self::Operation(if is_not { Operator::Logical } else { Operator::Numeric }, vec![Self::of(&it.expr)])
            }
            Expression::BinaryOp(it) => {
                let operator = match it.operator.value() {
                    BinaryOperator::Eq => Operator::Equal,
                    BinaryOperator::NotEq => Operator::NotEqual,
                    BinaryOperator::And | BinaryOperator::Or => Operator::Logical,
                    _ => Operator::Numeric,
                };
                Self::Operation(operator, vec![Self::of(&it.lhs_expr), Self::of(&it.rhs_expr)])
            }
            Expression::ForExpr(it) => Self::For(Box::new(For {
                key_name: it.intro.key_var.as_ref().map(|name| name.as_str().to_owned()),
                value_name: it.intro.value_var.as_str().to_owned(),
                collection: Self::of(&it.intro.collection_expr),
                key: it.key_expr.as_ref().map(Self::of),
                value: Self::of(&it.value_expr),
                condition: it.cond.as_ref().map(|condition| Self::of(&condition.expr)),
            })),
        }
    }

    /// As in the engines, a template that is one interpolation stands for that value, of any type.
    fn template<'a>(elements: impl Iterator<Item = &'a Element>) -> Self {
        let part = |element: &Element| match element {
            Element::Literal(text) => Self::String(text.value().clone()),
            Element::Interpolation(interpolation) => Self::of(&interpolation.expr),
            Element::Directive(directive) => Self::directive(directive),
        };
        match <[Self; 1]>::try_from(elements.map(part).collect::<Vec<_>>()) {
            Ok([only]) => only,
            Err(parts) if parts.is_empty() => Self::String(String::new()),
            Err(parts) => Self::Template(parts),
        }
    }

    fn directive(directive: &Directive) -> Self {
        match directive {
            Directive::If(it) => {
                let otherwise = it.else_expr.as_ref().map_or(Self::Null, |it| Self::template(it.template.iter()));
                let then = Self::template(it.if_expr.template.iter());
                Self::Conditional(Box::new([Self::of(&it.if_expr.cond_expr), then, otherwise]))
            }
            Directive::For(it) => Self::For(Box::new(For {
                key_name: it.for_expr.key_var.as_ref().map(|name| name.as_str().to_owned()),
                value_name: it.for_expr.value_var.as_str().to_owned(),
                collection: Self::of(&it.for_expr.collection_expr),
                key: None,
                value: Self::template(it.for_expr.template.iter()),
                condition: None,
            })),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_and_native_syntax_give_one_tree() {
        let native = Expr::parse("{ a = [var.x[0].y, \"b-${f(1)}\"] }");
        assert!(native.is_some());
        assert_eq!(native, Expr::parse_json(r#"{"a": ["${var.x[0].y}", "b-${f(1)}"]}"#));
    }

    #[test]
    fn the_names_of_a_reference_leave_out_its_keys() {
        assert_eq!(Expr::parse("module.m[\"a\"].t.n[0]").unwrap().names(), ["module", "m", "t", "n"]);
        assert!(Expr::parse("f(a).b").unwrap().names().is_empty());
    }
}
