//! Literals, templates, types and `row.NAME`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall, Object, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::structure;
use hcl_edit::template::{Element, StringTemplate};
use tfcorner_model::pattern::Pattern;
use tfcorner_model::problem::Problem;
use tfcorner_model::source::{Source, Span};
use tfcorner_model::suggest;
use tfcorner_proto::value::{Number, Text, Type, Value};

use super::heredoc;
use crate::parse::SpanOf;

const TYPES: [&str; 9] = ["string", "number", "bool", "any", "list", "set", "map", "tuple", "object"];

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub source: &'a Arc<Source>,
    /// A row's keys are evaluated where they are used, so one may be a value, a matcher or a type.
    pub row: Option<&'a structure::Body>,
    /// Hears of each key that is read from the row.
    pub keys_read: Option<&'a RefCell<BTreeSet<String>>>,
}

impl<'a> Scope<'a> {
    pub fn pattern(self, expression: &'a Expression) -> Result<Pattern, Problem> {
        let (scope, expression) = self.resolve(expression)?;
        let at = self.source.span_of(expression);
        let exact = |value: Value| Ok(Pattern::Exact(value));
        match expression {
            Expression::Null(_) => exact(Value::Null(Type::Dynamic)),
            Expression::Bool(value) => exact((**value).into()),
            Expression::Number(_) => exact(number(&at, at.text())?),
            Expression::UnaryOp(op) if *op.operator == UnaryOperator::Neg && op.expr.is_number() => {
                exact(number(&at, &format!("-{}", self.source.span_of(&op.expr).text()))?)
            }
            Expression::String(text) => exact(text.as_str().into()),
            Expression::StringTemplate(template) => {
                let text = |piece| match piece {
                    Piece::Literal(text) => Ok(text.to_owned()),
                    Piece::Interpolation(inner) => scope.interpolate(inner),
                };
                exact(pieces(template, &at)?.into_iter().map(text).collect::<Result<String, _>>()?.into())
            }
            Expression::HeredocTemplate(_) => {
                let lookup = |key: &str| Scope { row: None, ..scope }.interpolate(scope.row_key(key, &at)?);
                exact(heredoc::text(&at, lookup)?.into())
            }
            Expression::Array(array) => {
                array.iter().map(|element| scope.pattern(element)).collect::<Result<_, _>>().map(Pattern::Sequence)
            }
            Expression::Object(object) => {
                let entries =
                    scope.entries(object)?.into_iter().map(|(key, _, value)| Ok((key, scope.pattern(value)?)));
                entries.collect::<Result<_, _>>().map(Pattern::Mapping)
            }
            Expression::FuncCall(call) => scope.call(call, &at),
            Expression::Variable(name) => Err(at
                .problem(format!("`{}` is not a value", name.as_str()))
                .help("put text in quotes; a matcher is a call, such as `unknown()`")),
            _ => Err(at
                .problem("a scenario cannot evaluate this")
                .help("expressions are literals, matchers and `row.NAME`")),
        }
    }

    pub fn value(self, expression: &'a Expression) -> Result<Value, Problem> {
        self.pattern(expression)?.into_value().map_err(|message| self.source.span_of(expression).problem(message))
    }

    pub fn ty(self, expression: &'a Expression) -> Result<Type, Problem> {
        let (scope, expression) = self.resolve(expression)?;
        let at = self.source.span_of(expression);
        let malformed = || at.problem("this must be a type").help("write it without quotes, such as `list(string)`");
        let (name, argument) = match expression {
            Expression::Variable(name) => (name.as_str(), None),
            Expression::FuncCall(call) if call.args.len() == 1 => (function_name(call, &at)?, call.args.get(0)),
            _ => return Err(malformed()),
        };
        match (name, argument) {
            ("string", None) => Ok(Type::String),
            ("number", None) => Ok(Type::Number),
            ("bool", None) => Ok(Type::Bool),
            ("any", None) => Ok(Type::Dynamic),
            ("list", Some(element)) => scope.ty(element).map(Type::list),
            ("set", Some(element)) => scope.ty(element).map(Type::set),
            ("map", Some(element)) => scope.ty(element).map(Type::map),
            ("tuple", Some(Expression::Array(elements))) => {
                elements.iter().map(|element| scope.ty(element)).collect::<Result<Vec<_>, _>>().map(Type::tuple)
            }
            ("object", Some(Expression::Object(object))) => {
                let attributes = scope.entries(object)?.into_iter().map(|(key, _, ty)| Ok((key, scope.ty(ty)?)));
                attributes.collect::<Result<Vec<_>, _>>().map(Type::object)
            }
            _ if TYPES.contains(&name) => Err(malformed()),
            _ => Err(at.problem(format!("unknown type `{name}`")).help(suggest::advice(name, TYPES))),
        }
    }

