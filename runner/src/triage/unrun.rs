//! The likeliest reading of a report as a scenario, without running anything. This is `tfcorner new --from`.

use tfcorner_exec::scratch::ScratchDir;
use tfcorner_model::permission::Permission;
use tfcorner_model::scenario::FILE_NAME;
use tfcorner_model::tree::Tree;

use super::complete::{Case, Choices, Context, Supply};
use super::configuration::tree_of;
use super::expectations::as_reported;
use super::intake::Intake;
use super::run_case::Loader;
use crate::exit::Fatal;

pub struct Unrun {
    /// With `scenario.hcl`.
    pub files: Tree,
    pub assumptions: Vec<String>,
    pub left_out: Vec<String>,
    /// Why it cannot run yet, such as a permission that it needs.
    pub refusal: Option<String>,
}

impl Unrun {
    /// `None` if the report has no configuration. `dir` is where the files will go, as the user wrote it.
    pub fn of(intake: &Intake, dir: &str) -> Result<Option<Self>, Fatal> {
        let Some(reading) = intake.readings.first() else { return Ok(None) };
        // Provisioners stay in the files, for the user to read and to allow.
        let context = Context {
            intake,
            allowed: &[Permission::Provisioners],
            supply: &|_| Supply::Nothing,
            engine_says: &|_| true,
        };
        let case = Case { allowed: Vec::new(), ..Case::of(reading, &Choices::default(), &context) };
        let refusal = Loader { name: dir, scratch: ScratchDir::new()?.path(), overrides: &Default::default() }
            .load(&case)
            .err()
            .map(|why| why.message);
        let mut files = case.files();
        files.insert(FILE_NAME.to_owned(), as_reported(&case, intake));
        let (assumptions, left_out) = (case.notes.assumption_lines(), case.notes.left_out_lines());
        Ok(Some(Self { files: tree_of(&files), assumptions, left_out, refusal }))
    }
}
