//! Finds the references and function calls in an expression.

use std::ops::Range;

use hcl_edit::expr::{Expression, ForExpr, FuncCall, TraversalOperator};
use hcl_edit::template::ForDirective;
use hcl_edit::visit::{self, Visit};

use super::tree::{FunctionCall, Reference, SyntaxTree};

pub(super) fn span(node: &impl hcl_edit::Span) -> Range<usize> {
    node.span().unwrap_or_default()
}

pub(super) struct Finder<'a> {
    found: &'a mut SyntaxTree,
    /// From a range in the parsed text to one in the file.
    place: &'a dyn Fn(Range<usize>) -> Range<usize>,
    /// The variables of the enclosing `for`s.
    bound: Vec<String>,
    /// The outermost enclosing call of `sensitive`, among the calls.
    marking: Option<usize>,
}

impl<'a> Finder<'a> {
    pub fn new(found: &'a mut SyntaxTree, place: &'a dyn Fn(Range<usize>) -> Range<usize>) -> Self {
        Self { found, place, bound: Vec::new(), marking: None }
    }

    fn with_bound<'n>(&mut self, names: impl IntoIterator<Item = &'n str>, inside: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        self.bound.extend(names.into_iter().map(str::to_owned));
        inside(self);
        self.bound.truncate(outer);
    }
}

impl Visit for Finder<'_> {
    fn visit_expr(&mut self, expression: &Expression) {
        use Expression::{HeredocTemplate, Number, String, StringTemplate, Traversal};
        match (expression, self.marking) {
            (String(_) | Number(_) | StringTemplate(_) | HeredocTemplate(_), Some(call)) => {
                self.found.calls[call].marked_literals.push((self.place)(span(expression)));
                self.marking = None;
                visit::visit_expr(self, expression);
                self.marking = Some(call);
                return;
            }
            (Traversal(traversal), _)
                if let Some(root) = traversal.expr.as_variable()
                    && !self.bound.iter().any(|name| name == root.as_str()) =>
            {
                let start = span(expression).start;
                let first = (root.as_str().to_owned(), (self.place)(start..start + root.len()).end);
                let rest = traversal.operators.iter().filter_map(|operator| match operator.value() {
                    TraversalOperator::GetAttr(name) => {
                        Some((name.as_str().to_owned(), (self.place)(span(operator)).end))
                    }
                    _ => None,
                });
                let names = [first].into_iter().chain(rest).collect();
                self.found.references.push(Reference { range: (self.place)(span(expression)), names });
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    fn visit_func_call(&mut self, call: &FuncCall) {
        let words = call.name.namespace.iter().chain([&call.name.name]).map(|word| word.as_str());
        let (name, outer) = (Vec::from_iter(words).join("::"), self.marking);
        if name == "sensitive" && outer.is_none() {
            self.marking = Some(self.found.calls.len());
        }
        self.found.calls.push(FunctionCall { name, range: (self.place)(span(call)), marked_literals: Vec::new() });
        visit::visit_func_call(self, call);
        self.marking = outer;
    }

    fn visit_for_expr(&mut self, each: &ForExpr) {
        let intro = &each.intro;
        self.visit_expr(&intro.collection_expr);
        self.with_bound(intro.key_var.iter().chain([&intro.value_var]).map(|name| name.as_str()), |finder| {
            for inner in each.key_expr.iter().chain([&each.value_expr]).chain(each.cond.iter().map(|cond| &cond.expr)) {
                finder.visit_expr(inner);
            }
        });
    }

    fn visit_for_directive(&mut self, directive: &ForDirective) {
        let each = &directive.for_expr;
        self.visit_expr(&each.collection_expr);
        self.with_bound(each.key_var.iter().chain([&each.value_var]).map(|name| name.as_str()), |finder| {
            finder.visit_template(&each.template);
        });
    }
}
