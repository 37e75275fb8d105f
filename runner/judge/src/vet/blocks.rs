//! Finds the rows, and the `expect` and `known_bug` blocks, that no release of any engine would reach.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::engine::{Product, Release, Selector, SpecKind};
use tfcorner_model::problem::Problem;
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_model::source::Span;

pub(super) fn unreachable(rows: &[Scenario]) -> Vec<Problem> {
    let mut problems = Vec::new();
    // By where it starts: each block, and whether any row reaches it.
    let mut blocks = BTreeMap::<usize, (&Span, bool)>::new();
    for scenario in rows {
        let releases = candidates(scenario);
        if let ([], Some((at, _))) = (&releases[..], scenario.requires.last()) {
            let problem =
                at.problem("no engine fits this and can run every step, so the scenario would always be skipped");
            problems.push(problem.help("a row's `requires` narrows the scenario's; widen one of them"));
            continue;
        }
        for step in &scenario.steps {
            let reached = reached(step, &releases);
            for branch in &step.branches {
                blocks.entry(branch.at.range.start).or_insert((&branch.at, false)).1 |=
                    reached.contains(&branch.at.range.start);
            }
        }
    }
    let unused = blocks.into_values().filter(|(_, is_reached)| !is_reached).map(|(at, _)| {
        at.problem("this block would never be used: each engine that fits it is ruled out, or has an earlier block")
            .help(
                "only the first block that fits is used; narrow the selectors above it, merge the blocks, or remove it",
            )
    });
    problems.into_iter().chain(unused).collect()
}

/// A release from each stretch of releases that the scenario runs on and that its selectors cannot tell apart.
fn candidates(scenario: &Scenario) -> Vec<Release> {
    let of_case = scenario.steps.iter().filter(|step| step.engine.is_none());
    let needed: Vec<_> = of_case.filter_map(|step| Some(step.requires()?.0)).collect();
    let required = || scenario.requires.iter().map(|(_, selector)| selector).chain(&needed);
    let mut releases = edges(required().chain(scenario.steps.iter().flat_map(selectors)));
    releases.retain(|release| required().all(|selector| selector.fits(release)));
    releases
}

fn selectors(step: &Step) -> impl Iterator<Item = &Selector> {
    step.branches.iter().flat_map(|branch| &branch.selector)
}

fn edges<'a>(selectors: impl Iterator<Item = &'a Selector>) -> Vec<Release> {
    let oldest = Product::ALL.map(|product| Release { product, version: product.oldest() });
    let all: BTreeSet<_> = selectors.flat_map(Selector::edges).chain(oldest).collect();
    all.into_iter().filter(|release| release.version >= release.product.oldest()).collect()
}

/// Where the blocks start that are used on any of `releases`, or on the step's own engine.
fn reached(step: &Step, releases: &[Release]) -> BTreeSet<usize> {
    let of_product = |product| Vec::from_iter(edges(selectors(step)).into_iter().filter(|it| it.product == product));
    let releases = match step.engine.as_ref().map(|spec| &spec.kind) {
        None => releases.to_vec(),
        Some(SpecKind::Exact(release)) => vec![release.clone()],
        Some(SpecKind::OnPath(product) | SpecKind::Published(product, _)) => of_product(*product),
        Some(SpecKind::File(_)) => edges(selectors(step)),
    };
    let mut reached = BTreeSet::new();
    for branch in releases.iter().filter_map(|release| step.branch(release)) {
        reached.insert(branch.at.range.start);
        // Behind a bug, the plain `expect` says what is right. `compare` reads it, and so does a run once the bug is fixed.
        if branch.known_bug {
            reached.extend(step.plain_expectation().map(|plain| plain.at.range.start));
        }
    }
    reached
}
