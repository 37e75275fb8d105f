//! What is kept of one case, with sensitive values masked.

use tfcorner_hcl::config::needed_files;
use tfcorner_hcl::syntax::{self, Block};
use tfcorner_model::tree::Tree;

use super::case::Case;
use super::derivation::Derivation;
use super::examine::{Breach, Outcome};
use super::item::Item;
use super::observer::Trial;
use super::rule::Rule;
use super::target::Target;
use super::variant::CaseFiles;
use crate::exit::Fatal;

#[derive(Clone)]
pub struct Record {
    /// The block's address.
    pub address: String,
    /// The type, as the start of an address.
    pub qualified_type: String,
    pub attribute: String,
    pub derivation: Derivation,
    /// What the case does, in words.
    pub title: String,
    pub outcome: Outcome,
    pub trouble: Option<Trouble>,
    /// Only of a case that broke a rule.
    pub evidence: Option<Evidence>,
}

/// What went wrong beside the provider's answers.
#[derive(Clone)]
pub enum Trouble {
    /// Real objects may still exist, and this names them.
    Leftovers(String),
    Unjudged(Fatal),
}

#[derive(Clone)]
pub struct Evidence {
    /// The case, without the faults that it did not meet, since those would fail it.
    pub files: CaseFiles,
    /// Those of its files that it is known to read.
    pub needed: Tree,
    pub steps: usize,
}

pub fn title(target: &Target, case: &Case) -> String {
    format!("{} {}", case.subject(&target.address()), case.derivation.words())
}

impl Record {
    pub fn new(target: &Target, case: &Case, outcome: Outcome) -> Self {
        Self {
            address: target.address(),
            qualified_type: target.qualified_type(),
            attribute: case.attribute.clone(),
            derivation: case.derivation,
            title: title(target, case),
            outcome,
            trouble: None,
            evidence: None,
        }
    }

    pub fn of(target: &Target, case: &Case, outcome: Outcome, trial: &Trial) -> Self {
        let mask = |text: &str| trial.execution.secrets.mask(text);
        match outcome {
            Outcome::Passed => Self::new(target, case, outcome),
            Outcome::Refused(why) => Self::new(target, case, Outcome::Refused(mask(&why))),
            Outcome::Untested(why) => Self::new(target, case, Outcome::Untested(mask(&why))),
            Outcome::Broke(breach) => {
                let checks = Vec::from_iter(breach.checks.lines().map(|line| without_secret(line, &mask(line))));
                let (symptom, detail, checks) = (mask(&breach.symptom), mask(&breach.detail), checks.join("\n"));
                let outcome = Outcome::Broke(Breach { symptom, detail, checks, ..breach });
                Self { evidence: Some(Evidence::of(trial)), ..Self::new(target, case, outcome) }
            }
        }
    }

    pub fn breach(&self) -> Option<&Breach> {
        if let Outcome::Broke(breach) = &self.outcome { Some(breach) } else { None }
    }

    pub fn is_breach(&self) -> bool {
        self.breach().is_some()
    }

    /// Whether the provider took its configuration, so that other cases can build on it.
    pub fn works(&self) -> bool {
        matches!(self.outcome, Outcome::Passed | Outcome::Broke(Breach { rule: Rule::NotSettled, .. }))
    }
}

/// A check of a message that holds a secret keeps only the words before it.
fn without_secret(line: &str, masked: &str) -> String {
    let cut =
        regex::regex!(r#"^(\s*(?:summary|detail|message)\s*= )(?:containing\()?"(.*?)\(sensitive\)"#).captures(masked);
    match cut {
        Some(found) if found[2].trim().is_empty() => format!("{}anything()", &found[1]),
        Some(found) => format!("{}containing(\"{}\")", &found[1], found[2].trim_end()),
        None => line.to_owned(),
    }
}

impl Evidence {
    fn of(trial: &Trial) -> Self {
        let misfires = trial.execution.observations.iter().flat_map(|(_, seen)| &seen.misfires);
        let starts: Vec<_> = misfires.map(|misfire| misfire.at.range.start).collect();
        let mut files = trial.files.clone();
        if let Some(syntax) = syntax::parse_file("scenario.hcl", &files.text()) {
            files.items = without(&syntax.root, Item::read(&syntax, &syntax.root), &starts).items;
        }
        let left_out = needed_files(&trial.scenario).left_out;
        let is_needed = |path: &String| !left_out.contains(path) && !path.starts_with("snapshots/");
        let needed = files.tree.files.iter().filter(|(path, _)| is_needed(path));
        let needed = needed.map(|(path, file)| (path.clone(), file.clone())).collect();
        Self { files, needed, steps: trial.scenario.steps.len() }
    }
}

/// The item that `block` was read into, without the blocks that begin at `starts`.
fn without(block: &Block, item: Item, starts: &[usize]) -> Item {
    let mut blocks = block.blocks.iter();
    let kept = |inner: Item| {
        if !inner.is_block() {
            return Some(inner);
        }
        let own = blocks.next()?;
        (!starts.contains(&own.at.range.start)).then(|| without(own, inner, starts))
    };
    Item { items: item.items.into_iter().filter_map(kept).collect(), ..item }
}
