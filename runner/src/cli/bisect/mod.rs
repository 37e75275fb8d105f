//! `tfcorner bisect`.

mod versions;

use std::collections::BTreeSet;

use tfcorner_exec::Context;

use super::compare::{Answers, Inquiry};
use crate::answer::{Summary, verdict_of};
use crate::bisect::{Bisection, has_a_pair};
use crate::exit::{Exit, Fatal};
use crate::redact::Redactor;

const EXAMPLES: &str = "\
With no -e, every release of both products is searched.

Examples:
  tfcorner bisect bug -e 'terraform@>=1.5' -e 'tofu@>=1.6' --markdown comment.md
  tfcorner bisect bug -e terraform@1.3 --all
  tfcorner bisect bug -e builds/monday -e builds/tuesday -e builds/friday
  tfcorner bisect bug -e terraform --versions 'hashicorp/random@>=3.1'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inquiry: Inquiry,
    /// Try every release, for a bug that may have come and gone within one minor
    #[arg(long)]
    all: bool,
    /// Search these versions of a provider, on one engine: `ADDRESS`, 'ADDRESS@>=3.1' or `ADDRESS@3.1.0`; may be repeated
    #[arg(long, value_name = "VERSIONS", value_parser = versions::range)]
    versions: Vec<versions::Range>,
    #[command(flatten)]
    answers: Answers,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    if !args.versions.is_empty() {
        return versions::run(&args.versions, &args.inquiry, args.all, &args.answers, context);
    }
    let subject = args.inquiry.subject(context)?;
    args.answers.check()?;
    let (scenario, (source, sampler)) = (&subject.scenario, args.inquiry.sampler(&subject, context)?);
    let mut bisection = Bisection::new(&source, &args.inquiry.launching.engine)?;
    let releases = bisection.releases();
    if !has_a_pair(&releases) {
        return Err(Fatal::usage(
            "a search needs two releases of one product; name a range, as in `-e 'terraform@>=1.5'`",
        ));
    }
    let (comparison, series) = bisection.run(scenario, &sampler, &releases, args.inquiry.runs(2), args.all)?;
    let secrets = sampler.secrets();
    let redactor = &Redactor::new(scenario, &secrets);
    let verdict = &verdict_of(scenario, &bisection.trials);
    args.answers.give(&Summary { scenario, comparison: &comparison, series: Some(&series), redactor, verdict })?;
    let judged: BTreeSet<_> = comparison.groups.iter().flat_map(|group| group.releases()).collect();
    match comparison.obstacle() {
        Some((_, why)) if !has_a_pair(judged) => {
            Err(Fatal { exit: why.exit, message: "too few releases could be judged; the reasons are above".to_owned() })
        }
        _ => Ok(Exit::Success),
    }
}
