//! `tfcorner bisect --versions`.

use std::collections::BTreeSet;

use semver::Version;
use serde_json::json;
use tfcorner_exec::Context;
use tfcorner_exec::providers::published_versions;
use tfcorner_model::engine::{Constraint, Product};
use tfcorner_model::providers::{Origin, ProviderAddress};

use crate::answer::OutcomeLines;
use crate::bisect::{Change, Probe, VersionFindings, VersionSearch};
use crate::cli::compare::{Answers, Inquiry};
use crate::exit::{Exit, Fatal};
use crate::program::print;
use crate::redact::Redactor;
use crate::report::markdown::fenced;
use crate::report::notice;
use crate::report::text::{counted, escape_controls};

/// Some versions of a provider.
#[derive(Clone)]
pub struct Range {
    /// The address as it was written.
    source: String,
    address: ProviderAddress,
    wanted: Wanted,
}

#[derive(Clone)]
enum Wanted {
    /// It need not be found in any list.
    Exactly(Version),
    Fitting(Constraint),
}

pub fn range(text: &str) -> Result<Range, String> {
    let (source, versions) = text.split_once('@').unwrap_or((text, ">= 0"));
    let wanted = match versions.parse() {
        Ok(version) => Wanted::Exactly(version),
        Err(_) => Wanted::Fitting(Constraint::of_provider(versions).map_err(|error| error.to_string())?),
    };
    Ok(Range { source: source.to_owned(), address: source.parse()?, wanted })
}

pub fn run(
    ranges: &[Range],
    inquiry: &Inquiry,
    all: bool,
    answers: &Answers,
    context: &Context,
) -> Result<Exit, Fatal> {
    let (Range { source, address, .. }, overrides) = (&ranges[0], inquiry.launching.overrides()?);
    if ranges.iter().any(|range| range.address != *address) || overrides.providers.contains_key(address) {
        return Err(Fatal::usage("`--versions` searches one provider, which no other option may name"));
    }
    let with = |version: Option<String>| {
        let mut overrides = overrides.clone();
        overrides.providers.insert(address.clone(), Origin::Published { source: source.clone(), version });
        inquiry.choice.load(&overrides, context)
    };
    let subject = with(None)?;
    answers.check()?;
    let (engines, sampler) = inquiry.sampler(&subject, context)?;
    let [engine] = &engines.resolve(&inquiry.launching.engine)?[..] else {
        return Err(Fatal::usage("`--versions` searches on one engine; name just one with `-e`"));
    };
    let versions = versions(ranges, engine.release.product, context)?;
    let scenario_with = |version: &Version| Ok(with(Some(version.to_string()))?.scenario);
    let search = VersionSearch { versions: &versions, scenario_with: &scenario_with, engine, sampler: &sampler };
    let findings = search.run(inquiry.runs(2), all)?;

    let (scenario, comparison) = (&subject.scenario, &findings.comparison);
    let redactor = &Redactor::new(scenario, &sampler.secrets());
    let lines = OutcomeLines { scenario, comparison, redactor, tells_all: false };
    let outcomes: Vec<_> = comparison.groups.iter().map(|group| lines.of_group(group)).collect();
    let answer = Answer { findings: &findings, outcomes, redactor };
    let title = escape_controls(&format!("{}: `{address}` on {}", scenario.name, engine.release)).into_owned();
    print(&format!("{title}\n{}", answer.text(true)))?;
    let mut json = answer.json();
    (json["scenario"], json["provider"], json["engine"]) =
        (json!(scenario.name), json!(address.to_string()), json!(engine.release));
    answers.write(&format!("{json:#}\n"), &fenced("text", &format!("{title}\n{}", answer.text(false))))?;
    match findings.unjudged.first() {
        Some((_, why)) if answer.judged().len() < 2 => {
            Err(Fatal { exit: why.exit, message: "too few versions could be judged; the reasons are above".to_owned() })
        }
        _ => Ok(Exit::Success),
    }
}

