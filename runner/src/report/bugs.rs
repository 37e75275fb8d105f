//! A Markdown page on which release has which known bug. It holds no times or paths, so it can be committed.

use std::collections::BTreeMap;

use tfcorner_model::results::{Results, Verdict};

use super::grid::{Grid, Row};
use super::markdown::{escaped, header, table_row};

const INTRODUCTION: &str = "\
# Upstream bugs by release

Written by `tfcorner report --bugs` from a run on the releases that head the columns; no others were measured for
this page. **bug**: the symptom showed. ok: the release behaved as it should. `-`: the scenario does not apply to it.
A scenario's `known_bug` block gives the whole range of releases that it expects to have the bug.
";

/// The directory of the scenarios whose bugs did not come from someone's report.
const FOUND: &str = "found";

/// The page for the scenarios that showed a known bug or cite an upstream report.
pub fn render(results: &Results) -> String {
    let grid = Grid::new(results);
    let rows: Vec<_> = grid.rows.iter().filter(|row| row.has(Verdict::KnownBug) || !upstream(row).is_empty()).collect();
    let mut table = header(&grid, "Scenario");
    let mut index = String::from("| Scenario | The right behaviour | Reports |\n| --- | --- | --- |\n");
    for row in &rows {
        let name = escaped(row.scenario);
        let description = row.cases().next().map_or("", |case| &case.details.description);
        table += &table_row(&name, row);
        index += &format!("| {name} | {} | {} |\n", escaped(description), reports(row));
    }
    format!("{INTRODUCTION}\n{}\n{table}\n## The scenarios\n\n{index}", counts(&rows))
}

/// How many bugs showed, and how many of those are of each kind.
fn counts(rows: &[&Row]) -> String {
    // The rows of a table are spellings of one bug.
    let bugs: BTreeMap<_, _> =
        rows.iter().filter(|row| row.has(Verdict::KnownBug)).map(|row| (directory(row), row)).collect();
    let found = bugs.keys().filter(|name| name.split('/').rev().nth(1) == Some(FOUND)).count();
    let unreported = bugs.values().filter(|row| upstream(row).is_empty()).count();
    format!(
        "| Bugs | Count |\n| --- | --: |\n\
         | Showed on at least one of these releases | {} |\n\
         | Those of them that we found ourselves, which are under `{FOUND}/` | {found} |\n\
         | Those of them that have no report that we know of | {unreported} |\n",
        bugs.len()
    )
}

/// The scenario's name without its `[ROW]`.
fn directory<'a>(row: &Row<'a>) -> &'a str {
    row.scenario.split_once('[').map_or(row.scenario, |(directory, _)| directory)
}

fn reports(row: &Row) -> String {
    match upstream(row) {
        [] => "none that we know of".into(),
        references => references.iter().map(|reference| linked(reference)).collect::<Vec<_>>().join(", "),
    }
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

#[cfg(test)]
mod tests {
    use tfcorner_model::results::{CaseResult, Details, FORMAT_VERSION};

    use super::*;

    fn case(scenario: &str, verdict: Verdict, upstream: &[&str]) -> CaseResult {
        let upstream = upstream.iter().map(|reference| reference.to_string()).collect();
        let details = Details { upstream, ..Details::default() };
        CaseResult { scenario: scenario.into(), engine: "tofu@1.9.1".parse().unwrap(), protocol: 6, verdict, details }
    }

    #[test]
    fn bugs_that_showed_are_counted_once_each_by_their_kind() {
        let cases = vec![
            case("found/reported", Verdict::KnownBug, &["a/b#1"]),
            case("upstream/found/unreported", Verdict::KnownBug, &[]),
            case("not-found/table[one]", Verdict::KnownBug, &["a/b#2"]),
            case("not-found/table[two]", Verdict::KnownBug, &["a/b#2"]),
            case("found/fixed", Verdict::Pass, &["a/b#3"]),
        ];
        let text =
            render(&Results { format_version: FORMAT_VERSION, shard: None, interrupted: false, millis: 0, cases });
        for line in
            ["these releases | 3 |", "`found/` | 2 |", "know of | 1 |", "unreported |  | none that we know of |"]
        {
            assert!(text.contains(line), "{line}: {text}");
        }
    }
}
