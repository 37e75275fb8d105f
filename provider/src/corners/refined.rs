//! `corner_refined`, whose configuration chooses the refinement of each unknown, and whether
//! the applied value honours it.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Bound, Refinement, Type, Value, safe_prefix};

use crate::computed::{self, Seed};
use crate::modifier::Modifier;
use crate::schema::Node;
use crate::{Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Response, Schema};

const RESULTS: [&str; 6] = ["id", "number", "list", "set", "map", "dynamic"];

pub fn add(catalog: &mut Catalog) {
    let choice = |node: Node, text| node.modify(Modifier::RequiresReplace).describe(text);
    let result = |ty, text| Node::of(ty).computed().modify(Modifier::UseStateForUnknown).describe(text);
    let schema = Schema::new([
        ("not_null", choice(Node::bool(), "Refines every result as not null.")),
        ("prefix", choice(Node::string(), "Refines the strings to start with exactly this.")),
        ("safe_prefix", choice(Node::string(), "Like `prefix`, less any end that a combining mark could change.")),
        ("min", choice(Node::number(), "Refines `number` to be at least this.")),
        ("max", choice(Node::number(), "Refines `number` to be at most this.")),
        ("min_inclusive", choice(Node::bool(), "`false` leaves `min` itself out.")),
        ("max_inclusive", choice(Node::bool(), "`false` leaves `max` itself out.")),
        ("min_length", choice(Node::number(), "Refines the collections to have at least so many elements.")),
        ("max_length", choice(Node::number(), "Refines the collections to have at most so many elements.")),
        (
            "returns",
            choice(
                Node::dynamic(),
                "An object of what apply returns for each result, whatever its refinement. The rest honour theirs.",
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
    let schema = schema.describe("Refines its unknown results, and honours or breaks the refinements as configured.");
    catalog.add(Kind::Resource, "corner_refined", schema, Refined);
}

struct Refined;

impl Behaviour for Refined {
    fn validate(&self, request: &Request, _: &mut Response) -> Outcome {
        if !request.configured("prefix").is_null() && !request.configured("safe_prefix").is_null() {
            return Err(
                Diagnostic::error("Two prefixes", "Give `prefix` or `safe_prefix`, not both.").on("safe_prefix")
            );
        }
        length(request, "min_length")?;
        length(request, "max_length")?;
        returns(request).map(drop)
    }

    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        let input = request.configured("input");
        if !input.is_wholly_known() {
            response.diagnostics.push(Diagnostic::warning("Unknown received", input.to_string()).on("input"));
        }
        for name in RESULTS {
            if let Value::Unknown(ty, _) = response.get(name) {
                // An unknown of no type cannot carry refinements.
                let ty = if *ty == Type::Dynamic { Type::String } else { ty.clone() };
                response.set(name, Value::refined(ty.clone(), refinement(request, &ty)?));
            }
        }
        Ok(())
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        if request.prior.is_null() {
            for name in RESULTS {
                // Engines before 1.6 send the plan back without its refinements.
                if let Some(Value::Unknown(ty, _)) = request.planned.attr(name) {
                    let refined = Value::refined(ty.clone(), refinement(request, ty)?);
                    let seed = Seed::of(response.get(name));
                    response.set(name, computed::fill(&Node::of(ty.clone()), &refined, seed));
                }
            }
            for (name, value) in returns(request)? {
                response.set(name, value);
            }
        }
        Ok(())
    }

    /// Several of these may have been told to return one id, so the id names no remote object.
    fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        response.value = request.prior.clone();
        Ok(())
    }
}

/// The configured refinement for a result of this type.
fn refinement(request: &Request, ty: &Type) -> Result<Refinement, Diagnostic> {
    let text = |name| request.configured(name).as_str();
    let bound = |name, inclusive| {
        let inclusive = request.configured(inclusive).as_bool().unwrap_or(true);
        request.configured(name).as_number().map(|value| Bound { value: value.clone(), inclusive })
    };
    let mut refinement = Refinement { not_null: request.flag("not_null"), ..Refinement::default() };
    match ty {
        Type::String => refinement.prefix = text("prefix").map(Into::into).or(text("safe_prefix").map(safe_prefix)),
        Type::Number => {
            (refinement.min, refinement.max) = (bound("min", "min_inclusive"), bound("max", "max_inclusive"))
        }
        _ => {
            (refinement.min_length, refinement.max_length) =
                (length(request, "min_length")?, length(request, "max_length")?)
        }
    }
    Ok(refinement)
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
        let no_such_result =
            || invalid(format!("There is no result `{name}`. The results are {}.", RESULTS.join(", ")));
        let (name, node) = results.get_key_value(name).ok_or_else(no_such_result)?;
        Ok((name.as_str(), value.convert(node.ty()).map_err(|error| invalid(format!("{name}: {error}")))?))
    };
    entries.iter().map(convert).collect()
}
