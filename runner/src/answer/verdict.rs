//! The answer to a reporter's question, with which every comparison opens.

use serde_json::{Value as Json, json};
use tfcorner_model::engine::Release;
use tfcorner_model::results::FORMAT_VERSION;

use crate::report::markdown::{escaped, fenced};
use crate::report::text::{clipped, escape_controls};

const LONGEST_LINE: usize = 300;
/// Of a list in the terminal or in a comment. JSON has them all.
const MOST_ITEMS: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// The reported symptom showed, and not because of something that we made up or broke.
    Reproduced,
    /// Something else went wrong.
    Different,
    /// Everything ran, and it did not show.
    NotReproduced,
    /// No symptom is known, so a person must judge what happened.
    NoSymptom,
    Blocked(Obstacle),
}

/// What keeps a report from getting another verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub why: String,
    /// The one thing to do about it.
    pub next: String,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub kind: Kind,
    /// It is about a report. Otherwise it is about a scenario, which with no `known_bug` asks no question.
    pub is_of_report: bool,
    /// What the symptom is, such as `crash`.
    pub noun: &'static str,
    /// A line for each part of the symptom.
    pub reported: Vec<String>,
    /// Empty unless it was reproduced.
    pub reproduced_on: Vec<Release>,
    /// The engines that ran without showing it.
    pub absent_on: Vec<Release>,
    pub is_intermittent: bool,
    /// All that the steps did is shown, and not only their failures.
    pub tells_all: bool,
    pub assumptions: Vec<String>,
    /// The parts of the report that were not used.
    pub left_out: Vec<String>,
}

impl Kind {
    /// As JSON spells it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced",
            Self::Different => "different",
            Self::NotReproduced => "not_reproduced",
            Self::NoSymptom => "no_symptom",
            Self::Blocked(_) => "blocked",
        }
    }
}

impl Verdict {
    pub fn new(kind: Kind) -> Self {
        let (reported, reproduced_on, absent_on, assumptions, left_out) = Default::default();
        Self {
            kind,
            is_of_report: false,
            noun: "symptom",
            reported,
            reproduced_on,
            absent_on,
            is_intermittent: false,
            tells_all: false,
            assumptions,
            left_out,
        }
    }

    /// With each of its texts masked, on one line and free of control characters.
    pub fn masked(&self, mask: &dyn Fn(&str) -> String) -> Self {
        let line = |text: &String| escape_controls(&clipped(&mask(text).replace('\n', " "), LONGEST_LINE)).into_owned();
        let kind = match &self.kind {
            Kind::Blocked(Obstacle { why, next }) => Kind::Blocked(Obstacle { why: line(why), next: line(next) }),
            other => other.clone(),
        };
        let [reported, assumptions, left_out] =
            [&self.reported, &self.assumptions, &self.left_out].map(|all| all.iter().map(line).collect());
        Self { kind, reported, assumptions, left_out, ..self.clone() }
    }

    fn answers_a_question(&self) -> bool {
        self.is_of_report || !self.reported.is_empty()
    }

    pub fn terminal_opening(&self) -> String {
        if !self.answers_a_question() {
            return String::new();
        }
        let reported = self.reported.iter().map(|line| format!("  Reported: {line}\n"));
        let next = self.next().map(|next| format!("  Next: {next}\n"));
        format!("{}\n{}\n", self.sentence(), reported.chain(next).collect::<String>())
    }

    pub fn terminal_closing(&self) -> String {
        let list = |(title, items): (_, Vec<String>)| format!("\n{title}:\n  {}\n", items.join("\n  "));
        self.lists().map(list).collect()
    }

    /// `headline` says how many outcomes there were.
    pub fn markdown_opening(&self, headline: &str) -> String {
        if !self.answers_a_question() {
            return format!("### tfcorner: {headline}\n\n");
        }
        let mut page =
            format!("### tfcorner: {}\n\n{}\n\n", self.kind.name().replace('_', " "), escaped(&self.sentence()));
        if !self.reported.is_empty() {
            page += &format!("Reported:\n\n{}\n", fenced("text", &self.reported.join("\n")));
        }
        page.extend(self.next().map(|next| format!("Next: {}.\n\n", escaped(next))));
        page
    }

    pub fn markdown_closing(&self) -> String {
        self.lists().map(|(title, items)| format!("{title}:\n\n{}\n", fenced("text", &items.join("\n")))).collect()
    }

    pub(super) fn lists(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let lists = [("Assumptions", &self.assumptions), ("Left out of the report", &self.left_out)];
        lists.into_iter().filter(|(_, items)| !items.is_empty()).map(|(title, items)| {
            let more = (items.len() > MOST_ITEMS)
                .then(|| format!("and {} more, which `--json` lists", items.len() - MOST_ITEMS));
            (title, items.iter().take(MOST_ITEMS).cloned().chain(more).collect())
        })
    }

    pub fn json(&self) -> Json {
        let mut all = json!({
            "format_version": FORMAT_VERSION,
            "verdict": self.kind.name(),
            "reported": self.reported,
            "reproduced_on": self.reproduced_on,
            "assumptions": self.assumptions,
        });
        if self.is_of_report {
            all["left_out"] = json!(self.left_out);
        }
        if let Kind::Blocked(Obstacle { why, next }) = &self.kind {
            (all["blocked_by"], all["next"]) = (json!(why), json!(next));
        }
        all
    }

    /// The answer, in one sentence.
    pub(super) fn sentence(&self) -> String {
        let (noun, absent_on) = (self.noun, listed(&self.absent_on));
        match &self.kind {
            Kind::Reproduced => {
                let how = if self.is_intermittent { " in some runs" } else { "" };
                let others = if absent_on.is_empty() { String::new() } else { format!(", and not on {absent_on}") };
                format!("Reproduced: the reported {noun} shows{how} on {}{others}.", listed(&self.reproduced_on))
            }
            Kind::Different => {
                format!("Different: the reported {noun} did not show on {absent_on}, but something else went wrong.")
            }
            Kind::NotReproduced => format!("Not reproduced: the reported {noun} did not show on {absent_on}."),
            Kind::NoSymptom => {
                "No symptom: the report quotes no error or crash, so judge it by what each step did.".to_owned()
            }
            Kind::Blocked(Obstacle { why, .. }) => format!("Blocked: {}.", why.trim_end_matches('.')),
        }
    }

    pub(super) fn next(&self) -> Option<&str> {
        match &self.kind {
            Kind::Blocked(obstacle) => Some(&obstacle.next),
            Kind::Reproduced | Kind::Different | Kind::NotReproduced | Kind::NoSymptom => None,
        }
    }
}

/// Such as `terraform 1.5.7, 1.9.8 and tofu 1.9.1`. The releases are in order.
pub fn listed(releases: &[Release]) -> String {
    let of_product = |all: &[Release]| {
        format!("{} {}", all[0].product, all.iter().map(|it| it.version.to_string()).collect::<Vec<_>>().join(", "))
    };
    releases.chunk_by(|a, b| a.product == b.product).map(of_product).collect::<Vec<_>>().join(" and ")
}
