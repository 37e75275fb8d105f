//! Every generated change is valid, so a crash or an error is a fault, unless upstream means it.

use regex::regex;
use tfcorner_judge::noise::{cycle_members, normalise};
use tfcorner_model::diagnostic::{Diagnostic, Phase};

use super::cycles;
use super::fault::{Fault, Rule};
use super::outcome::Outcome;
use crate::compare::Panic;

/// The summaries of the errors by which an engine refuses, on purpose, something that can be generated.
const INTENDED: [&str; 1] = ["Moved resource instances excluded by targeting"];

pub fn fault(outcome: &Outcome) -> Option<Fault> {
    if let Some(crash) = &outcome.seen.crash {
        let explanation = format!("The engine crashes in the {} of a valid change.", crash.phase.name());
        let fault = Fault::new(Rule::Crash, panic(&crash.message), explanation, Vec::new());
        return Some(Fault { shows_in_replan: crash.phase == Phase::Replan, names_its_cause: true, ..fault });
    }
    if outcome.engine_errors().any(|error| INTENDED.contains(&error.summary.as_str())) {
        return None;
    }
    // Errors come in any order.
    let (kind, error) = outcome.engine_errors().map(|error| (kind(outcome, error), error)).min()?;
    let explanation = format!(
        "The configuration is valid and has no cycle, yet the {} fails with `{}`.",
        error.phase.name(),
        normalise::unwrapped(&error.summary)
    );
    // An error with no detail is raised in one place of an engine, and one about an expression in many.
    let names_its_cause = match cycle_members(&error.summary) {
        Some(_) => cycles::has_one_cause(&kind),
        None => error.detail.is_empty(),
    };
    Some(Fault {
        names_its_cause,
        shows_in_replan: error.phase == Phase::Replan,
        ..Fault::new(Rule::Error, kind, explanation, Vec::new())
    })
}

/// The opening words of a panic, since the rest tends to say which object it was about, and where it was raised.
fn panic(trace: &str) -> String {
    let Panic { line, frame, caller } = Panic::of(trace);
    let opening = unnamed(&line).split(' ').take(4).collect::<Vec<_>>().join(" ");
    format!("{opening} in {}", caller.or(frame).unwrap_or_default())
}

fn kind(outcome: &Outcome, error: &Diagnostic) -> String {
    match cycle_members(&error.summary) {
        Some(members) => cycles::kind(outcome, &members),
        None if error.phase == Phase::Apply => format!("{} in apply", unnamed(&error.summary)),
        None => unnamed(&error.summary),
    }
}

/// A message without the addresses, keys and names in it.
fn unnamed(message: &str) -> String {
    let named = regex!(r#"\S*(box_c|terraform_data|module\.|provider\[)\S*|"[^"]*"|\(?\b[0-9a-f]{8}\b\)?|\bg\d+_\w+"#);
    let message = regex!(r" in (the root module|module\.\S+)").replace_all(message, "");
    normalise::unwrapped(&named.replace_all(&message, ""))
}
