//! Whose fault it is when a launch goes wrong. Only what the engine or a provider did may satisfy a check.

use std::borrow::Cow;

use tfcorner_judge::noise::normalise::unwrapped;
use tfcorner_model::diagnostic::{Diagnostic, Phase, Severity};
use tfcorner_model::observation::Crash;
use tfcorner_model::role::Role;

use super::step_context::StepContext;
use crate::confine::Denial;
use crate::engine;
use crate::halt::{Halt, MORE_DESCRIPTORS};
use crate::observe::prose::{self, PROVIDER_DEATHS, excerpt};
use crate::process::{Output, Sandbox};

/// Errors that say that the case was not set up. A stack has no `init`, and errors of its own that begin alike.
const NOT_SET_UP: &[&str] = &[
    "problems with the CLI configuration",
    "Inconsistent dependency lock file",
    "Required plugins are not installed",
    "Missing required provider",
    "Module not installed",
    "Module source has changed",
    "initialization required",
    "Error acquiring the state lock",
    "Failed to query available provider packages",
    "Failed to download module",
];

const FULL_DISK: &[&str] = &["no space left on device", "disk quota exceeded"];

/// How errors about the command line begin.
const WRONG_COMMAND_LINE: &[&str] = &[
    "Failed to parse command-line",
    "Error parsing command-line",
    "flag provided but not defined",
    "Too many command line arguments",
    "Unexpected argument",
    "Required argument missing",
    "Invalid number of arguments",
    "Invalid -var option",
    "Invalid target \"",
    "Invalid force-replace address",
    "Incompatible plan mode options",
    "Unsupported graph type",
    "The -json flag is required",
    "Error handling -chdir option",
    "Terraform has no command named",
    "OpenTofu has no command named",
    "Usage: ",
    "For more help on using this command",
];

const NO_DESCRIPTORS: &str = "too many open files";

/// Stops the case if something beside the engine and its providers has failed. `last_words` are there if a provider died.
pub(super) fn surroundings(
    context: &StepContext,
    diagnostics: &[Diagnostic],
    stderr: &str,
    last_words: Option<&str>,
) -> Result<(), Halt> {
    // An error about one resource is its provider's, which may say what it likes.
    let own = || diagnostics.iter().filter(|diagnostic| diagnostic.address.is_none());
    let before_diagnostics = stderr.split("\nError: ").next().unwrap_or_default();
    let said = |marks: &[&str]| {
        let error =
            own().find(|error| prose::says(error, marks)).map(|it| format!("{}: {}", it.summary, excerpt(&it.detail)));
        error.or_else(|| marks.iter().any(|mark| before_diagnostics.contains(mark)).then(|| excerpt(stderr)))
    };
    let is_launched = context.providers.any_is_launched() || context.step.config.is_stack;
    let did_not_start = if is_launched && last_words.is_none() {
        said(&["Unrecognized remote plugin message", "fork/exec "])
    } else {
        None
    };
    let lacks_descriptors = said(&[NO_DESCRIPTORS]).is_some()
        || last_words.is_some_and(|words| words.to_lowercase().contains(NO_DESCRIPTORS));
    let not_set_up = if context.step.config.is_stack { None } else { said(NOT_SET_UP) };
    if context.providers.have_panicked() {
        Err(Halt::surroundings("tfcorner's own provider panicked; please report it, with the message above"))
    } else if lacks_descriptors {
        Err(Halt::surroundings(format!("the engine or a provider has {NO_DESCRIPTORS}; {MORE_DESCRIPTORS}")))
    } else if let Some(error) = not_set_up.or_else(|| said(FULL_DISK)).or(did_not_start) {
        Err(Halt::surroundings(format!("the engine could not do its work: {error}")))
    } else {
        Ok(())
    }
}

