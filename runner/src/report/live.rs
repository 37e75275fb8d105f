//! A run as it happens: a progress bar on a terminal, and a line for each case elsewhere.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::terminal::{Terminal, needs_account};
use super::text::harmless;
use crate::results::{CaseResult, Results};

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

    pub fn started(&self, label: &str) {
        if let Some(bar) = &self.bar {
            bar.set_message(harmless(label).into_owned());
        }
    }

    pub fn finished(&self, case: &CaseResult) {
        let Some(bar) = &self.bar else { return self.terminal.case(case) };
        if case.verdict.is_bad() {
            bar.set_prefix(format!("({} wrong) ", self.wrong.fetch_add(1, Ordering::Relaxed) + 1));
        }
        if needs_account(case) {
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
