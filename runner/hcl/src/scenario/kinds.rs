//! Reads the keys that belong to each kind of step.

use std::collections::BTreeMap;

use tfcorner_model::address::Address;
use tfcorner_model::scenario::{Derived, Import, ImportBy, Invocation, Mode, PlanOptions, Script, StepKind};
use tfcorner_proto::value::Value;

use crate::document::Body;

/// Reads the keys that belong to the kind with this name, one of [`StepKind::NAMES`].
pub(super) fn read(name: &str, body: &mut Body) -> StepKind {
    match name {
        "validate" => StepKind::Validate,
        "plan" => StepKind::Plan(plan_options(body)),
        "apply" => StepKind::Apply { options: plan_options(body), settles: body.get("settles").unwrap_or(true) },
        "destroy" => StepKind::Destroy(PlanOptions { mode: Mode::Destroy, ..scope(body) }),
        "import" => StepKind::Import(import(body)),
        "query" => StepKind::Query { generate: body.get("generate").unwrap_or(false) },
        "script" => StepKind::Script(script(body)),
        _ => StepKind::Command(invocation(body)),
    }
}

fn plan_options(body: &mut Body) -> PlanOptions {
    let modes = [("normal", Mode::Normal), ("refresh-only", Mode::RefreshOnly), ("destroy", Mode::Destroy)];
    PlanOptions {
        mode: body.attribute("mode").and_then(|mode| mode.choice(&modes)).unwrap_or_default(),
        replace: addresses(body, "replace"),
        invoke: body.get("invoke").unwrap_or_default(),
        generate: body.get("generate").unwrap_or(false),
        ..scope(body)
    }
}

fn scope(body: &mut Body) -> PlanOptions {
    let target = addresses(body, "target");
    PlanOptions { target, skip_refresh: body.get("refresh") == Some(false), ..PlanOptions::default() }
}

fn import(body: &mut Body) -> Import {
    let methods = [("block", false), ("command", true)];
    let by_command = body.attribute("method").and_then(|method| method.choice(&methods)).unwrap_or(false);
    let (address, id, identity) = (body.get("address"), body.attribute("id"), body.attribute("identity"));
    let written_identity = identity.as_ref().and_then(|identity| identity.written::<Value>());
    let generate = body.get("generate").unwrap_or(false);
    let conflict = if id.is_some() && identity.is_some() {
        Some("an import takes `id` or `identity`, not both")
    } else if written_identity.as_ref().is_some_and(|identity| identity.entries().is_none() && *identity != true.into())
    {
        Some("`identity` is an object, or `true` for the one in state")
    } else if address.is_none() && (id.is_some() || identity.is_some() || by_command) {
        Some("this import needs `address`")
    } else if by_command && (identity.is_some() || generate) {
        Some("the `import` command takes no identity and generates nothing; leave out `method`")
    } else {
        None
    };
    if let Some(conflict) = conflict {
        body.report(body.at.problem(conflict));
    }
    let persist = body.get("persist").unwrap_or(true);
    Import {
        persist,
        address,
        by: match identity {
            Some(_) => ImportBy::Identity(written_identity.filter(|identity| identity.entries().is_some())),
            None => ImportBy::Id(id.and_then(|id| id.written())),
        },
        by_command,
        generate,
        verify: body.get("verify").unwrap_or(true),
        ignore: body.attribute("ignore").and_then(|paths| paths.each_parsed()).unwrap_or_default(),
        settles: body.get("settles").unwrap_or(persist),
    }
}

fn invocation(body: &mut Body) -> Invocation {
    let args = body.require("args").and_then(|args| {
        args.get::<Vec<String>>().inspect(|list| {
            if list.is_empty() {
                args.refuse("`args` must name a subcommand, as in `[\"state\", \"list\"]`");
            }
        })
    });
    with_arguments(args.unwrap_or_default(), body)
}

fn script(body: &mut Body) -> Script {
    let args = match (body.attribute("run"), body.attribute("args")) {
        // A command that fails, or a variable that is not set, must end the script, or its last line alone would count.
        (Some(run), None) => run.get::<String>().map(|text| {
            if text.trim().is_empty() {
                run.refuse("this script does nothing");
            }
            vec!["sh".to_owned(), "-euc".to_owned(), text]
        }),
        (None, Some(args)) => args.get::<Vec<String>>().inspect(|list| {
            if list.is_empty() {
                args.refuse("`args` must name a program, as in `[\"./check.py\"]`");
            }
        }),
        _ => {
            body.report(body.at.problem("a script takes either `run`, a text for the shell, or `args`"));
            None
        }
    };
    Script {
        invocation: with_arguments(args.unwrap_or_default(), body),
        pass_env: body.get("pass_env").unwrap_or_default(),
    }
}

fn with_arguments(args: Vec<String>, body: &mut Body) -> Invocation {
    let env = body.attribute("env").filter(|env| env.get::<BTreeMap<String, Derived>>().is_some());
    let env = env.and_then(|env| env.entries()).into_iter().flatten();
    Invocation {
        is_implied: false,
        args,
        stdin: body.get("stdin").unwrap_or_default(),
        env: env.filter_map(|(name, value)| Some((name, value.written()?))).collect(),
    }
}

fn addresses(body: &mut Body, key: &'static str) -> Vec<Address> {
    body.attribute(key).and_then(|list| list.each_parsed()).unwrap_or_default()
}
