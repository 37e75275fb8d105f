//! Where the parts of a file lie, for those who cut its text: what can be taken out, and what can stand for what.

use std::collections::BTreeMap;
use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, FuncCall};
use hcl_edit::structure::{Body, Structure};
use hcl_edit::template::{Directive, Element};
use hcl_edit::visit::{Visit, visit_func_call};
use serde_json::value::RawValue;

/// JSON nests without limit, and what lies deeper than this is taken as one part.
const DEEPEST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Block,
    Attribute,
    /// Of a tuple or an object.
    Element,
    /// An argument, a piece of a template, or the condition of a `for`.
    Piece,
}

/// Something that can be taken out, leaving text that still parses.
#[derive(Clone, Debug)]
pub struct Part {
    pub form: Form,
    /// A block's kind and labels joined by dots, or a key.
    pub name: String,
    /// With the comma after it, and its whole lines if it has them to itself.
    pub range: Range<usize>,
    pub value: Range<usize>,
    pub parent: Option<usize>,
    pub depth: usize,
}

/// An expression that is more than a short constant.
#[derive(Clone, Debug)]
pub struct Term {
    pub range: Range<usize>,
    /// The part that it lies in.
    pub owner: usize,
    /// The expressions directly inside it.
    pub inner: Vec<Range<usize>>,
    /// It is written out: a string, a tuple or an object.
    pub is_literal: bool,
}

/// Both in the order of the text, outer before inner.
#[derive(Debug, Default)]
pub struct Parts {
    pub parts: Vec<Part>,
    pub terms: Vec<Term>,
}

impl Parts {
    /// Reads a file in the syntax that its name implies. `text` has no byte-order mark.
    pub fn of(name: &str, text: &str) -> Option<Self> {
        let mut reader = Reader { text, found: Self::default() };
        if name.ends_with(".json") {
            reader.json(serde_json::from_str(text).ok()?, None);
        } else {
            reader.body(&hcl_edit::parser::parse_body(text).ok()?, None);
        }
        Some(reader.found)
    }

    /// A part and those around it, from the inside out.
    pub fn trail(&self, index: usize) -> impl Iterator<Item = &Part> {
        std::iter::successors(self.parts.get(index), |part| part.parent.map(|parent| &self.parts[parent]))
    }

    /// The innermost part that holds this byte.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let last = self.parts.partition_point(|part| part.range.start <= offset).checked_sub(1);
        std::iter::successors(last, |index| self.parts[*index].parent)
            .find(|index| self.parts[*index].range.contains(&offset))
    }
}

struct Reader<'a> {
    text: &'a str,
    found: Parts,
}

fn span(node: &impl Span) -> Range<usize> {
    node.span().unwrap_or_default()
}

