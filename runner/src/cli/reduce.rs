//! `tfcorner reduce`.

use std::path::PathBuf;

use super::compare::Inquiry;
use crate::exit::{Exit, Fatal};
use crate::report::notice;
use crate::report::text::{clipped, counted, harmless};
use crate::triage::Shelf;
use crate::triage::account::Account;
use crate::triage::compare::Comparison;
use crate::triage::redact::Redactor;
use crate::triage::reduce::{self, Reduction};

const EXAMPLES: &str = "\
With one engine, its crash or diagnostic is kept. With two, the difference between them is.

Examples:
  tfcorner reduce bug -e terraform@1.9.8 --out small
  tfcorner reduce bug -e terraform@1.9.8 -e terraform@1.15.5 --out small
  tfcorner reduce bug -e tofu --symptom 'Invalid index' --out small";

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
}

pub fn run(args: Args) -> Result<Exit, Fatal> {
    let subject = args.inquiry.subject()?;
    let scenario = &subject.scenario;
    let shelf = Shelf::apart_from(&args.out, &scenario.place.dir)?;
    let (lab, all) = args.inquiry.sample(&subject)?;
    let comparison = &Comparison::of(&all);
    let target = reduce::choose(scenario, &all, args.symptom.as_deref().unwrap_or_default());
    let Some(target) = target.filter(|_| comparison.unjudged.is_empty()) else {
        let secrets = lab.secrets();
        super::print(
            &Account { scenario, comparison, series: None, redactor: &Redactor::new(scenario, &secrets) }.terminal(),
        )?;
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
        let secrets = lab.secrets();
        let redactor = &Redactor::new(scenario, &secrets);
        let words = Account { scenario, comparison, series: None, redactor }.words(&target.key, Some(&target.fact));
        harmless(&clipped(redactor.text(&words).lines().next().unwrap_or_default(), 200)).into_owned()
    };
    let (engine, other) = target.engines();
    let unlike = other.map(|other| format!(", unlike {}", other.release)).unwrap_or_default();
    notice(&format!("keeping, on {}{unlike}: {kept}", engine.release));

    let mut reduction = Reduction::new(&subject, &lab, target, shelf);
    let ended = reduction.run();
    let (from, to, out) = (reduction.lines.0, counted(reduction.lines.1, "line"), args.out.display());
    notice(&format!("tried {}", counted(reduction.tried, "candidate")));
    match &ended {
        Ok(()) => super::print(&format!("`{out}` holds {to} of {from}\n"))?,
        Err(error) if error.exit == Exit::Interrupted => {
            super::print(&format!("`{out}` holds the best so far: {to} of {from}\n"))?
        }
        Err(_) => Exit::Success,
    };
    ended.map(|()| Exit::Success)
}
