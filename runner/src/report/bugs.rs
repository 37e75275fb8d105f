//! A Markdown page on which release has which known bug. It holds no times or paths, so it can be committed.

use tfcorner_model::results::{Results, Verdict};

use super::grid::{Grid, Row};
use super::markdown::{escaped, header, table_row};

const INTRODUCTION: &str = "\
# Upstream bugs by release

Written by `tfcorner report --bugs` from a run on the releases that head the columns; no others were measured for
this page. **bug**: the symptom showed. ok: the release behaved as it should. `-`: the scenario does not apply to it.
A scenario's `known_bug` block gives the whole range of releases that it expects to have the bug.
";

/// The page for the scenarios that showed a known bug or cite an upstream report.
pub fn render(results: &Results) -> String {
    let grid = Grid::new(results);
    let rows = grid.rows.iter().filter(|row| row.has(Verdict::KnownBug) || !upstream(row).is_empty());
    let mut table = header(&grid, "Scenario");
    let mut index = String::from("| Scenario | The right behaviour | Reports |\n| --- | --- | --- |\n");
    for row in rows {
        let name = escaped(row.scenario);
        let description = row.cases().next().map_or("", |case| &case.details.description);
        let reports: Vec<_> = upstream(row).iter().map(|reference| linked(reference)).collect();
        table += &table_row(&name, row);
        index += &format!("| {name} | {} | {} |\n", escaped(description), reports.join(", "));
    }
    format!("{INTRODUCTION}\n{table}\n## The scenarios\n\n{index}")
}

pub(super) fn upstream<'a>(row: &Row<'a>) -> &'a [String] {
    row.cases().next().map_or(&[], |case| &case.details.upstream)
}

fn linked(reference: &str) -> String {
    match address(reference) {
        Some(url) => format!("[{}]({url})", escaped(reference)),
        None => escaped(reference),
    }
}

/// The page of a reference written `owner/repository#123`.
pub(super) fn address(reference: &str) -> Option<String> {
    let (path, number) = reference.split_once('#')?;
    let (owner, repository) = path.split_once('/')?;
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let number: u32 = number.parse().ok()?;
    (is_name(owner) && is_name(repository)).then(|| format!("https://github.com/{path}/issues/{number}"))
}