/// Stops the case if a sandbox has denied something. `printed` is what the engine wrote beside its diagnostics.
pub(super) fn denial(
    context: &StepContext,
    sandbox: Option<&Sandbox>,
    diagnostics: &[Diagnostic],
    printed: &[&str],
) -> Result<(), Halt> {
    let (scripted, own): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|it| is_scripted(context, it));
    // What was printed has the scripted ones in it too.
    let printed = if scripted.is_empty() { printed } else { &[] };
    let texts = own.iter().map(|it| (format!("{}: {}", it.summary, it.detail), Some(*it)));
    for (text, diagnostic) in texts.chain(printed.iter().map(|text| (text.replace('│', ""), None))) {
        if !Denial::may_be_in(&text) {
            continue;
        }
        let (text, cwd) = (unwrapped(&context.workspace.with_paths(&text)), context.workspace.cwd());
        let mut sandboxes = sandbox.into_iter().chain(context.providers.sandboxes());
        let Some(denial) = sandboxes.find_map(|sandbox| Denial::find(&text, sandbox, &cwd)) else { continue };
        let place = diagnostic.and_then(|it| Some(format!("{}:{}: ", it.file.as_ref()?, it.line?)));
        let message = context.workspace.without_paths(denial.refusal(&context.scenario.allow));
        return Err(Halt::scenario(place.unwrap_or_default() + &message));
    }
    Ok(())
}

/// Whether the scenario has written this diagnostic itself, in a fault or in its configuration.
fn is_scripted(context: &StepContext, diagnostic: &Diagnostic) -> bool {
    if !Denial::may_be_in(&diagnostic.summary) && !Denial::may_be_in(&diagnostic.detail) {
        return false;
    }
    let declared = context.scenario.providers.0.values().chain(context.step.providers.0.values());
    let of_faults = declared.flat_map(|it| &it.faults).flat_map(|(_, fault)| &fault.effect.diagnostics);
    let of_faults = of_faults.flat_map(|it| [Cow::from(&it.summary), Cow::from(&it.detail)]);
    let files = context.step.config.tree.files.iter().filter(|(path, _)| Role::of(path).is_some());
    let written: Vec<_> = of_faults.chain(files.filter_map(|(_, file)| file.text())).collect();
    let paragraphs = [&diagnostic.summary, &diagnostic.detail].into_iter().flat_map(|text| text.split("\n\n"));
    let mut suspect = paragraphs.filter(|text| Denial::may_be_in(text)).map(unwrapped);
    suspect.all(|paragraph| written.iter().any(|text| unwrapped(text).contains(&paragraph)))
}

/// Stops the case if the engine did not understand its arguments. Terraform 1.15 can say so and still exit with 0.
pub(super) fn command_line(diagnostics: &[Diagnostic], output: &Output) -> Result<(), Halt> {
    let is_wrong = |text: &str| WRONG_COMMAND_LINE.iter().any(|start| text.starts_with(start));
    // Errors about the configuration have a place in it.
    let mut unplaced =
        diagnostics.iter().filter(|it| it.severity == Severity::Error && it.address.is_none() && it.file.is_none());
    let error =
        unplaced.find(|error| is_wrong(&error.summary)).map(|it| format!("{}: {}", it.summary, excerpt(&it.detail)));
    let is_placed =
        diagnostics.iter().any(|it| it.severity == Severity::Error && (it.address.is_some() || it.file.is_some()));
    let streams = if output.code() == Some(0) || is_placed { Vec::new() } else { vec![&output.stderr, &output.stdout] };
    let printed = || streams.into_iter().find(|text| text.lines().any(is_wrong)).map(|text| excerpt(text));
    match error.or_else(printed) {
        Some(why) => {
            Err(Halt::surroundings(format!("the engine could not do its work, since its command line is wrong: {why}")))
        }
        None => Ok(()),
    }
}

/// The engine's death as a crash, unless its file is damaged.
pub(super) fn engine_crash(context: &StepContext, phase: Phase, message: &str) -> Result<Crash, Halt> {
    match engine::damage(context.engine, context.cancellation) {
        _ if context.cancellation.is_cancelled() => Err(Halt::Interrupted),
        Some(why) => Err(Halt::surroundings(why)),
        None => Ok(Crash { phase, message: message.trim().to_owned(), of_provider: false }),
    }
}

/// The crash of a provider that is known to have died. It takes the place of the errors in which the engine says so.
pub(super) fn provider_crash(phase: Phase, diagnostics: &mut Vec<Diagnostic>, last_words: &str) -> Crash {
    let reports: Vec<_> = diagnostics.extract_if(.., |error| prose::says(error, &PROVIDER_DEATHS)).collect();
    let report = reports.first().map_or("a provider died".to_owned(), |it| format!("{}: {}", it.summary, it.detail));
    Crash { phase, message: format!("{report}\n{last_words}").trim().to_owned(), of_provider: true }
}
