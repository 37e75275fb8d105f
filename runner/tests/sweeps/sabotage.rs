//! No false pass: each expectation of each bundled scenario is broken in turn, and must then fail or be refused.
//!
//! A scenario is run once on each engine that reaches a block which no engine before it has. The broken copies are
//! made from its text, so a key that the reader drops is caught too, and are judged against the same observations.

use std::collections::BTreeSet;

use hcl_edit::Span;
use hcl_edit::structure::Body;
use tfcorner_exec::{Case, Execution, Options};
use tfcorner_hcl::scenario::Draft;
use tfcorner_judge::vet;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::results::Verdict;
use tfcorner_model::scenario::Branch;
use tfcorner_model::source::Source;

use crate::saboteur::{self, BROKEN};
use crate::suite::{Directory, each_directory, judge, run};

#[derive(Default)]
struct Tally {
    failed: usize,
    refused: usize,
    survivors: Vec<String>,
    unreached: usize,
}

struct Sweep<'a> {
    draft: &'a Draft,
    tree: Body,
    /// Where the blocks that have been broken start, with the row.
    done: BTreeSet<(usize, usize)>,
    tally: Tally,
}

impl Sweep<'_> {
    fn case(&mut self, row: usize, case: &Case) {
        let branches: Vec<_> =
            case.scenario.steps.iter().map(|step| step.branch(&case.engine_of(step).release)).collect();
        let reached =
            branches.iter().position(|it| it.is_some_and(|it| it.known_bug)).map_or(branches.len(), |at| at + 1);
        if branches[..reached].iter().flatten().all(|branch| self.done.contains(&(branch.at.range.start, row))) {
            return;
        }
        let mut execution = run(case, &Options { trace: true, ..Options::default() });
        assert!(!execution.verdict.is_bad(), "{} fails unbroken: {:?}", case.label(), execution.details);
        for (index, branch) in branches[..reached].iter().enumerate() {
            let Some(branch) = branch else { continue };
            if self.done.insert((branch.at.range.start, row)) {
                self.block(case, (row, index), branch, &execution);
            }
            if branch.checks.snapshot.is_some() {
                let text = execution.observations[index].1.text.replace(BROKEN.to_owned());
                assert_eq!(judge(case, index, &execution).verdict, Verdict::Fail);
                execution.observations[index].1.text = text;
            }
        }
    }

    fn block(&mut self, case: &Case, (row, index): (usize, usize), branch: &Branch, execution: &Execution) {
        let source = self.draft.source.as_ref().unwrap();
        let mut blocks = self.tree.blocks().flat_map(|step| step.body.blocks().map(move |block| (step, block)));
        let (step, block) = blocks.find(|(_, block)| block.span().unwrap().start == branch.at.range.start).unwrap();
        let phases = case.scenario.steps[index].phases(&branch.checks);
        let other_phase = Phase::ALL.into_iter().rfind(|phase| !phases.contains(phase)).unwrap();
        for (range, replacement) in saboteur::edits(&source.text, step, block, other_phase.name()) {
            let mut text = source.text.clone();
            text.replace_range(range.clone(), &replacement);
            let draft = Draft { source: Some(Source::new(&source.name, text)), ..self.draft.clone() };
            match draft.parse(&[]) {
                Err(problems) if replacement.contains("not(") => panic!("the saboteur wrote nonsense: {problems}"),
                Ok(rows) if vet::vacuous(&rows).0.is_empty() => {
                    if judge(&Case { scenario: &rows[row], ..*case }, index, execution).verdict == Verdict::Fail {
                        self.tally.failed += 1;
                    } else {
                        let line = source.span(range).location().line;
                        self.tally
                            .survivors
                            .push(format!("{} line {line} still passes with `{replacement}`", rows[row].name));
                    }
                }
                _ => self.tally.refused += 1,
            }
        }
    }
}

fn sweep(directory: &Directory) -> Tally {
    let draft = &directory.draft;
    let tree = hcl_edit::parser::parse_body(draft.source.as_ref().map_or("", |source| &source.text)).unwrap();
    let mut sweep = Sweep { draft, tree, done: BTreeSet::new(), tally: Tally::default() };
    directory.cases().for_each(|(row, case)| sweep.case(row, &case));
    let written: usize =
        directory.rows.iter().flat_map(|scenario| &scenario.steps).map(|step| step.branches.len()).sum();
    Tally { unreached: written - sweep.done.len(), ..sweep.tally }
}

pub fn every_broken_expectation_fails() {
    let tallies = each_directory(sweep);
    let sum = |count: fn(&Tally) -> usize| tallies.iter().map(count).sum::<usize>();
    let (failed, refused, unreached) =
        (sum(|tally| tally.failed), sum(|tally| tally.refused), sum(|tally| tally.unreached));
    println!("{failed} broken copies failed and {refused} were refused; these engines do not reach {unreached} blocks");
    assert_eq!(Vec::from_iter(tallies.iter().flat_map(|tally| &tally.survivors)), [] as [&String; 0]);
    assert!(failed > tallies.len());
}
