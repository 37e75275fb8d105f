//! `tfcorner reduce`.

use std::path::PathBuf;

use tfcorner_exec::Context;

use super::compare::Inquiry;
use crate::answer::{OutcomeLines, Summary, verdict_of};
use crate::compare::Comparison;
use crate::exit::{Exit, Fatal};
use crate::output_dir::OutputDir;
use crate::program::print;
use crate::redact::Redactor;
use crate::reduce::{self, Reduction, Scope};
use crate::report::notice;
use crate::report::text::{clipped, counted, escape_controls};

const EXAMPLES: &str = "\
With one engine, its crash or diagnostic is kept, and a cached engine on which the original is fine must stay so.
With two, the difference between them is.

Examples:
  tfcorner reduce bug -e terraform@1.9.8 --out small
  tfcorner reduce bug -e terraform@1.9.8 -e terraform@1.15.5 --out small
  tfcorner reduce bug -e tofu --symptom 'Invalid index' --out small";

const NO_CONTROL: &str = ", with no control: the original fails on every engine at hand, so a cut may have made the \
                          error a correct one. If a release is fine with it, name that with a second `-e`.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inquiry: Inquiry,
    /// A new directory, which always holds the smallest case so far
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Keep the symptom or difference whose line in `compare` contains this [default: the gravest]
    #[arg(long, value_name = "TEXT")]
    symptom: Option<String>,
    /// Cut attributes and values even though a real provider then applies configurations that you did not write
    #[arg(long)]
    cut_attributes: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let subject = args.inquiry.subject(context)?;
    let scenario = &subject.scenario;
    let output_dir = OutputDir::apart_from(&args.out, &scenario.place.dir)?;
    let (sampler, all) = args.inquiry.sample(&subject, context)?;
    let comparison = &Comparison::of(&all);
    let target = reduce::choose(scenario, &all, args.symptom.as_deref().unwrap_or_default());
    let (Some(mut target), []) = (target, &comparison.unjudged[..]) else {
        let secrets = sampler.secrets();
        let (redactor, verdict) = (&Redactor::new(scenario, &secrets), &verdict_of(scenario, &all));
        print(&Summary { scenario, comparison, series: None, redactor, verdict }.terminal())?;
        comparison.answered()?;
        return Err(Fatal::usage(match (&args.symptom, comparison.unjudged.first()) {
            (_, Some((release, _))) => format!("the scenario does not run on {release}; name another engine"),
            (Some(text), _) => format!("no symptom and no difference contains `{text}`"),
            (None, _) => {
                "there is no symptom to keep; to keep a wrong value, name a good engine and a bad one".to_owned()
            }
        }));
    };
    let kept = {
        let secrets = sampler.secrets();
        let redactor = &Redactor::new(scenario, &secrets);
        let words =
            OutcomeLines { scenario, comparison, redactor, tells_all: false }.words(&target.key, Some(&target.fact));
        escape_controls(&clipped(redactor.text(&words).lines().next().unwrap_or_default(), 200)).into_owned()
    };
    if target.lacks_a_control() {
        target.find_control(&sampler, scenario, &args.inquiry.launching.source.engines(context)?.cached());
    }
    let warning = if target.lacks_a_control() { NO_CONTROL } else { "" };
    let (engine, other) = target.engines();
    let unlike = other.map(|other| format!(", unlike {}", other.release)).unwrap_or_default();
    notice(&format!("keeping, on {}{unlike}: {kept}", engine.release));

    let mut reduction = Reduction::new(&subject, &sampler, target, Scope::Whole(output_dir));
    reduction.cuts_attributes = args.cut_attributes;
    let ended = reduction.run();
    let (from, to, out) = (reduction.lines.0, counted(reduction.lines.1, "line"), args.out.display());
    notice(&format!("tried {}", counted(reduction.tried, "candidate")));
    match &ended {
        Ok(()) => print(&format!("`{out}` holds {to} of {from}{warning}\n"))?,
        Err(error) if error.exit == Exit::Interrupted => {
            print(&format!("`{out}` holds the best so far: {to} of {from}\n"))?
        }
        Err(_) => Exit::Success,
    };
    ended.map(|()| Exit::Success)
}
