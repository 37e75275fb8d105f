//! The matchers and conversions that a scenario can call.

use hcl_edit::expr::{Expression, FuncCall};
use regex::Regex;
use tfcorner_model::pattern::{Pattern, REFINEMENT_KEYS, Reference};
use tfcorner_model::problem::Problem;
use tfcorner_model::source::Span;
use tfcorner_model::suggest;
use tfcorner_proto::value::{Number, Path, Type, Value};

use super::scope::{Scope, function_name};
use crate::parse::SpanOf;

/// Each function with its parameters, as the error for a wrong call shows them.
const FUNCTIONS: [(&str, &str); 22] = [
    ("unknown", "[{ REFINEMENTS }]"),
    ("anything", ""),
    ("not_null", ""),
    ("sensitive", "[M]"),
    ("matching", "REGEX"),
    ("containing", "TEXT"),
    ("including", "PART"),
    ("sized", "N"),
    ("at_least", "N"),
    ("at_most", "N"),
    ("typed", "TYPE, M"),
    ("json", "M"),
    ("not", "M"),
    ("all_of", "M, ..."),
    ("any_of", "M, ..."),
    ("same_as", "STEP[, ADDRESS[, PATH]]"),
    ("tolist", "VALUE"),
    ("toset", "VALUE"),
    ("tomap", "VALUE"),
    ("tostring", "VALUE"),
    ("tonumber", "VALUE"),
    ("tobool", "VALUE"),
];

impl<'a> Scope<'a> {
    pub(super) fn call(self, call: &'a FuncCall, at: &Span) -> Result<Pattern, Problem> {
        let name = function_name(call, at)?;
        let arguments: Vec<_> = call.args.iter().collect();
        let inner = |argument| self.pattern(argument).map(Box::new);
        let each = || arguments.iter().map(|argument| self.pattern(argument)).collect::<Result<Vec<_>, _>>();
        Ok(match (name, arguments.as_slice()) {
            ("unknown", []) => Pattern::Unknown(Default::default()),
            ("unknown", [refinements]) => self.unknown(refinements)?,
            ("anything", []) => Pattern::Anything,
            ("not_null", []) => Pattern::NotNull,
            ("sensitive", []) => Pattern::Sensitive(Box::new(Pattern::Anything)),
            ("sensitive", [pattern]) => Pattern::Sensitive(inner(pattern)?),
            ("matching", [regex]) => Pattern::Matching(
                Regex::new(&self.string(regex)?)
                    .map_err(|error| self.source.span_of(*regex).problem("invalid regular expression").help(error))?,
            ),
            ("containing", [text]) => Pattern::Containing(self.string(text)?),
            ("including", [part]) => match self.pattern(part)? {
                Pattern::Mapping(entries) => Pattern::IncludingEntries(entries),
                Pattern::Sequence(elements) => Pattern::IncludingElements(elements),
                _ => return Err(self.source.span_of(*part).problem("`including` takes `{ ... }` or `[...]`")),
            },
            ("sized", [size]) => Pattern::Sized(inner(size)?),
            ("at_least", [bound]) => Pattern::AtLeast(self.number(bound)?),
            ("at_most", [bound]) => Pattern::AtMost(self.number(bound)?),
            ("typed", [ty, pattern]) => Pattern::Typed(self.ty(ty)?, inner(pattern)?),
            ("json", [pattern]) => Pattern::Json(inner(pattern)?),
            ("not", [pattern]) => Pattern::Not(inner(pattern)?),
            ("all_of", [_, ..]) => Pattern::AllOf(each()?),
            ("any_of", [_, ..]) => Pattern::AnyOf(each()?),
            ("same_as", [step, place @ ..]) if place.len() <= 2 => self.same_as(step, place)?,
            ("from", _) => {
                let help = "it stands in `variables`, `id`, `identity` and `env`, and not inside another call; a check \
                            takes `same_as`";
                return Err(at.problem("`from` cannot be used here").help(help));
            }
            ("tolist", [value]) => self.converted(value, Type::list(Type::Dynamic))?,
            ("toset", [value]) => self.converted(value, Type::set(Type::Dynamic))?,
            ("tomap", [value]) => self.converted(value, Type::map(Type::Dynamic))?,
            ("tostring", [value]) => self.converted(value, Type::String)?,
            ("tonumber", [value]) => self.converted(value, Type::Number)?,
            ("tobool", [value]) => self.converted(value, Type::Bool)?,
            _ => {
                return Err(match FUNCTIONS.iter().find(|(known, _)| *known == name) {
                    Some((_, parameters)) => at
                        .problem(format!("wrong number of arguments to `{name}`"))
                        .help(format!("write `{name}({parameters})`")),
                    None => (self.source.span_of(&call.name.name).problem(format!("unknown matcher `{name}`")))
                        .help(suggest::advice(name, FUNCTIONS.map(|(name, _)| name))),
                });
            }
        })
    }

    fn unknown(self, refinements: &'a Expression) -> Result<Pattern, Problem> {
        let (scope, refinements) = self.resolve(refinements)?;
        let at = self.source.span_of(refinements);
        let object = refinements.as_object().ok_or_else(|| at.problem("`unknown` takes `{ ... }` or nothing"))?;
        let entries = scope.entries(object)?.into_iter().map(|(key, at, value)| {
            if !REFINEMENT_KEYS.contains(&key.as_str()) {
                return Err(at
                    .problem(format!("unknown refinement `{key}`"))
                    .help(suggest::advice(&key, REFINEMENT_KEYS)));
            }
            Ok((key, scope.pattern(value)?))
        });
        entries.collect::<Result<_, _>>().map(Pattern::Unknown)
    }

    fn same_as(self, step: &'a Expression, place: &[&'a Expression]) -> Result<Pattern, Problem> {
        let path = match place.get(1) {
            Some(path) => self.string(path)?.parse().map_err(|error| self.source.span_of(*path).problem(error))?,
            None => Path::default(),
        };
        let address = place.first().map(|address| self.string(address)).transpose()?;
        let elsewhere = address.map(|address| (address, path));
        Ok(Pattern::SameAs(Reference { step: self.string(step)?, elsewhere, at: self.source.span_of(step) }))
    }

    fn converted(self, argument: &'a Expression, ty: Type) -> Result<Pattern, Problem> {
        let value = self.value(argument)?.convert(&ty).map_err(|error| self.source.span_of(argument).problem(error))?;
        Ok(Pattern::Typed(value.ty(), Box::new(Pattern::from(&value))))
    }

    pub(super) fn string(self, argument: &'a Expression) -> Result<String, Problem> {
        let text = self.value(argument)?.as_str().map(str::to_owned);
        text.ok_or_else(|| self.source.span_of(argument).problem("this must be a string"))
    }

    fn number(self, argument: &'a Expression) -> Result<Number, Problem> {
        match self.value(argument)? {
            Value::Number(number) => Ok(number),
            _ => Err(self.source.span_of(argument).problem("this must be a number")),
        }
    }
}
