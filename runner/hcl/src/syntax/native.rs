//! Reads native syntax into the tree.

use std::ops::Range;
use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Body, Structure};
use hcl_edit::template::{Directive, Element};
use hcl_edit::visit::Visit;
use tfcorner_model::problem::Problem;
use tfcorner_model::source::Source;
use tfcorner_proto::value::{Type, Value};

use super::block::{Block, Constant, Erasure};
use super::references::{Finder, span};
use super::tree::{Form, SyntaxTree, Term};
use crate::expression::Scope;
use crate::parse::{self, SpanOf};

pub(super) fn read(source: &Arc<Source>) -> Result<SyntaxTree, Problem> {
    let body = parse::body(source)?;
    let mut reader = Reader { source, text: &source.text, found: SyntaxTree::empty(source) };
    let mut root = SyntaxTree::empty(source).root;
    reader.body(&body, &mut root, None);
    Finder::new(&mut reader.found, &|range| range).visit_body(&body);
    Ok(SyntaxTree { root, ..reader.found })
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    text: &'a str,
    found: SyntaxTree,
}

impl Reader<'_> {
    fn body(&mut self, body: &Body, into: &mut Block, parent: Option<usize>) {
        for item in body {
            match item {
                Structure::Attribute(attribute) => {
                    let value = span(&attribute.value);
                    let own = span(&attribute.key).start..value.end;
                    let part = self.found.add_part(Form::Attribute, attribute.key.as_str(), own, value, parent);
                    self.expression(&attribute.value, part);
                    let at = self.source.span_of(&attribute.value);
                    into.attributes
                        .insert(attribute.key.to_string(), Constant { at, value: self.constant(&attribute.value) });
                }
                Structure::Block(block) => {
                    let words =
                        [block.ident.as_str()].into_iter().chain(block.labels.iter().map(|label| label.as_str()));
                    let name = words.collect::<Vec<_>>().join(".");
                    let part = self.found.add_part(Form::Block, &name, span(block), span(block), parent);
                    let labels = block.labels.iter().map(|label| label.as_str().to_owned()).collect();
                    let header = parse::header(self.source, block);
                    let mut child = Block::new(block.ident.as_str(), labels, header, (span(block), Erasure::Blank));
                    self.body(&block.body, &mut child, Some(part));
                    into.blocks.push(child);
                }
            }
        }
    }

    fn constant(&self, expression: &Expression) -> Value {
        let scope = Scope { source: self.source, row: None, keys_read: None };
        let value = match expression {
            Expression::Object(object) => (scope.entries(object).ok())
                .map(|entries| Value::object(entries.into_iter().map(|(key, _, value)| (key, self.constant(value))))),
            Expression::Array(array) => {
                Some(Value::Tuple(array.iter().map(|element| self.constant(element)).collect()))
            }
            // These would mean to us what they mean in a scenario.
            Expression::FuncCall(_) | Expression::Parenthesis(_) | Expression::Traversal(_) => None,
            _ => scope.value(expression).ok(),
        };
        value.unwrap_or_else(|| Value::unknown(Type::Dynamic))
    }

    fn expression(&mut self, expression: &Expression, owner: usize) {
        use Expression::*;
        let range = span(expression);
        if matches!(expression, Null(_) | Bool(_) | Number(_) | Variable(_)) || self.text.get(range.clone()).is_none() {
            return;
        }
        let term = self.found.terms.len();
        let is_literal = matches!(expression, String(_) | Array(_) | Object(_));
        self.found.terms.push(Term { range: range.clone(), owner, inner: Vec::new(), is_literal });
        let mut inside = Inside { reader: self, term, owner };
        match expression {
            Array(array) => array.iter().for_each(|item| inside.removable(Form::Element, "", span(item), item)),
            FuncCall(call) => call.args.iter().for_each(|item| inside.removable(Form::Piece, "", span(item), item)),
            Object(object) => {
                for (key, value) in object {
                    let name = inside.reader.text.get(span(key)).unwrap_or_default().trim_matches('"');
                    inside.removable(Form::Element, name, span(key).start..span(value.expr()).end, value.expr());
                }
            }
            StringTemplate(template) => template.iter().for_each(|element| inside.template(element)),
            HeredocTemplate(heredoc) => heredoc.template.iter().for_each(|element| inside.template(element)),
            Parenthesis(parenthesis) => inside.fixed(parenthesis.inner()),
            Conditional(choice) => {
                [&choice.cond_expr, &choice.true_expr, &choice.false_expr].into_iter().for_each(|e| inside.fixed(e));
            }
            UnaryOp(operation) => inside.fixed(&operation.expr),
            BinaryOp(operation) => [&operation.lhs_expr, &operation.rhs_expr].into_iter().for_each(|e| inside.fixed(e)),
            ForExpr(each) => {
                let always = [Some(&each.intro.collection_expr), each.key_expr.as_ref(), Some(&each.value_expr)];
                always.into_iter().flatten().for_each(|e| inside.fixed(e));
                each.cond.iter().for_each(|cond| inside.removable(Form::Piece, "", span(cond), &cond.expr));
            }
            Traversal(traversal) => {
                let is_reference = traversal.expr.is_variable();
                if !is_reference {
                    inside.fixed(&traversal.expr);
                }
                // The first two names of a reference are what it refers to.
                let shorter = traversal.operators.iter().skip(1).map(|operator| range.start..span(operator).start);
                inside.reader.found.terms[term].inner.extend(shorter);
                let keys = traversal.operators.iter().filter_map(|operator| match operator.value() {
                    hcl_edit::expr::TraversalOperator::Index(key) => Some(key),
                    _ => None,
                });
                keys.for_each(|key| inside.fixed(key));
            }
            Null(_) | Bool(_) | Number(_) | Variable(_) | String(_) => {}
        }
    }
}

/// Notes what lies directly inside one term.
struct Inside<'a, 't> {
    reader: &'a mut Reader<'t>,
    term: usize,
    owner: usize,
}

impl Inside<'_, '_> {
    fn note(&mut self, inner: &Expression, owner: usize) {
        self.reader.found.terms[self.term].inner.push(span(inner));
        self.reader.expression(inner, owner);
    }

    fn fixed(&mut self, inner: &Expression) {
        self.note(inner, self.owner);
    }

    fn removable(&mut self, form: Form, name: &str, own: Range<usize>, inner: &Expression) {
        if self.reader.text.get(own.clone()).is_some() {
            let part = self.reader.found.add_part(form, name, own, span(inner), Some(self.owner));
            self.note(inner, part);
        }
    }

    fn template(&mut self, element: &Element) {
        let range = span(element);
        if self.reader.text.get(range.clone()).is_none() {
            return;
        }
        // In a template, commas and blanks are text.
        let part = self.reader.found.add_part(Form::Piece, "", range.clone(), range.clone(), Some(self.owner));
        self.reader.found.parts[part].range = range;
        match element {
            Element::Literal(_) => {}
            Element::Interpolation(interpolation) => self.note(&interpolation.expr, part),
            Element::Directive(directive) => match &**directive {
                Directive::If(choice) => self.note(&choice.if_expr.cond_expr, part),
                Directive::For(each) => self.note(&each.for_expr.collection_expr, part),
            },
        }
    }
}
