//! Writes a shrunk probe as a finding.

use tfcorner_model::tree::Tree;

use super::features;
use super::probe::Probe;
use super::scenario::{self, Extent, Numbered};
use super::schema::{self, Flag};
use super::sighting::{Precision, Sighting};
use super::text::block;
use crate::findings::{Finding, known_bug_step};

/// `sighting` is at the probe's last stage.
pub fn of(probe: &Probe, sighting: &Sighting) -> Finding {
    let alone = [Numbered { probe, number: None }];
    let (mut steps, mut tree) = (vec![scenario::provider(&alone)], Tree::default());
    for stage in 0..probe.stages.len() {
        let is_changed = stage > 0 && probe.config(stage) != probe.config(stage - 1);
        let directory = is_changed.then(|| format!("step{}", stage + 1));
        if stage == 0 || is_changed {
            scenario::add_configuration(&mut tree, directory.as_deref().unwrap_or_default(), &alone, stage);
        }
        let extent = if stage == sighting.stage { sighting.extent } else { Extent::PASSING };
        let (header, body) = scenario::step(&alone, stage, extent, directory.as_deref());
        steps.push(if stage == sighting.stage {
            known_bug_step(&header, &Vec::from_iter(body.lines()), &sighting.checks)
        } else {
            block(&header, &body)
        });
    }
    let features = features::of(probe).into_iter().filter(|(_, is_telling)| *is_telling).map(|(name, _)| name);
    let features = features.collect::<Vec<_>>().join(", ");
    Finding {
        rule: sighting.rule.name(),
        cause: match sighting.precision {
            Precision::Specific => sighting.signature.clone(),
            _ if features.is_empty() => sighting.symptom.clone(),
            Precision::Shared | Precision::Withheld => format!("{features}: {}", sighting.symptom),
        },
        symptom: sighting.symptom.clone(),
        explanation: sighting.explanation.clone(),
        ingredients: ingredients(probe),
        steps: steps.join("\n"),
        tree,
    }
}

/// Words that a scenario with the same cause must have too.
fn ingredients(probe: &Probe) -> Vec<String> {
    let has_flag = |flag| schema::all(&probe.members).iter().any(|(_, member)| member.has(flag));
    let words = [
        ("attribute \"", true),
        ("block \"", probe.members.values().any(|member| member.is_block())),
        ("write_only", has_flag(Flag::WriteOnly)),
        ("sensitive", has_flag(Flag::Sensitive)),
        ("ignore_changes", probe.ignores.is_some()),
        ("accepts_proposed", probe.accepts_proposed),
    ];
    words.into_iter().filter(|(_, is_needed)| *is_needed).map(|(word, _)| word.to_owned()).collect()
}
