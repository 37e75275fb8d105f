//! A run as it happens: a progress bar on a terminal, and a line for each case elsewhere.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tfcorner_exec::Event;
use tfcorner_model::results::{CaseResult, Results};

use super::terminal::{Terminal, needs_details};
use super::text::escape_controls;

pub struct Live {
    terminal: Terminal,
    bar: Option<ProgressBar>,
    wrong: AtomicUsize,
}

impl Live {
    /// For a run of `total` cases.
    pub fn new(total: usize) -> Live {
        let bar = std::io::stdout().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed} {prefix}{wide_msg}");
            ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::stdout())
                .with_style(style.expect("the template is valid"))
        });
        let bar = bar.filter(|bar| !bar.is_hidden()).inspect(|bar| bar.enable_steady_tick(Duration::from_millis(500)));
        Live { terminal: Terminal::default(), bar, wrong: AtomicUsize::new(0) }
    }

    /// A listener that names on the bar the case that has just begun.
    pub fn listener(&self) -> impl Fn(&Event) + use<> {
        let bar = self.bar.clone();
        move |event| {
            if let (Some(bar), Event::CaseStarted(label)) = (&bar, event) {
                bar.set_message(escape_controls(label).into_owned());
            }
        }
    }

    pub fn finished(&self, case: &CaseResult) {
        let Some(bar) = &self.bar else { return self.terminal.case(case) };
        if case.verdict.is_bad() {
            bar.set_prefix(format!("({} wrong) ", self.wrong.fetch_add(1, Ordering::Relaxed) + 1));
        }
        if needs_details(case) {
            bar.suspend(|| self.terminal.case(case));
        }
        bar.inc(1);
    }

    pub fn end(&self, results: &Results) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
        self.terminal.end(results);
    }
}

/// A bar for so many runs. It draws only on a terminal.
pub fn progress(runs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}").expect("the template is valid");
    ProgressBar::new(runs as u64).with_style(style)
}
