//! `corner_refined`, whose configuration chooses what is promised about each unknown, and whether
//! the promise is kept.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Bound, Refinement, Type, Value, safe_prefix};

use crate::computed::{self, Seed};
use crate::plan::Modifier;
use crate::schema::Node;
use crate::{Answer, Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Schema};

const RESULTS: [&str; 6] = ["id", "number", "list", "set", "map", "dynamic"];

pub fn add(catalog: &mut Catalog) {
    let choice = |node: Node, text| node.modify(Modifier::RequiresReplace).describe(text);
    let result = |ty, text| Node::of(ty).computed().modify(Modifier::UseStateForUnknown).describe(text);
    let schema = Schema::new([
        ("not_null", choice(Node::bool(), "Promises that no result is null.")),
        ("prefix", choice(Node::string(), "Promises that the strings start with exactly this.")),
        ("safe_prefix", choice(Node::string(), "Like `prefix`, less any end that a combining mark could change.")),
        ("min", choice(Node::number(), "Promises that `number` is at least this.")),
        ("max", choice(Node::number(), "Promises that `number` is at most this.")),
        ("min_inclusive", choice(Node::bool(), "`false` leaves `min` itself out.")),
        ("max_inclusive", choice(Node::bool(), "`false` leaves `max` itself out.")),
        ("min_length", choice(Node::number(), "Promises that the collections have at least so many elements.")),
        ("max_length", choice(Node::number(), "Promises that the collections have at most so many elements.")),
        (
            "returns",
            choice(
                Node::dynamic(),
                "An object of what apply returns for each result, promised or not. The rest keep their promises.",
            ),
        ),
        (
            "input",
            Node::dynamic()
                .describe("While this holds an unknown, each plan shows it in the warning `Unknown received`."),
        ),
        ("id", result(Type::String, "The string result.")),
        ("number", result(Type::Number, "The number result.")),
        ("list", result(Type::list(Type::String), "The list result.")),
        ("set", result(Type::set(Type::String), "The set result.")),
        ("map", result(Type::map(Type::String), "The map result.")),
        ("dynamic", result(Type::Dynamic, "A string result in a dynamic attribute.")),
    ]);
    let schema = schema.describe("Makes promises about its unknown results, and keeps or breaks them as told.");
    catalog.add(Kind::Resource, "corner_refined", schema, Refined);
}

struct Refined;

impl Behaviour for Refined {
    fn validate(&self, request: &Request, _: &mut Answer) -> Outcome {
        if !request.configured("prefix").is_null() && !request.configured("safe_prefix").is_null() {
            return Err(
                Diagnostic::error("Two prefixes", "Give `prefix` or `safe_prefix`, not both.").on("safe_prefix")
            );
        }
        length(request, "min_length")?;
        length(request, "max_length")?;
        returns(request).map(drop)
    }

    fn plan(&self, request: &Request, answer: &mut Answer) -> Outcome {
        let input = request.configured("input");
        if !input.is_wholly_known() {
            answer.diagnostics.push(Diagnostic::warning("Unknown received", input.to_string()).on("input"));
        }
        for name in RESULTS {
            if let Value::Unknown(ty, _) = answer.get(name) {
                // An unknown of no type cannot carry refinements.
                let ty = if *ty == Type::Dynamic { Type::String } else { ty.clone() };
                answer.set(name, Value::refined(ty.clone(), promise(request, &ty)?));
            }
        }
        Ok(())
    }

    fn apply(&self, request: &Request, answer: &mut Answer) -> Outcome {
        if request.prior.is_null() {
            for name in RESULTS {
                // Engines before 1.6 send the plan back without its refinements.
                if let Some(Value::Unknown(ty, _)) = request.planned.attr(name) {
                    let promised = Value::refined(ty.clone(), promise(request, ty)?);
                    let seed = Seed::of(answer.get(name));
                    answer.set(name, computed::fill(&Node::of(ty.clone()), &promised, seed));
                }
            }
            returns(request)?.into_iter().for_each(|(name, value)| answer.set(name, value));
        }
        Ok(())
    }

    /// Several of these may have been told to return one id, so the id names no remote object.
    fn read(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.value = request.prior.clone();
        Ok(())
    }
}

/// The configured promises that suit a result of this type.
fn promise(request: &Request, ty: &Type) -> Result<Refinement, Diagnostic> {
    let text = |name| request.configured(name).as_str();
    let bound = |name, inclusive| {
        let inclusive = request.configured(inclusive).as_bool().unwrap_or(true);
        request.configured(name).as_number().map(|value| Bound { value: value.clone(), inclusive })
    };
    let mut promise = Refinement { not_null: request.flag("not_null"), ..Refinement::default() };
    match ty {
        Type::String => promise.prefix = text("prefix").map(Into::into).or(text("safe_prefix").map(safe_prefix)),
        Type::Number => (promise.min, promise.max) = (bound("min", "min_inclusive"), bound("max", "max_inclusive")),
        _ => {
            (promise.min_length, promise.max_length) = (length(request, "min_length")?, length(request, "max_length")?)
        }
    }
    Ok(promise)
}

fn length(request: &Request, name: &str) -> Result<Option<u64>, Diagnostic> {
    request.count(name, 100_000)
}

/// The results that the configuration dictates, each in its attribute's type.
fn returns(request: &Request) -> Result<Vec<(&str, Value)>, Diagnostic> {
    let invalid = |detail: String| Diagnostic::error("Invalid returns", detail).on("returns");
    let given = request.configured("returns");
    if given.is_null() || given.is_unknown() {
        return Ok(Vec::new());
    }
    let entries = given.entries().ok_or_else(|| invalid("Give an object, such as { id = \"a\" }.".into()))?;
    let results =
        request.schema.root().attributes().into_iter().flatten().filter(|(name, _)| RESULTS.contains(&name.as_str()));
    let results: BTreeMap<_, _> = results.collect();
    let convert = |(name, value): (&String, &Value)| {
        let unheard_of = || invalid(format!("There is no result `{name}`. The results are {}.", RESULTS.join(", ")));
        let (name, node) = results.get_key_value(name).ok_or_else(unheard_of)?;
        Ok((name.as_str(), value.convert(node.ty()).map_err(|error| invalid(format!("{name}: {error}")))?))
    };
    entries.iter().map(convert).collect()
}