impl Reader<'_> {
    fn part(&mut self, form: Form, name: &str, own: Range<usize>, value: Range<usize>, parent: Option<usize>) -> usize {
        let blank = [' ', '\t', '\r'];
        let (before, after) = (&self.text[..own.start], self.text[own.end..].trim_start_matches(blank));
        let after = after.strip_prefix(',').unwrap_or(after).trim_start_matches(blank);
        let indented = before.trim_end_matches(blank);
        let range = match after.strip_prefix('\n') {
            Some(rest) if indented.is_empty() || indented.ends_with('\n') => {
                indented.len()..self.text.len() - rest.len()
            }
            _ => own.start..self.text.len() - after.len(),
        };
        let depth = parent.map_or(0, |parent| self.found.parts[parent].depth + 1);
        self.found.parts.push(Part { form, name: name.to_owned(), range, value, parent, depth });
        self.found.parts.len() - 1
    }

    fn body(&mut self, body: &Body, parent: Option<usize>) {
        for item in body {
            match item {
                Structure::Attribute(attribute) => {
                    let value = span(&attribute.value);
                    let own = span(&attribute.key).start..value.end;
                    let part = self.part(Form::Attribute, attribute.key.as_str(), own, value, parent);
                    self.expression(&attribute.value, part);
                }
                Structure::Block(block) => {
                    let words =
                        [block.ident.as_str()].into_iter().chain(block.labels.iter().map(|label| label.as_str()));
                    let name = words.collect::<Vec<_>>().join(".");
                    let part = self.part(Form::Block, &name, span(block), span(block), parent);
                    self.body(&block.body, Some(part));
                }
            }
        }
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

    fn json(&mut self, value: &RawValue, parent: Option<usize>) {
        let offset = |part: &RawValue| part.get().as_ptr().addr() - self.text.as_ptr().addr();
        let entries = serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get()).map(Vec::from_iter);
        let elements = || {
            let all = serde_json::from_str::<Vec<&RawValue>>(value.get());
            all.map(|all| all.into_iter().map(|element| (String::new(), element)).collect())
        };
        let members = entries.or_else(|_| elements()).unwrap_or_default();
        let mut members: Vec<_> = members.into_iter().map(|(key, member)| (offset(member), key, member)).collect();
        members.sort_by_key(|(start, ..)| *start);
        let mut done = offset(value) + 1;
        for (start, key, member) in members {
            let lead = self.text[done..start].trim_start_matches([' ', '\t', '\r', '\n', ',']);
            done = start + member.get().len();
            let part = self.part(Form::Element, &key, start - lead.len()..done, start..done, parent);
            if self.found.parts[part].depth < DEEPEST {
                self.json(member, Some(part));
            }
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
            let part = self.reader.part(form, name, own, span(inner), Some(self.owner));
            self.note(inner, part);
        }
    }

    fn template(&mut self, element: &Element) {
        let range = span(element);
        if self.reader.text.get(range.clone()).is_none() {
            return;
        }
        // In a template, commas and blanks are text.
        let part = self.reader.part(Form::Piece, "", range.clone(), range.clone(), Some(self.owner));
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

/// The strings and numbers that are written inside a call of `sensitive`.
pub fn marked_literals(text: &str) -> Vec<Range<usize>> {
    #[derive(Default)]
    struct Finder {
        open_calls: usize,
        found: Vec<Range<usize>>,
    }
    impl Visit for Finder {
        fn visit_func_call(&mut self, call: &FuncCall) {
            let marks = usize::from(call.name.name.as_str() == "sensitive");
            self.open_calls += marks;
            visit_func_call(self, call);
            self.open_calls -= marks;
        }

        fn visit_expr(&mut self, expression: &Expression) {
            use Expression::{HeredocTemplate, Number, String, StringTemplate};
            match expression {
                String(_) | Number(_) | StringTemplate(_) | HeredocTemplate(_) if self.open_calls > 0 => {
                    self.found.push(span(expression));
                }
                _ => hcl_edit::visit::visit_expr(self, expression),
            }
        }
    }
    let mut finder = Finder::default();
    hcl_edit::parser::parse_body(text).iter().for_each(|body| finder.visit_body(body));
    finder.found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn expression() -> impl Strategy<Value = String> {
        let leaf = prop::sample::select(vec!["1", "\"é, x\"", "null", "var.a.b[0]", "local.x[*].y"]);
        leaf.prop_map(str::to_owned).prop_recursive(3, 16, 2, |inner| {
            let shapes = vec![
                "[@, %]",
                "[\n  @,\n  %\n]",
                "{ a = @, \"b\" : % }",
                "{\n  a = @\n  b = %\n}",
                "f(@, %)",
                "\"a, ${@} b ${%}\"",
                "(@ ? % : 2)",
                "[for k in @ : k if %]",
            ];
            (prop::sample::select(shapes), inner.clone(), inner)
                .prop_map(|(s, a, b)| s.replace('@', &a).replace('%', &b))
        })
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 48, ..Config::default() })]

        #[test]
        fn the_text_parses_without_any_part_and_with_any_term_hoisted(a in expression(), b in expression(), crlf: bool) {
            let text = format!("x = {a} # é\nb \"c\" {{\n  y = {b}\n  z = <<-T\n    é ${{1}}\n  T\n  d {{ e = 1 }}\n}}\n");
            let text = if crlf { text.replace('\n', "\r\n") } else { text };
            let found = Parts::of("a.tf", &text).unwrap();
            // The last piece of a heredoc holds the line break that its end needs.
            let removals = found.parts.iter().filter(|part| !text[part.range.end..].trim_start().starts_with('T'));
            let hoists = found.terms.iter().flat_map(|term| term.inner.iter().map(|inner| (&term.range, &text[inner.clone()])));
            for (range, with) in removals.map(|part| (&part.range, "")).chain(hoists) {
                let cut = [&text[..range.start], with, &text[range.end..]].concat();
                prop_assert!(cut.len() < text.len() && Parts::of("a.tf", &cut).is_some(), "{cut}");
            }
        }
    }

    #[test]
    fn a_json_member_is_its_key_its_value_and_its_comma() {
        let text = r#"{"b": [1, {"c": 2}], "a": 3}"#;
        let parts = Parts::of("a.tf.json", text).unwrap().parts;
        let texts: Vec<_> = parts.iter().map(|part| &text[part.range.clone()]).collect();
        assert_eq!(texts, [r#""b": [1, {"c": 2}], "#, "1, ", r#"{"c": 2}"#, r#""c": 2"#, r#""a": 3"#]);
    }
}
