//! Why a run that lacks the symptom may say nothing about the report, and the one thing to do about it.

use regex::regex;
use tfcorner_hcl::syntax::Expr;
use tfcorner_model::permission::Permission;

use super::attempt::Attempt;
use super::doubt::{Doubt, unsuitable_values};
use crate::answer::verdict::Obstacle;
use crate::triage::notes::Omission;
use crate::triage::symptom::{Quoted, Symptom};
use crate::triage::uses::Symbol;

const THEN_COMPARE: &str = "then run `tfcorner compare` on the scenario";

fn obstacle(why: impl Into<String>, next: impl Into<String>) -> Option<Obstacle> {
    Some(Obstacle { why: why.into(), next: next.into() })
}

fn listed(symbols: &[Symbol]) -> String {
    symbols.iter().take(5).map(|symbol| format!("`{}`", symbol.name)).collect::<Vec<_>>().join(", ")
}

pub fn of_doubt(doubt: &Doubt) -> Obstacle {
    let (why, next) = match doubt {
        Doubt::MadeUpFile => (
            "the reported error shows, but in a file that was made up".to_owned(),
            "ask the reporter for the rest of the configuration".to_owned(),
        ),
        Doubt::Partial => (
            "the reported error shows, but it says that something is missing, and the report has only a part of the configuration".to_owned(),
            "ask the reporter for the rest of the configuration".to_owned(),
        ),
        Doubt::Values(symbols) => (
            format!("the reported error shows, but the made-up value of {} may be its cause", listed(symbols)),
            format!("ask the reporter for the value of {}", listed(symbols)),
        ),
        Doubt::Control(line) => (
            format!("the reported symptom also shows with the version at line {line}, which the reporter says works"),
            "ask the reporter for the rest of the configuration".to_owned(),
        ),
    };
    Obstacle { why, next }
}

/// What kept the case from running as the reporter's did.
pub fn to_running(attempt: &Attempt) -> Option<Obstacle> {
    let omissions = &attempt.case.notes.omissions;
    let unparsed = omissions.iter().find_map(|it| if let Omission::Syntax(path) = it { Some(path) } else { None });
    if let Some(path) = unparsed
        && !attempt.is_clean()
    {
        return obstacle(
            format!("`{path}` does not parse as the report has it"),
            format!("mend `{path}`, {THEN_COMPARE}"),
        );
    } else if let Err(why) = &*attempt.run {
        let words: Vec<_> = why.message.trim_start_matches("error: ").lines().map(str::trim).collect();
        let help = words.iter().find_map(|line| line.strip_prefix("= help: "));
        let next = help.map_or_else(|| format!("mend that, {THEN_COMPARE}"), str::to_owned);
        return obstacle(format!("the scenario did not run on {}: {}", attempt.release, words.first()?), next);
    }
    let (step, seen) = attempt.other_failure()?;
    let (Some(error), None) = (seen.errors().next(), &seen.crash) else { return None };
    let values = unsuitable_values(attempt, step, error);
    if attempt.case.steps[step].is_made_up || Attempt::is_in_made_up_file(error) {
        let why = format!("what was made up fails: {}", error.summary);
        obstacle(why, "ask the reporter for the rest of the configuration, and for what was applied before it")
    } else if !values.is_empty() {
        let why = format!("no value that was tried for {} gets past an error: {}", listed(&values), error.summary);
        obstacle(why, format!("ask the reporter for the value of {}", listed(&values)))
    } else {
        None
    }
}

/// A permission without which the steps do not do what the reporter's did.
pub fn of_permission(attempt: &Attempt) -> Option<Obstacle> {
    let lacks = |permission| attempt.case.notes.omissions.contains(&Omission::Guarded(permission));
    if lacks(Permission::Provisioners) {
        obstacle(
            "the report has provisioners, which run commands as you, so they were taken out",
            "read them, and if you trust them pass `--allow provisioners`",
        )
    } else if lacks(Permission::RemoteModules) && attempt.is_clean() {
        obstacle(
            "a module's source is not a constant, so a stub took its place",
            "if you trust it, pass `--allow remote_modules`",
        )
    } else {
        None
    }
}

