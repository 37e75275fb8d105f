//! Markdown that fits a job summary or an issue comment.

use tfcorner_model::results::{CaseResult, Results, Verdict};

use super::case_details;
use super::case_details::{CaseText, VerdictText};
use super::grid::{Cell, Grid, Row, legend};
use super::summary::Summary;
use super::text::{clipped, counted, escape_controls};
/// GitHub refuses a comment of more than 65,536 characters. The grid and the failures may each take this many bytes.
const SECTION_LIMIT: usize = 28_000;

/// `text` as it must be written to read the same in a paragraph or a table cell.
pub fn escaped(text: &str) -> String {
    let text = escape_controls(text);
    let mut safe = String::with_capacity(text.len());
    for (index, c) in text.char_indices() {
        let after_word = || text[..index].ends_with(char::is_alphanumeric);
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '_' if after_word() && text[index + 1..].starts_with(char::is_alphanumeric) => safe.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => safe.extend(['\\', c]),
            '#' | '-' | '+' if index == 0 => safe.extend(['\\', c]),
            // Escaping does not stop GitHub from notifying `@name`; a joiner does.
            '@' if !after_word() => safe.push_str("@&zwj;"),
            _ => safe.push(c),
        }
    }
    safe
}

/// A code block that no run of backticks in `text` can close.
pub fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end_matches('\n'))
}

pub(super) fn render(results: &Results) -> String {
    let (summary, grid) = (Summary::new(results), Grid::new(results));
    let mut page = format!("## tfcorner: {}\n\n{}\n\n", summary.outcome, summary.counts);
    let (mut rows, folded) = grid.folded();
    rows.sort_by_key(|row| (!row.went_wrong(), !row.has(Verdict::KnownBug)));
    if !rows.is_empty() {
        page += &header(&grid, "Scenario");
        page += &section(rows.iter().map(|row| table_row(&escaped(row.scenario), row)), "row");
        page += &format!("\n{}\n\n", escaped(&legend(&rows)));
    }
    if folded > 0 {
        page += &format!("{} passed on every engine.\n\n", counted(folded, "scenario"));
    }
    page += &section(rows.iter().flat_map(|row| failures(row)), "failure");
    if !summary.notes.is_empty() {
        page += "<details><summary>Engines</summary>\n\n";
        page += &fenced("text", &clipped(&summary.notes.join("\n"), 4000));
        page += "\n</details>\n";
    }
    page
}

pub(super) fn header(grid: &Grid, corner: &str) -> String {
    let titles: String =
        grid.engines.iter().map(|engine| format!(" {} {} |", engine.product, engine.version)).collect();
    format!("| {corner} |{titles}\n| --- |{}\n", " :-: |".repeat(grid.engines.len()))
}

pub(super) fn table_row(label: &str, row: &Row) -> String {
    let cell = |cell: &Cell| {
        let marks = cell.verdicts().into_iter().map(|verdict| match verdict {
            Verdict::Pass | Verdict::Skip => verdict.mark().to_owned(),
            Verdict::KnownBug | Verdict::Fail | Verdict::Error => format!("**{}**", verdict.mark()),
        });
        format!(" {} |", marks.collect::<Vec<_>>().join("/"))
    };
    format!("| {label} |{}\n", row.cells.iter().map(cell).collect::<String>())
}

/// A section for each way in which the scenario went wrong, with the details of the first case that shows it.
fn failures(row: &Row) -> Vec<String> {
    let mut groups: Vec<Vec<&CaseResult>> = Vec::new();
    for case in row.cases().filter(|case| case.verdict.is_bad()) {
        let alike = |other: &CaseResult| other.headline() == case.headline() && other.failures().eq(case.failures());
        match groups.iter_mut().find(|group| alike(group[0])) {
            Some(group) => group.push(case),
            None => groups.push(vec![case]),
        }
    }
    let section = |group: &Vec<&CaseResult>| {
        let settings: Vec<_> = group.iter().map(|case| case.setting()).collect();
        let details = fenced("text", &clipped(&case_details::describe(group[0]), 6000));
        format!(
            "### {} {}\n\nOn {}:\n\n{details}\n",
            group[0].verdict.word(),
            escaped(row.scenario),
            settings.join("; ")
        )
    };
    groups.iter().map(section).collect()
}

/// As many of the parts as fit in `limit` bytes, and then what `rest` says of the number left out.
pub fn within(limit: usize, mut parts: impl Iterator<Item = String>, rest: impl FnOnce(usize) -> String) -> String {
    let mut text = String::new();
    while let Some(part) = parts.next() {
        if text.len() + part.len() > limit {
            return text + &rest(1 + parts.count());
        }
        text += &part;
    }
    text
}

fn section(parts: impl Iterator<Item = String>, noun: &str) -> String {
    within(SECTION_LIMIT, parts, |count| {
        format!(
            "\n{} did not fit; the HTML and JSON reports have everything.\n\n",
            counted(count, &format!("more {noun}"))
        )
    })
}