/// At least two, in order.
fn versions(ranges: &[Range], product: Product, context: &Context) -> Result<Vec<Version>, Fatal> {
    let mut versions = BTreeSet::new();
    for Range { source, wanted, .. } in ranges {
        match wanted {
            Wanted::Exactly(version) => drop(versions.insert(version.clone())),
            Wanted::Fitting(constraint) => {
                let listed = published_versions(source, product, context)?;
                for trouble in &listed.troubles {
                    notice(&format!("versions may be missing: {trouble}"));
                }
                versions.extend(listed.found.into_iter().filter(|it| it.pre.is_empty() && constraint.fits(it)));
            }
        }
    }
    if versions.len() < 2 {
        let (found, source) = (counted(versions.len(), "version"), &ranges[0].source);
        return Err(Fatal::usage(format!(
            "a search needs two versions, and found {found}; widen the range, or name each, as in `--versions {source}@1.2.3`"
        )));
    }
    Ok(versions.into_iter().collect())
}

struct Answer<'a> {
    findings: &'a VersionFindings<'a>,
    /// The lines that tell of each group.
    outcomes: Vec<Vec<String>>,
    redactor: &'a Redactor<'a>,
}

impl Answer<'_> {
    fn having(&self, wanted: impl Fn(Probe) -> bool) -> Vec<String> {
        let all = self.findings.series.releases.iter().zip(&self.findings.series.probes);
        all.filter(|(_, probe)| wanted(**probe)).map(|(version, _)| version.to_string()).collect()
    }

    fn judged(&self) -> Vec<String> {
        self.having(|probe| matches!(probe, Probe::Seen(_)))
    }

    fn reason(&self, why: &Fatal) -> String {
        escape_controls(&self.redactor.text(&why.message).replace('\n', " ")).into_owned()
    }

    /// Reasons may name the user's machine, so a comment goes without.
    fn text(&self, with_reasons: bool) -> String {
        let VersionFindings { series, unjudged, .. } = self.findings;
        let mut text = String::new();
        for (index, lines) in self.outcomes.iter().enumerate() {
            text += &format!("\nOutcome {}: {}\n", index + 1, self.having(|it| it == Probe::Seen(index)).join(", "));
            text.extend(lines.iter().map(|line| format!("    {line}\n")));
        }
        text += "\n";
        for Change { before, after } in series.changes() {
            let (Probe::Seen(from), Probe::Seen(to)) = (series.probes[before], series.probes[after]) else { continue };
            let (before, after) = (&series.releases[before], &series.releases[after]);
            text += &format!("{before} -> {after}: from outcome {} to {}\n", from + 1, to + 1);
        }
        if series.changes().is_empty() && self.judged().len() > 1 {
            text += "No change among the versions that were tried.\n";
        }
        for (version, why) in unjudged {
            let reason = if with_reasons { format!(": {}", self.reason(why)) } else { String::new() };
            text += &format!("Not judged: {version}{reason}\n");
        }
        let untried = self.having(|probe| probe == Probe::Untried);
        if !untried.is_empty() {
            text += &format!("Not tried: {}\n", untried.join(", "));
        }
        text
    }

    fn json(&self) -> serde_json::Value {
        let VersionFindings { series, unjudged, .. } = self.findings;
        let version = |at: usize| series.releases[at].to_string();
        let group =
            |(index, lines)| json!({ "versions": self.having(|it| it == Probe::Seen(index)), "outcome": lines });
        let change = |Change { before, after }| {
            let skipped: Vec<_> = (before + 1..after).map(version).collect();
            json!({ "before": version(before), "after": version(after), "skipped": skipped })
        };
        let skipped = unjudged.iter().map(|(it, why)| json!({ "version": it.to_string(), "reason": self.reason(why) }));
        json!({
            "format_version": 1,
            "groups": Vec::from_iter(self.outcomes.iter().enumerate().map(group)),
            "changes": Vec::from_iter(series.changes().into_iter().map(change)),
            "skipped": Vec::from_iter(skipped),
            "untried": self.having(|probe| probe == Probe::Untried),
        })
    }
}
