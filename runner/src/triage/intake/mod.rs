//! Makes a scenario from the text of a bug report. The text is a stranger's: nothing is run, and nothing is allowed.

mod claim;
mod classify;
mod gaps;
mod layout;
mod snippets;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use claim::{Claim, Symptom};
use classify::Piece;
use layout::Layout;
use snippets::{Report, header};
use tfcorner_hcl::scenario::Draft;
use tfcorner_hcl::syntax::parse_file;
use tfcorner_model::engine::Release;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::{FILE_NAME, Place};
use tfcorner_model::source::Source;
use tfcorner_model::tree;
use tfcorner_model::tree::{File, Tree};
use tfcorner_proto::value::Value;

const MOST_BLOCKS: usize = 2_000;
const MOST_PIECES: usize = 300;

#[derive(Default)]
pub struct Intake {
    /// With `scenario.hcl`; empty if the report has no configuration.
    pub files: Tree,
    pub release: Option<Release>,
    /// What the report says went wrong.
    pub symptom: Option<String>,
    pub left_out: Vec<String>,
    pub changed: Vec<String>,
    pub missing: Vec<String>,
}

impl Intake {
    /// `dir` is where the files will go, as the user wrote it.
    pub fn of(text: &str, dir: &str) -> Result<Self, String> {
        if header().find_iter(text).nth(MOST_BLOCKS).is_some() {
            return Err(
                "it has more than the limit of 2,000 blocks; save the configuration as files yourself".to_owned()
            );
        }
        let report = Report::read(text);
        let claim = Claim::of(&report);
        let (mut pieces, mut left_out) = (Vec::new(), Vec::new());
        for snippet in report.snippets {
            let line = snippet.line;
            match Piece::of(snippet) {
                Ok(_) if pieces.len() >= MOST_PIECES => {
                    return Err(format!("it has more than the limit of {MOST_PIECES} pieces of code; cut it down"));
                }
                Ok(mut piece) => {
                    let values = piece.split_values();
                    pieces.extend([piece].into_iter().chain(values));
                }
                Err(what) => left_out.push((line, what.to_owned())),
            }
        }
        let mut layout = Layout::of(&pieces);
        left_out.append(&mut layout.left_out);
        let mut intake = Self {
            symptom: claim.symptom.as_ref().map(|symptom| match symptom {
                Symptom::Crash(line) => format!("a crash: {line}"),
                Symptom::FunctionPanic => "a panic in a function".to_owned(),
                Symptom::Errors(all) => format!("the error: {}", all.join("; ")),
            }),
            release: claim.release.clone(),
            left_out: by_line(left_out),
            changed: by_line(std::mem::take(&mut layout.changed)),
            ..Self::default()
        };
        if layout.files.keys().filter_map(|path| Role::of(path)).any(Role::is_root) {
            intake.assemble(&claim, &layout, &pieces, dir);
        }
        Ok(intake)
    }

    fn assemble(&mut self, claim: &Claim, layout: &Layout, pieces: &[Piece], dir: &str) {
        let of_root = layout.files.iter().filter(|(path, _)| tree::parent(path) == layout.root);
        let of_root: Vec<_> = of_root.filter_map(|(path, text)| parse_file(path, text)).collect();
        let declared = of_root.iter().flat_map(|file| file.root.children("variable"));
        let variables = declared.filter_map(|block| {
            let (name, given) = claim.variables.get_key_value(block.label(0))?;
            // As in the engines, only a variable of a collection type takes an expression.
            let is_expression = block.attributes.get("type").is_some_and(|ty| ty.at.text().contains('('));
            let value = match is_expression {
                true => parse_file("", &format!("x = {given}\n"))?
                    .root
                    .value("x")
                    .filter(|value| value.is_wholly_known())?
                    .clone(),
                false => Value::from(given.as_str()),
            };
            Some((name.as_str(), value.to_string()))
        });
        let has_tests = pieces.iter().any(|piece| piece.blocks("run").next().is_some());
        let scenario = claim.scenario(&layout.root, &variables.collect::<Vec<_>>(), has_tests);

        self.files = layout.files.iter().map(|(path, text)| (path.clone(), File::new(text.as_str()))).collect();
        let place = Arc::new(Place { name: dir.to_owned(), dir: dir.into(), shown: dir.to_owned(), bundled: false });
        let source = Some(Source::new(format!("{dir}/{FILE_NAME}"), &scenario));
        let word = shell_words::quote(dir);
        self.missing = match crate::suite::scenarios(Draft { place, source, tree: self.files.clone() }, &[]) {
            Ok(scenarios) => scenarios.iter().flat_map(|scenario| gaps::find(scenario, &word)).collect(),
            Err(problems) => vec![format!("a repair, since this cannot run as it is:\n{problems}")],
        };
        if claim.release.is_none() {
            self.missing.push("the release: the report names none".to_owned());
        }
        self.files.files.insert(FILE_NAME.to_owned(), File::new(scenario));
    }
}

/// Joins the remarks that are the same.
fn by_line(mut remarks: Vec<(usize, String)>) -> Vec<String> {
    const MOST_LINES: usize = 10;
    remarks.sort_by(|a, b| (&a.1, a.0).cmp(&(&b.1, b.0)));
    let mut same: Vec<_> = remarks.chunk_by(|a, b| a.1 == b.1).collect();
    same.sort_by_key(|same| same[0].0);
    let remark = |same: &[(usize, String)]| {
        let lines: Vec<_> = same.iter().take(MOST_LINES).map(|(line, _)| line.to_string()).collect();
        let more = if same.len() > MOST_LINES { " and more" } else { "" };
        format!("line{} {}{more}: {}", if same.len() == 1 { "" } else { "s" }, lines.join(", "), same[0].1)
    };
    same.into_iter().map(remark).collect()
}
