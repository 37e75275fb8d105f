//! A run in a few lines: its outcome, its counts, and where its engines came from.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::results::{Results, Verdict};

use super::case_details::Tone;
use super::text::{counted, escape_controls, seconds};
use crate::exit::Exit;

pub(super) struct Summary {
    pub(super) tone: Tone,
    pub(super) outcome: &'static str,
    /// `12 cases on 2 engines in 3.10s: 11 passed, 1 failed`.
    pub(super) counts: String,
    /// The origin of each engine, and the providers that were stood in for.
    pub(super) notes: Vec<String>,
}

impl Summary {
    pub(super) fn new(results: &Results) -> Self {
        let (tone, outcome) = match Exit::of(results) {
            Exit::Success => (Tone::Good, "Passed"),
            Exit::Failed => (Tone::Bad, "Failed"),
            Exit::Usage | Exit::Surroundings => (Tone::Bad, "Could not be judged"),
            Exit::NothingRan => (Tone::Notable, "Nothing ran"),
            Exit::Interrupted => (Tone::Notable, "Interrupted"),
        };
        let count = |verdict| results.cases.iter().filter(|case| case.verdict == verdict).count();
        let mut parts = vec![format!("{} passed", count(Verdict::Pass))];
        let others = [
            (Verdict::KnownBug, counted(count(Verdict::KnownBug), "known bug")),
            (Verdict::Skip, format!("{} skipped", count(Verdict::Skip))),
            (Verdict::Fail, format!("{} failed", count(Verdict::Fail))),
            (Verdict::Error, counted(count(Verdict::Error), "error")),
        ];
        parts.extend(others.into_iter().filter(|(verdict, _)| count(*verdict) > 0).map(|(_, part)| part));

        let mut origins = BTreeMap::<_, BTreeSet<&str>>::new();
        for case in &results.cases {
            origins.entry(&case.engine).or_default().extend(Some(&*case.details.origin).filter(|o| !o.is_empty()));
        }
        let shard = results.shard.as_ref().map(|shard| format!("shard {}/{}, ", shard.index, shard.count));
        let counts = format!(
            "{}{} on {} in {}: {}",
            shard.unwrap_or_default(),
            counted(results.cases.len(), "case"),
            counted(origins.len(), "engine"),
            seconds(results.millis),
            parts.join(", ")
        );
        let mut notes: Vec<_> = (origins.iter())
            .flat_map(|(engine, origins)| origins.iter().map(move |origin| format!("{engine} ({origin})")))
            .collect();
        let stand_ins: BTreeSet<_> = results.cases.iter().flat_map(|case| &case.details.stand_ins).collect();
        notes.extend(stand_ins.iter().map(|provider| format!("a stand-in answered for {provider}")));
        Summary { tone, outcome, counts, notes: notes.iter().map(|note| escape_controls(note).into_owned()).collect() }
    }
}
