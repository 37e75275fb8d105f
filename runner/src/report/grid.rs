//! Results as a table of scenarios by engines.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_model::engine::{Product, Release};
use tfcorner_model::results::{CaseResult, Results, Verdict};

pub(super) struct Grid<'a> {
    pub(super) engines: Vec<&'a Release>,
    pub(super) rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    pub(super) scenario: &'a str,
    /// One for each engine.
    pub(super) cells: Vec<Cell<'a>>,
}

/// The cases of one scenario on one engine, by protocol. Empty if none ran.
#[derive(Clone, Default)]
pub(super) struct Cell<'a>(pub(super) Vec<&'a CaseResult>);

impl<'a> Grid<'a> {
    pub(super) fn new(results: &'a Results) -> Self {
        let engines = Vec::from_iter(results.cases.iter().map(|case| &case.engine).collect::<BTreeSet<_>>());
        let mut rows = BTreeMap::<&str, Vec<Cell>>::new();
        for case in &results.cases {
            let cells = rows.entry(&case.scenario).or_insert_with(|| vec![Cell::default(); engines.len()]);
            let cell = &mut cells[engines.partition_point(|engine| **engine < case.engine)];
            cell.0.push(case);
            cell.0.sort_by_key(|case| case.protocol);
        }
        Grid { engines, rows: rows.into_iter().map(|(scenario, cells)| Row { scenario, cells }).collect() }
    }

    /// Each product, and the number of columns that it spans.
    pub(super) fn products(&self) -> Vec<(Product, usize)> {
        self.engines.chunk_by(|a, b| a.product == b.product).map(|span| (span[0].product, span.len())).collect()
    }

    /// The rows that have more to say than "pass", and the number of the others.
    pub(super) fn folded(&self) -> (Vec<&Row<'a>>, usize) {
        let shown: Vec<_> = self.rows.iter().filter(|row| !row.all_passed()).collect();
        let folded = self.rows.len() - shown.len();
        (shown, folded)
    }
}

impl<'a> Row<'a> {
    pub(super) fn cases(&self) -> impl Iterator<Item = &'a CaseResult> {
        self.cells.iter().flat_map(|cell| cell.0.iter().copied())
    }

    pub(super) fn has(&self, verdict: Verdict) -> bool {
        self.cases().any(|case| case.verdict == verdict)
    }

    pub(super) fn went_wrong(&self) -> bool {
        self.cases().any(|case| case.verdict.is_bad())
    }

    pub(super) fn all_passed(&self) -> bool {
        self.cases().all(|case| case.verdict == Verdict::Pass)
    }
}

impl Cell<'_> {
    /// One verdict if the protocols agree, else one for each, protocol 5 first.
    pub(super) fn verdicts(&self) -> Vec<Verdict> {
        let mut verdicts: Vec<_> = self.0.iter().map(|case| case.verdict).collect();
        verdicts.dedup();
        verdicts
    }
}

/// What the marks in `rows` mean, where that is not plain.
pub(super) fn legend(rows: &[&Row]) -> String {
    let any = |verdict| rows.iter().any(|row| row.has(verdict));
    let split = rows.iter().flat_map(|row| &row.cells).any(|cell| cell.verdicts().len() > 1);
    let entries = [
        (any(Verdict::KnownBug), "bug: a known bug showed"),
        (any(Verdict::Skip), "-: skipped"),
        (any(Verdict::Error), "ERROR: could not be judged"),
        (split, "a/b: protocol 5/protocol 6"),
    ];
    entries.iter().filter(|(used, _)| *used).map(|(_, entry)| *entry).collect::<Vec<_>>().join("; ")
}