/// Why this symptom could not have shown here, whatever the engine does.
pub fn to_showing(attempt: &Attempt, symptom: &Symptom) -> Option<Obstacle> {
    let (case, text) = (&attempt.case, symptom.text());
    let is_of_installing = regex!(
        r"(?i)^Failed to (?:query|install|download|resolve|retrieve)|lock file|accessing remote module|checksum|^Required plugins"
    );
    if symptom.diagnostics().first().is_some_and(|first| is_of_installing.is_match(&first.summary)) {
        return obstacle(
            "the reported error is one of installing, and nothing is installed here",
            "run the engine's own `init` on the files",
        );
    }
    let is_of_backend = regex!(r"(?i)backend|\bstate\b|workspace|\block\b|\bcloud\b|\bhcp\b").is_match(&text);
    if case.notes.omissions.contains(&Omission::Backend) && is_of_backend {
        return obstacle(
            "the report is about a backend, and only local state is used here",
            "run the engine itself against that backend",
        );
    }
    if let Some(provider) = case.inferred.iter().find(|it| text.contains(&format!("{}_", it.name)))
        && rests_on_a_schema(symptom)
    {
        return obstacle(
            format!("the reported error rests on the real schema of `{provider}`, which could not be had"),
            format!("make a stand-in with `tfcorner schema {provider}` and name it in scenario.hcl, {THEN_COMPARE}"),
        );
    }
    let provider = case
        .stand_ins
        .iter()
        .find(|it| text.contains(&format!("{}_", it.name)) || text.contains(&format!("provider-{}", it.name)));
    let provider = provider.or(case.stand_ins.first())?;
    if !comes_from_a_provider(symptom) {
        return None;
    }
    obstacle(
        format!(
            "the reported {} seems to come from the provider `{provider}` itself, and a stand-in cannot raise it",
            symptom.noun()
        ),
        format!(
            "give that provider a `version` in scenario.hcl in place of its stand-in, and the `env` that it needs, {THEN_COMPARE}"
        ),
    )
}

/// Whether the engine raises the error by holding a block or a reference against a provider's schema. One that was
/// inferred from the configuration agrees with it.
fn rests_on_a_schema(symptom: &Symptom) -> bool {
    let of_block = regex!(
        r"^(?:Unsupported (?:argument|block type)|Missing required argument|Invalid (?:resource type|data source)|Incorrect attribute value type|(?:Too many|Insufficient) \w+ blocks)"
    );
    let of_reference =
        regex!(r"no argument, nested block, or exported attribute|Block type .* is represented by|Elements of a set");
    symptom.diagnostics().first().is_some_and(|first| {
        let is_in_resource =
            first.block.as_ref().is_none_or(|it| regex!("^(?:resource|data|ephemeral|provider) ").is_match(it));
        (of_block.is_match(&first.summary) && is_in_resource) || of_reference.is_match(&first.detail)
    })
}

fn comes_from_a_provider(symptom: &Symptom) -> bool {
    let of_provider = regex!(
        r"(?i)terraform-provider-|Provider (?:produced|returned)|Plugin (?:did not|error)|rpc error|status ?code|api error|googleapi|request ?id|\b[45]\d\d\b"
    );
    // The engines open their own summaries with a capital, and name no object after `with` for most of them.
    let is_providers = |first: &Quoted| {
        let is_object = first.address.as_deref().and_then(Expr::parse).is_some();
        is_object
            || first.summary.starts_with(char::is_lowercase)
            || first.summary.starts_with("Error ") && !first.summary.starts_with("Error in function")
    };
    // No provider knows of these things.
    let of_language =
        regex!(r"(?i)\bprovider\[|^(?:each|count|var|local|module|self)\.|\b(?:mock|for_each|lifecycle|depends_on)\b");
    match symptom {
        Symptom::Crash(trace) => trace.contains("terraform-provider-") || trace.contains("terraform-plugin-"),
        Symptom::Diagnostics(all) if of_language.is_match(&all[0].summary) => false,
        Symptom::Diagnostics(all) => {
            of_provider.is_match(&format!("{} {}", all[0].summary, all[0].detail)) || is_providers(&all[0])
        }
    }
}

/// What the scenario lacks of the report, if a run without the symptom must not be taken for a denial.
pub fn to_denying(attempt: &Attempt, symptom: &Symptom) -> Option<Obstacle> {
    let files = || attempt.case.configurations.iter().flat_map(|it| it.files.values());
    let code = symptom.diagnostics().first().and_then(|first| first.code.as_deref());
    let is_in_hand = code.is_some_and(|code| files().any(|text| text.contains(code)));
    let of_omission = |omission: &Omission| match omission {
        Omission::Step(line, words) => obstacle(
            format!("line {line} could not be followed: {words}"),
            format!("write that step into scenario.hcl, {THEN_COMPARE}"),
        ),
        Omission::Engine(release) => obstacle(
            format!("the first steps need {release}"),
            format!("run `tfcorner engines install {release}`, and try again"),
        ),
        Omission::Environment(name) => obstacle(
            format!("the report depends on `{name}`, which was not set"),
            format!("give it the reporter's value in `env` in scenario.hcl, {THEN_COMPARE}"),
        ),
        Omission::Module { name, is_remote } if !is_in_hand => obstacle(
            format!("the module `{name}` is not in the report, and the bug may be in it"),
            if *is_remote {
                "if you trust its source, pass `--allow remote_modules`"
            } else {
                "ask the reporter for that module"
            },
        ),
        Omission::Guarded(Permission::RemoteState) if symptom.text().contains("remote_state") => {
            obstacle("the report reads another state, which it does not hold", "ask the reporter for that state")
        }
        Omission::Module { .. } | Omission::Guarded(_) | Omission::Backend | Omission::Syntax(_) => None,
    };
    attempt.case.notes.omissions.iter().find_map(of_omission).or_else(|| of_permission(attempt))
}
