//! `tfcorner compare`, and the options that the other triage commands share with it.

use std::num::NonZeroU16;
use std::path::PathBuf;

use tfcorner_exec::engine::Engines;
use tfcorner_exec::{Context, StepEngines};
use tfcorner_provider::Protocol;

use super::options::Launching;
use crate::answer::{Summary, comment, verdict_of};
use crate::bless;
use crate::chosen_scenario::ChosenScenario;
use crate::compare::{Comparison, KnownBugs, Sampler, Trials};
use crate::exit::{Exit, Fatal};
use crate::program::print;
use crate::redact::Redactor;
use crate::report::{Destination, notice};
use crate::suite::Overrides;

const EXAMPLES: &str = "\
Examples:
  tfcorner compare bug -e 'terraform@>=1.5' -e tofu@latest
  tfcorner compare bug -e terraform@1.9.8 -e ./terraform --markdown comment.md
  tfcorner compare bug -e 'terraform@>=1.5' --bless";

// Not a doc comment, which clap would show as the description of each command that has these.
#[derive(clap::Args)]
pub struct Choice {
    /// A scenario, or a directory of configuration
    path: PathBuf,
    /// The row of a table, or a part of the name of one scenario below the path
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

impl Choice {
    pub fn load(&self, overrides: &Overrides, context: &Context) -> Result<ChosenScenario, Fatal> {
        ChosenScenario::load(&self.path, self.filter.as_deref(), overrides, context)
    }
}

#[derive(clap::Args)]
pub struct Inquiry {
    #[command(flatten)]
    pub choice: Choice,
    #[command(flatten)]
    pub launching: Launching,
    /// The plugin protocol that our providers speak: 5 or 6
    #[arg(long, default_value = "6")]
    protocol: Protocol,
    /// Run each engine at least this often, for a bug that seldom shows [default: 3; for `bisect`, 2]
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroU16>,
}

impl Inquiry {
    pub fn subject(&self, context: &Context) -> Result<ChosenScenario, Fatal> {
        self.choice.load(&self.launching.overrides()?, context)
    }

    pub fn sampler(&self, subject: &ChosenScenario, context: &Context) -> Result<(Engines, Sampler), Fatal> {
        let source = self.launching.source.engines(context)?;
        let step_engines = StepEngines::resolve(&source, [&subject.scenario])?;
        Ok((
            source,
            Sampler::new(step_engines, self.protocol, self.launching.options(), self.launching.jobs(), context),
        ))
    }

    pub fn runs(&self, default: usize) -> usize {
        self.repeat.map_or(default, |repeat| repeat.get().into())
    }

    /// Runs the scenario on each engine that was named.
    pub fn sample(&self, subject: &ChosenScenario, context: &Context) -> Result<(Sampler, Vec<Trials>), Fatal> {
        let (source, sampler) = self.sampler(subject, context)?;
        let mut all: Vec<_> = source.resolve(&self.launching.engine)?.into_iter().map(Trials::new).collect();
        sampler.sample(&subject.scenario, &mut all, &|_| self.runs(3))?;
        if let Some(bugs) = KnownBugs::of(&subject.scenario) {
            bugs.try_harder(&sampler, &mut all)?;
        }
        Ok((sampler, all))
    }
}

#[derive(clap::Args)]
pub struct Answers {
    /// Write the answer as JSON
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write a comment for the issue, with no local paths and no sensitive values
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    markdown: Option<PathBuf>,
}

impl Answers {
    /// Fails now, and not after the runs, if a file could not be written.
    pub fn check(&self) -> Result<(), Fatal> {
        if self.json.is_some() && self.json == self.markdown {
            return Err(Fatal::usage("`--json` and `--markdown` are given the same file"));
        }
        Ok(self.json.iter().chain(&self.markdown).try_for_each(|path| Destination(path).check())?)
    }

    pub fn give(&self, summary: &Summary) -> Result<(), Fatal> {
        print(&summary.terminal())?;
        self.write(&summary.json(), &comment::render(summary))
    }

    pub fn write(&self, json: &str, comment: &str) -> Result<(), Fatal> {
        self.json.iter().try_for_each(|path| Destination(path).write(json))?;
        Ok(self.markdown.iter().try_for_each(|path| Destination(path).write(comment))?)
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inquiry: Inquiry,
    /// Write what was seen into scenario.hcl, as expectations by version
    #[arg(long)]
    bless: bool,
    /// Exit with 1 if the engines differ, and with 4 if one was skipped, as for `git bisect run`
    #[arg(long)]
    expect_same: bool,
    #[command(flatten)]
    answers: Answers,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let subject = args.inquiry.subject(context)?;
    args.answers.check()?;
    let (sampler, all) = args.inquiry.sample(&subject, context)?;
    if args.expect_same && all.len() < 2 {
        return Err(Fatal::usage("`--expect-same` has nothing to compare with one engine; name another with `-e`"));
    }
    let (scenario, comparison, secrets) = (&subject.scenario, &Comparison::of(&all), sampler.secrets());
    let redactor = &Redactor::new(scenario, &secrets);
    args.answers.give(&Summary {
        scenario,
        comparison,
        series: None,
        redactor,
        verdict: &verdict_of(scenario, &all),
    })?;
    comparison.answered()?;
    if args.bless {
        for note in bless::bless(&subject, &sampler, &all, redactor)?.iter() {
            notice(note);
        }
    } else if args.inquiry.launching.engine.is_empty() {
        notice("\nTo compare, name engines: -e 'terraform@>=1.5' -e tofu@latest");
    }
    Ok(match (args.expect_same, comparison.groups.len(), comparison.unjudged.len()) {
        (true, 2.., _) => Exit::Failed,
        (true, _, 1..) => Exit::NothingRan,
        _ => Exit::Success,
    })
}
