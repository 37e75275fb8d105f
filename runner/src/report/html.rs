//! One self-contained page: the grid, filters, and the details behind each cell. It has no script.

use std::io;

use askama::Template;
use tfcorner_model::results::{CaseResult, Results, Verdict};

use super::case_details::{CaseText, Depth, Line, Tone, VerdictText};
use super::grid::{Grid, Row};
use super::summary::Summary;
use super::text::escape_controls;
use super::{bugs, case_details};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    summary: Summary,
    grid: &'a Grid<'a>,
    groups: Vec<Group<'a>>,
    filters: Vec<(Filter, usize)>,
}

/// The scenarios of one directory.
struct Group<'a> {
    name: &'a str,
    rows: Vec<&'a Row<'a>>,
}

/// A choice of rows. The stylesheet knows each by its class.
#[derive(Clone, Copy)]
struct Filter {
    class: &'static str,
    label: &'static str,
    keeps: fn(&Row) -> bool,
}

const FILTERS: [Filter; 5] = [
    Filter { class: "all", label: "All", keeps: |_| true },
    Filter { class: "mixed", label: "Not all passed", keeps: |row| !row.all_passed() },
    Filter { class: "wrong", label: "Failures", keeps: |row| row.went_wrong() },
    Filter { class: "buggy", label: "Known bugs", keeps: |row| row.has(Verdict::KnownBug) },
    Filter { class: "skipped", label: "Skipped", keeps: |row| row.has(Verdict::Skip) },
];

pub(super) fn render(results: &Results) -> io::Result<String> {
    let grid = Grid::new(results);
    let mut rows: Vec<_> = grid.rows.iter().collect();
    rows.sort_by_key(|row| directory(row.scenario));
    let mut groups: Vec<_> = (rows.chunk_by(|a, b| directory(a.scenario) == directory(b.scenario)))
        .map(|rows| Group { name: directory(rows[0].scenario), rows: rows.to_vec() })
        .collect();
    groups.sort_by_key(|group| !group.rows.iter().any(|row| row.went_wrong()));
    let filters = FILTERS.map(|filter| (filter, grid.rows.iter().filter(|row| (filter.keeps)(row)).count()));
    Page { summary: Summary::new(results), grid: &grid, groups, filters: filters.into() }
        .render()
        .map_err(io::Error::other)
}

/// All of a name up to its last slash. The name of a table's row may have slashes of its own.
fn directory(scenario: &str) -> &str {
    let path = scenario.split('[').next().unwrap_or(scenario);
    &scenario[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

impl Group<'_> {
    fn title(&self) -> String {
        if self.name.is_empty() { "scenarios".to_owned() } else { escape_controls(self.name).into_owned() }
    }

    fn short_name(&self, row: &Row) -> String {
        escape_controls(&row.scenario[self.name.len()..]).into_owned()
    }
}

impl Row<'_> {
    fn classes(&self) -> String {
        FILTERS.iter().filter(|filter| (filter.keeps)(self)).map(|filter| filter.class).collect::<Vec<_>>().join(" ")
    }

    fn description(&self) -> String {
        escape_controls(self.cases().next().map_or("", |case| case.details.description.trim())).into_owned()
    }

    fn references(&self) -> Vec<(String, Option<String>)> {
        bugs::upstream(self).iter().map(|text| (escape_controls(text).into_owned(), bugs::address(text))).collect()
    }
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Tone::Plain => "plain",
            Tone::Strong => "strong",
            Tone::Quiet => "quiet",
            Tone::Good => "good",
            Tone::Notable => "notable",
            Tone::Bad => "bad",
        }
    }
}

fn lines(case: &CaseResult) -> Vec<Line> {
    case_details::of_case(case, Depth::Everything)
}
