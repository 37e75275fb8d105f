//! Expressions that take a value from an earlier step.

use hcl_edit::expr::{Expression, FuncCall};
use tfcorner_model::address::Address;
use tfcorner_model::problem::Problem;
use tfcorner_model::scenario::{Derived, Earlier, Shown};
use tfcorner_model::source::Span;
use tfcorner_proto::value::Path;

use super::scope::{Piece, Scope, function_name, pieces};
use crate::parse::SpanOf;

impl<'a> Scope<'a> {
    /// A value in which `from(...)` may stand: alone, in a template, or at any depth of a collection.
    pub fn derived(self, expression: &'a Expression) -> Result<Derived, Problem> {
        let (scope, expression) = self.resolve(expression)?;
        let at = self.source.span_of(expression);
        if !scope.calls_from(expression) {
            return scope.value(expression).map(Derived::Written);
        }
        match expression {
            Expression::StringTemplate(template) => {
                let piece = |piece| match piece {
                    Piece::Literal(text) => Ok(Derived::Written(text.into())),
                    Piece::Interpolation(inner) => scope.derived(inner),
                };
                let pieces = pieces(template, &at)?.into_iter().map(piece).collect::<Result<_, _>>()?;
                Ok(Derived::Text(at, pieces))
            }
            Expression::Array(array) => {
                array.iter().map(|element| scope.derived(element)).collect::<Result<_, _>>().map(Derived::Sequence)
            }
            Expression::Object(object) => {
                let entries = scope.entries(object)?.into_iter().map(|(key, _, it)| Ok((key, scope.derived(it)?)));
                entries.collect::<Result<_, _>>().map(Derived::Mapping)
            }
            Expression::FuncCall(call) => scope.earlier(call, at).map(Derived::From),
            _ => scope.value(expression).map(Derived::Written),
        }
    }

    fn calls_from(self, expression: &'a Expression) -> bool {
        let Ok((scope, expression)) = self.resolve(expression) else { return false };
        match expression {
            Expression::FuncCall(call) => call.name.name.as_str() == "from",
            Expression::StringTemplate(template) => {
                template.iter().filter_map(|it| it.as_interpolation()).any(|inner| scope.calls_from(&inner.expr))
            }
            Expression::Array(array) => array.iter().any(|element| scope.calls_from(element)),
            Expression::Object(object) => object.iter().any(|(_, value)| scope.calls_from(value.expr())),
            _ => false,
        }
    }

    fn earlier(self, call: &'a FuncCall, at: Span) -> Result<Earlier, Problem> {
        function_name(call, &at)?;
        let words = call.args.iter().map(|argument| self.string(argument)).collect::<Result<Vec<_>, _>>()?;
        let (step, address, path) = match &words[..] {
            [step, address] => (step, address, Path::default()),
            [step, address, path] if address != "stdout" => {
                (step, address, path.parse().map_err(|error| at.problem(error))?)
            }
            _ => {
                let help = "write `from(STEP, ADDRESS[, PATH])` or `from(STEP, \"stdout\")`";
                return Err(at.problem("wrong number of arguments to `from`").help(help));
            }
        };
        let shown = match address.strip_prefix("output.") {
            Some(name) => Shown::Output(name.to_owned()),
            None if address == "stdout" => Shown::Stdout,
            None => Shown::Resource(address.parse::<Address>().map_err(|why| at.problem(why))?.to_string()),
        };
        Ok(Earlier { step: step.clone(), shown, path, at })
    }
}
