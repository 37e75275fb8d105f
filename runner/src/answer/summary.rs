//! Tells what a comparison or a bisection found: in lines for the terminal and for comments, and as JSON.

use serde_json::json;
use tfcorner_model::engine::Release;
use tfcorner_model::scenario::Scenario;

use super::outcome_lines::OutcomeLines;
use super::verdict::Verdict;
use crate::bisect::{Change, Probe, Series};
use crate::compare::{Comparison, Group};
use crate::redact::Redactor;
use crate::report::text::{counted, escape_controls};

pub struct Summary<'a> {
    pub scenario: &'a Scenario,
    pub comparison: &'a Comparison,
    /// For a bisection.
    pub series: Option<&'a Series<'a>>,
    pub redactor: &'a Redactor<'a>,
    pub verdict: &'a Verdict,
}

impl Summary<'_> {
    pub fn headline(&self) -> String {
        let engines: usize = self.comparison.groups.iter().map(|group| group.members.len()).sum();
        match (self.comparison.groups.len(), engines) {
            (0, _) => "no engine could be judged".to_owned(),
            (1, 1) => "1 engine".to_owned(),
            (1, _) => format!("the same outcome on {engines} engines"),
            (groups, _) => format!("{groups} outcomes on {engines} engines"),
        }
    }

    pub fn lines(&self, group: &Group) -> Vec<String> {
        let Self { scenario, comparison, redactor, .. } = *self;
        OutcomeLines { scenario, comparison, redactor, tells_all: self.verdict.tells_all }.of_group(group)
    }

    /// The verdict, fit to be shown.
    pub fn masked_verdict(&self) -> Verdict {
        self.verdict.masked(&|text| self.redactor.text(text))
    }

    /// The group's letter, and whether it is intermittent.
    pub fn title(&self, index: usize) -> String {
        let letter = u8::try_from(index).ok().filter(|index| *index < 26).map(|index| char::from(b'A' + index));
        let name = letter.map_or((index + 1).to_string(), String::from);
        if self.comparison.groups[index].sample().is_intermittent() { name + " (intermittent)" } else { name }
    }

    /// The group's engines: each of them, or for a bisection each stretch.
    pub fn engines(&self, index: usize) -> String {
        let spans: Vec<_> = match self.series {
            Some(series) => {
                let stretches = series.stretches().into_iter().filter(|(.., group)| *group == index);
                stretches.map(|(first, last, _)| span(first, last)).collect()
            }
            None => self.comparison.groups[index].releases().map(Release::to_string).collect(),
        };
        spans.join(", ")
    }

    /// A line for each change of a bisection.
    pub fn changes(&self) -> Vec<String> {
        let Some(series) = self.series else { return Vec::new() };
        let line = |Change { before, after }| {
            let [from, to] = [before, after].map(|at| match series.probes[at] {
                Probe::Seen(group) => self.title(group),
                _ => String::new(),
            });
            let gap = match after - before - 1 {
                0 => String::new(),
                skipped => format!(", with {} between that could not be judged", counted(skipped, "release")),
            };
            format!("{} -> {}: from {from} to {to}{gap}", series.releases[before], series.releases[after])
        };
        series.changes().into_iter().map(line).collect()
    }

    /// What a reader must know to trust the rest. Reasons may name the user's machine, so a comment goes without.
    pub fn caveats(&self, with_reasons: bool) -> Vec<String> {
        let mut tried: Vec<_> = if self.series.is_some() {
            self.comparison.groups.iter().flat_map(Group::releases).collect()
        } else {
            Vec::new()
        };
        tried.sort();
        let tried = tried.chunk_by(|a, b| a.product == b.product).map(|all| {
            let versions: Vec<_> = all.iter().map(|release| release.version.to_string()).collect();
            format!("Tried: {} {}", all[0].product, versions.join(", "))
        });
        let mut lines: Vec<_> = tried.collect();
        for same in self.comparison.unjudged.chunk_by(|a, b| !with_reasons || a.1.message == b.1.message) {
            let releases: Vec<_> = same.iter().map(|(release, _)| release.to_string()).collect();
            let reason = if with_reasons { format!(": {}", self.reason(&same[0].1.message)) } else { String::new() };
            lines.push(format!("Not judged: {}{reason}", releases.join(", ")));
        }
        let untried = self.series.iter().flat_map(|series| series.untried());
        let untried: Vec<_> = untried.map(|run| span(&run[0], &run[run.len() - 1])).collect();
        lines.extend((!untried.is_empty()).then(|| format!("Not tried: {}", untried.join(", "))));
        lines
    }

    fn reason(&self, reason: &str) -> String {
        escape_controls(&self.redactor.secrets.mask(reason).replace('\n', " ")).into_owned()
    }

    pub fn terminal(&self) -> String {
        let verdict = self.masked_verdict();
        let mut text = verdict.terminal_opening();
        text += &format!("{}: {}\n", escape_controls(&self.scenario.name), self.headline());
        for (index, group) in self.comparison.groups.iter().enumerate() {
            text += &format!("\n{}: {}\n", self.title(index), self.engines(index));
            text.extend(self.lines(group).iter().map(|line| format!("    {line}\n")));
        }
        let mut changes = self.changes();
        if self.series.is_some() && changes.is_empty() && !self.comparison.groups.is_empty() {
            changes.push("No change among the releases that were tried.".to_owned());
        }
        for part in [changes, self.caveats(true)].iter().filter(|part| !part.is_empty()) {
            text += &format!("\n{}\n", part.join("\n"));
        }
        text + &verdict.terminal_closing()
    }

    pub fn json(&self) -> String {
        let group = |group: &Group| {
            json!({
                "engines": group.releases().collect::<Vec<_>>(),
                "intermittent": group.sample().is_intermittent(),
                "outcome": self.lines(group),
            })
        };
        let skipped = self.comparison.unjudged.iter();
        let skipped = skipped.map(|(release, why)| json!({ "engine": release, "reason": self.reason(&why.message) }));
        let mut all = self.masked_verdict().json();
        all["scenario"] = json!(self.scenario.name);
        all["groups"] = self.comparison.groups.iter().map(group).collect();
        all["skipped"] = skipped.collect();
        all["stand_ins"] = json!(self.scenario.providers.stand_ins());
        if let Some(series @ Series { releases, .. }) = self.series {
            let change = |Change { before, after }| json!({ "before": releases[before], "after": releases[after], "skipped": releases[before + 1..after] });
            all["changes"] = series.changes().into_iter().map(change).collect();
            all["untried"] = json!(series.untried().concat());
        }
        format!("{all:#}\n")
    }
}

fn span(first: &Release, last: &Release) -> String {
    if first == last { first.to_string() } else { format!("{first} to {}", last.version) }
}
