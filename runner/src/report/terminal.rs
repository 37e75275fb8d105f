//! Cases, the grid and the summary as styled text on standard output.

use std::collections::BTreeSet;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use tfcorner_model::results::{CaseResult, Results, Verdict};

use super::case_details::{CaseText, Depth, Tone, VerdictText};
use super::grid::{Cell, Grid, Row, legend};
use super::summary::Summary;
use super::text::{clipped, counted, escape_controls, seconds};
use super::{case_details, github};

/// Longer names stick out of their column, so that one of them does not widen every row.
const NAME_WIDTH: usize = 56;

/// Standard output, in colour where that is wanted. Once it is closed, the run goes on unheard.
pub struct Terminal {
    /// Whether GitHub Actions is reading, and obeys commands in what we print.
    github: bool,
}

impl Default for Terminal {
    fn default() -> Self {
        Terminal { github: github::is_reading() }
    }
}

impl Terminal {
    /// Prints a case: one line, and its details if it went wrong or has something else to tell.
    pub fn case(&self, case: &CaseResult) {
        self.print(&case_text(case));
    }

    /// Prints the details of each case that went wrong.
    pub fn failures(&self, results: &Results) {
        results.cases.iter().filter(|case| case.verdict.is_bad()).for_each(|case| self.case(case));
    }

    /// Prints any annotations, the grid and the summary.
    pub fn end(&self, results: &Results) {
        if self.github {
            write(&github::annotations(results, github::workspace().as_deref()));
        }
        self.print(&end_text(results));
    }

    fn print(&self, text: &str) {
        if self.github { write(&github::disarmed(text)) } else { write(text) }
    }
}

/// A word on how the work goes. A closed standard error is no reason to stop.
pub fn notice(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn write(text: &str) {
    let mut stdout = anstream::stdout().lock();
    let _ = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
}

fn paint(tone: Tone, text: &str) -> String {
    let style = match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Quiet => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Notable => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
    };
    format!("{style}{text}{style:#}")
}

/// Whether a case has more to say than its one line.
pub(super) fn needs_details(case: &CaseResult) -> bool {
    case.verdict.is_bad() || case.details.kept.is_some() || case.details.steps.iter().any(|step| !step.trace.is_empty())
}

pub(super) fn case_text(case: &CaseResult) -> String {
    let remark = match case.verdict {
        Verdict::Skip => case.headline(),
        _ => [seconds(case.details.millis)].into_iter().chain(case.not_run()).collect::<Vec<_>>().join("  "),
    };
    let mut text = format!(
        "{} {}  {}\n",
        paint(case.verdict.tone(), &format!("{:9}", case.verdict.word())),
        escape_controls(&case.scenario),
        paint(Tone::Quiet, &format!("{}  {remark}", case.setting()))
    );
    if needs_details(case) {
        for line in case_details::of_case(case, Depth::WhatWentWrong) {
            text += &format!("  {}\n", paint(line.tone, &line.text));
        }
        text.push('\n');
    }
    text
}

pub(super) fn end_text(results: &Results) -> String {
    let summary = Summary::new(results);
    let mut text = String::from("\n");
    for note in &summary.notes {
        text += &format!("{}\n", paint(Tone::Quiet, note));
    }
    if !results.cases.is_empty() {
        text += &format!("\n{}\n", grid_text(&Grid::new(results)));
    }
    text + &format!("{}: {}\n", paint(summary.tone, summary.outcome), summary.counts)
}

fn grid_text(grid: &Grid) -> String {
    let (rows, folded) = grid.folded();
    let all_passed = format!("{} that all passed", counted(folded, "scenario"));
    let names = rows.iter().map(|row| escape_controls(row.scenario).chars().count());
    let name_width = names.chain([all_passed.len()]).filter(|width| *width <= NAME_WIDTH).max().unwrap_or(0);
    let mut widths: Vec<_> = grid.engines.iter().map(|engine| engine.version.to_string().len()).collect();
    for (index, cell) in rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
        widths[index] = widths[index].max(cell_width(cell));
    }

    let (mut titles, mut column) = (" ".repeat(name_width), 0);
    for (product, span) in grid.products() {
        let room = widths[column..column + span].iter().map(|width| width + 1).sum::<usize>() - 1;
        column += span;
        widths[column - 1] += product.name().len().saturating_sub(room);
        titles += &format!(" {product:room$}");
    }
    let mut versions = " ".repeat(name_width);
    for (engine, width) in grid.engines.iter().zip(&widths) {
        versions += &format!(" {:width$}", engine.version.to_string());
    }
    let mut lines = vec![paint(Tone::Strong, titles.trim_end()), paint(Tone::Strong, versions.trim_end())];
    lines.extend(rows.iter().map(|row| row_text(row, name_width, &widths)));
    if folded > 0 {
        let passed: Vec<_> = grid.rows.iter().filter(|row| row.all_passed()).collect();
        let mark = |index: usize| if passed.iter().all(|row| row.cells[index].0.is_empty()) { "" } else { "ok" };
        let marks: String =
            widths.iter().enumerate().map(|(index, width)| format!(" {:width$}", mark(index))).collect();
        lines.push(format!("{all_passed:name_width$}{}", paint(Tone::Good, marks.trim_end())));
    }
    lines.extend(Some(legend(&rows)).filter(|legend| !legend.is_empty()).map(|legend| paint(Tone::Quiet, &legend)));
    lines.join("\n") + "\n"
}

fn cell_width(cell: &Cell) -> usize {
    cell.verdicts().iter().map(|verdict| verdict.mark().len() + 1).sum::<usize>().saturating_sub(1)
}

fn row_text(row: &Row, name_width: usize, widths: &[usize]) -> String {
    let name = escape_controls(row.scenario);
    let mut text = match name.chars().count() {
        width if width > name_width => format!("{name}\n{:name_width$}", ""),
        _ => format!("{name:name_width$}"),
    };
    for (cell, width) in row.cells.iter().zip(widths) {
        let marks: Vec<_> = cell.verdicts().iter().map(|verdict| paint(verdict.tone(), verdict.mark())).collect();
        text += &format!(" {}{}", marks.join("/"), " ".repeat(width - cell_width(cell)));
    }
    // Where one engine skipped a scenario, the others' cells show why. Where all did, it takes words.
    if row.cases().all(|case| case.verdict == Verdict::Skip) {
        let reasons = Vec::from_iter(row.cases().map(CaseResult::headline).collect::<BTreeSet<_>>());
        text += &format!(" {}", paint(Tone::Quiet, &clipped(&reasons.join("; "), 200)));
    } else if let Some(steps) = row.cases().find_map(CaseResult::not_run) {
        text += &format!(" {}", paint(Tone::Quiet, &clipped(&steps, 200)));
    }
    text.trim_end().to_owned()
}