    /// Looks through parentheses and `row.NAME`. A row's own keys cannot read the row, which rules out cycles.
    pub fn resolve(self, expression: &'a Expression) -> Result<(Self, &'a Expression), Problem> {
        match expression {
            Expression::Parenthesis(inner) => self.resolve(inner.inner()),
            Expression::Traversal(traversal) if traversal.expr.as_variable().is_some_and(|v| v.as_str() == "row") => {
                let at = self.source.span_of(expression);
                match traversal.operators.as_slice() {
                    [only] if let TraversalOperator::GetAttr(key) = &**only => {
                        Self { row: None, ..self }.resolve(self.row_key(key.as_str(), &at)?)
                    }
                    _ => Err(at.problem("a row is read one whole key at a time, as `row.NAME`")),
                }
            }
            _ => Ok((self, expression)),
        }
    }

    fn row_key(self, key: &str, at: &Span) -> Result<&'a Expression, Problem> {
        let row = self.row.ok_or_else(|| at.problem("there is no row to read here").help("add `row` blocks"))?;
        if let Some(keys_read) = self.keys_read {
            keys_read.borrow_mut().insert(key.to_owned());
        }
        row.get_attribute(key).map(|found| &found.value).ok_or_else(|| {
            let help = suggest::advice(key, row.attributes().map(|attribute| attribute.key.as_str()));
            at.problem(format!("a row has no key `{key}`")).help(help)
        })
    }

    pub fn entries(self, object: &'a Object) -> Result<Vec<(String, Span, &'a Expression)>, Problem> {
        let mut seen = BTreeSet::new();
        let entries = object.iter().map(|(key, value)| {
            let at = self.source.span_of(key);
            let name = match key {
                ObjectKey::Ident(name) => Text::from(name.as_str()).to_string(),
                ObjectKey::Expression(key) => self.interpolate(key)?,
            };
            if !seen.insert(name.clone()) {
                return Err(at.problem(format!("the key `{name}` is given twice")));
            }
            Ok((name, at, value.expr()))
        });
        entries.collect()
    }

    fn interpolate(self, expression: &'a Expression) -> Result<String, Problem> {
        let text = self.value(expression)?.convert(&Type::String).ok();
        let text = text.as_ref().and_then(Value::as_str).map(str::to_owned);
        text.ok_or_else(|| self.source.span_of(expression).problem("this must be a string, number or bool"))
    }
}

pub(super) enum Piece<'a> {
    Literal(&'a str),
    Interpolation(&'a Expression),
}

/// The pieces of the template at `at`, without the white space that its strip markers take.
pub(super) fn pieces<'a>(template: &'a StringTemplate, at: &Span) -> Result<Vec<Piece<'a>>, Problem> {
    let (mut pieces, mut literal, mut strip_next) = (Vec::new(), "", false);
    for element in template.iter() {
        match element {
            Element::Literal(next) => literal = if strip_next { next.trim_start() } else { next },
            Element::Interpolation(inner) => {
                pieces.push(Piece::Literal(if inner.strip.strip_start() { literal.trim_end() } else { literal }));
                pieces.push(Piece::Interpolation(&inner.expr));
                (literal, strip_next) = ("", inner.strip.strip_end());
            }
            Element::Directive(_) => return Err(at.problem("a scenario has no template directives")),
        }
    }
    pieces.push(Piece::Literal(literal));
    Ok(pieces)
}

pub(super) fn function_name<'a>(call: &'a FuncCall, at: &Span) -> Result<&'a str, Problem> {
    if call.name.is_namespaced() || call.args.expand_final() {
        return Err(at.problem("a scenario has neither provider functions nor `...`"));
    }
    Ok(call.name.name.as_str())
}

fn number(at: &Span, digits: &str) -> Result<Value, Problem> {
    let digits: String = digits.split_whitespace().collect();
    digits.parse::<Number>().map(Value::from).map_err(|error| at.problem(error))
}
