//! Tells what a comparison or a bisection found: in lines for the terminal and for comments, and as JSON.

use serde_json::{Value as Json, json};
use tfcorner_model::engine::Release;
use tfcorner_model::results::FORMAT_VERSION;
use tfcorner_model::scenario::Scenario;

use crate::bisect::{Change, Probe, Series};
use crate::compare::{Comparison, Fact, Group, Key, Outcome, Topic};
use crate::redact::Redactor;
use crate::report::text::{clipped, counted, escape_controls};

const MOST_FACTS: usize = 12;
const MOST_OUTCOMES: usize = 3;
const LONGEST_LINE: usize = 300;

pub struct Summary<'a> {
    pub scenario: &'a Scenario,
    pub comparison: &'a Comparison,
    /// For a bisection.
    pub series: Option<&'a Series<'a>>,
    pub redactor: &'a Redactor<'a>,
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

    /// What sets a group apart; for the only group, what went wrong.
    pub fn lines(&self, group: &Group) -> Vec<String> {
        let sample = group.sample();
        if !sample.is_intermittent() {
            return self.of_outcome(sample.gravest());
        }
        let mut lines = Vec::new();
        for (outcome, count) in sample.outcomes.iter().take(MOST_OUTCOMES) {
            lines.push(format!("in {count} of {} runs on {}:", sample.runs(), group.members[0].0));
            lines.extend(self.of_outcome(outcome).iter().map(|line| format!("  {line}")));
        }
        let more = sample.outcomes.len().saturating_sub(MOST_OUTCOMES);
        lines.extend((more > 0).then(|| format!("and {}", counted(more, "more outcome"))));
        lines
    }

    fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.comparison.groups.iter().flat_map(|group| &group.sample().outcomes).map(|(outcome, _)| outcome)
    }

    fn of_outcome(&self, outcome: &Outcome) -> Vec<String> {
        let is_alone = self.outcomes().count() == 1;
        let tells = |(key, fact): &(&Key, &Fact)| {
            self.outcomes().any(|other| other.contradicts(key, fact)) || (is_alone && key.topic.is_symptom())
        };
        let mut told: Vec<_> = outcome.facts.iter().filter(tells).map(|(key, fact)| (key, Some(fact))).collect();
        // A value that only the others have is news too, unless a value in its place is told already.
        let lacks = |key: &&Key| {
            let overlaps = |(own, _): &(&Key, _)| {
                (own.step, own.topic) == (key.step, key.topic)
                    && (own.subject.starts_with(&key.subject) || key.subject.starts_with(&own.subject))
            };
            key.topic.is_value()
                && outcome.reached.contains(&(key.step, key.topic))
                && !outcome.facts.contains_key(*key)
                && !told.iter().take(MOST_FACTS).any(overlaps)
        };
        let lacking: std::collections::BTreeSet<_> =
            self.outcomes().flat_map(|other| other.facts.keys()).filter(lacks).collect();
        told.extend(lacking.into_iter().map(|key| (key, None)));

        let mut lines = Vec::new();
        match outcome.symptom().filter(|(key, _)| key.topic.is_failure()) {
            None if told.iter().all(|(key, _)| !key.topic.is_symptom()) => lines.push("succeeds".to_owned()),
            // A failure that all share still says how this run ended.
            Some((key, fact)) if told.iter().all(|(key, _)| !key.topic.is_failure()) => {
                told.insert(0, (key, Some(fact)))
            }
            _ => {}
        }
        for (key, fact) in told.iter().take(MOST_FACTS) {
            let text = self.redactor.text(&self.words(key, *fact));
            lines.extend(text.lines().map(|line| escape_controls(&clipped(line, LONGEST_LINE)).into_owned()));
        }
        let more = told.len().saturating_sub(MOST_FACTS);
        lines.extend((more > 0).then(|| format!("and {}", counted(more, "more difference"))));
        lines
    }

    /// Not yet redacted.
    pub fn words(&self, key: &Key, fact: Option<&Fact>) -> String {
        let step = match &self.scenario.steps[..] {
            [_] => String::new(),
            steps => format!("step `{}`: ", steps[key.step].name),
        };
        let is_secret = || self.outcomes().filter_map(|outcome| outcome.facts.get(key)).any(|fact| fact.sensitive);
        let value = match fact {
            Some(fact) if fact.sources.len() > 1 => {
                return format!("{step}{}\n  and in {}", fact.words, counted(fact.sources.len() - 1, "more place"));
            }
            Some(fact) if !key.topic.is_value() => return format!("{step}{}", fact.words),
            Some(fact) if fact.sensitive => "(sensitive)",
            Some(_) if is_secret() => "(hidden, but not marked sensitive)",
            Some(fact) => &fact.value,
            None => "(not there)",
        };
        let stage = match key.topic {
            Topic::Planned => "planned ",
            Topic::Applied => "applied ",
            _ => "",
        };
        format!("{step}{stage}{} = {value}", key.subject)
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
        let mut tried: Vec<_> = self.comparison.groups.iter().flat_map(Group::releases).collect();
        tried.sort();
        let tried = tried.chunk_by(|a, b| a.product == b.product).filter(|_| self.series.is_some()).map(|all| {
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
        let stand_ins = self.scenario.providers.stand_ins();
        lines.extend((!stand_ins.is_empty()).then(|| format!("A stand-in answered for {}", stand_ins.join(", "))));
        lines
    }

    fn reason(&self, reason: &str) -> String {
        escape_controls(&self.redactor.secrets.mask(reason).replace('\n', " ")).into_owned()
    }

    pub fn terminal(&self) -> String {
        let mut text = format!("{}: {}\n", escape_controls(&self.scenario.name), self.headline());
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
        text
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
        let mut all = json!({
            "format_version": FORMAT_VERSION,
            "scenario": self.scenario.name,
            "groups": self.comparison.groups.iter().map(group).collect::<Json>(),
            "skipped": skipped.collect::<Json>(),
            "stand_ins": self.scenario.providers.stand_ins(),
        });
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
