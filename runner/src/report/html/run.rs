//! The page of a run: a grid of scenarios by engines, its filters, and a dialog behind each cell.

use std::io;

use askama::Template;
use tfcorner_model::results::{CaseResult, Results, Verdict};

use super::case::Dialog;
use super::frame::{COPY_SCRIPT, DIALOG_SCRIPT, Frame, GRID_SCRIPT};
use crate::report::case_details::{CaseText, VerdictText};
use crate::report::grid::{Grid, Row};
use crate::report::summary::Summary;
use crate::report::text::escape_controls;

#[derive(Template)]
#[template(path = "run.html")]
struct Page<'a> {
    frame: Frame,
    summary: Summary,
    grid: &'a Grid<'a>,
    groups: Vec<Group<'a>>,
}

/// The scenarios that went wrong, or the others of one directory.
struct Group<'a> {
    title: String,
    rows: Vec<&'a Row<'a>>,
}

/// The choices of rows. A row is kept if a case that is shown has one of the verdicts.
const FILTERS: [(&str, &[Verdict]); 5] = [
    ("All", &[Verdict::Pass, Verdict::KnownBug, Verdict::Skip, Verdict::Fail, Verdict::Error]),
    ("Not all passed", &[Verdict::KnownBug, Verdict::Skip, Verdict::Fail, Verdict::Error]),
    ("Failures", &[Verdict::Fail, Verdict::Error]),
    ("Known bugs", &[Verdict::KnownBug]),
    ("Skipped", &[Verdict::Skip]),
];

pub fn render(results: &Results) -> io::Result<String> {
    let (grid, summary) = (Grid::new(results), Summary::new(results));
    let (wrong, mut others): (Vec<_>, Vec<_>) = grid.rows.iter().partition(|row| row.went_wrong());
    others.sort_by_key(|row| row.directory());
    let directories = others.chunk_by(|a, b| a.directory() == b.directory());
    let directories = directories.map(|rows| Group { title: title(rows[0].directory()), rows: rows.to_vec() });
    let mut groups: Vec<_> =
        [Group { title: "Failures".to_owned(), rows: wrong }].into_iter().chain(directories).collect();
    groups.retain(|group| !group.rows.is_empty());
    let frame = Frame::new(summary.outcome, &[COPY_SCRIPT, GRID_SCRIPT, DIALOG_SCRIPT]);
    Page { frame, summary, grid: &grid, groups }.render().map_err(io::Error::other)
}

impl<'a> Page<'a> {
    fn directories(&self) -> Vec<String> {
        let mut directories: Vec<_> = self.grid.rows.iter().map(|row| title(row.directory())).collect();
        directories.sort();
        directories.dedup();
        directories
    }

    /// The `id` of a case's dialog. The address of a cell has its names instead, since they outlast the page.
    fn id(&self, case: &CaseResult) -> String {
        let row = self.grid.rows.partition_point(|row| row.scenario < case.scenario.as_str());
        let column = self.grid.engines.partition_point(|engine| **engine < case.engine);
        format!("c{row}-{column}-{}", case.protocol)
    }

    fn dialogs(&self) -> Vec<Dialog<'a>> {
        let of_row = |row: &'a Row<'a>| row.cases().map(move |case| Dialog { id: self.id(case), row, case });
        self.grid.rows.iter().flat_map(of_row).collect()
    }
}

impl<'a> Row<'a> {
    /// All of its name up to the last slash. The name of a table's row may have slashes of its own.
    fn directory(&self) -> &'a str {
        let path = self.scenario.split('[').next().unwrap_or(self.scenario);
        &self.scenario[..path.rfind('/').map_or(0, |slash| slash + 1)]
    }

    fn first_wrong(&self) -> Option<&'a CaseResult> {
        self.cases().find(|case| case.verdict.is_bad())
    }
}

fn title(directory: &str) -> String {
    if directory.is_empty() { "scenarios".to_owned() } else { escape_controls(directory).into_owned() }
}

/// The verdicts as the script tells them apart.
fn marks(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.mark()).collect::<Vec<_>>().join(" ")
}
