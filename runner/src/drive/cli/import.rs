//! The `import` step: forget the object if it is in state, import it, and put the state back if that fails.

use std::fs;

use tfcorner_proto::value::Value;

use super::arguments::{self, IMPORT};
use super::launch::Run;
use crate::drive::Halt;
use crate::observe::{Instance, Reimport};
use crate::results::Phase;
use crate::scenario::{Import, ImportBy, PlanOptions};

impl Run<'_> {
    pub fn import(&mut self, import: &Import) -> Result<(), Halt> {
        let options = PlanOptions { generate: import.generate, ..PlanOptions::default() };
        let Some(address) = &import.address else { return self.plan_and_apply(&options) };
        let known = self.read_state()?.and_then(|mut state| state.resources.remove(address));
        let (key, value) = selector(&import.by, known.as_ref()).ok_or_else(|| {
            Halt::scenario(format!("the state has no id or identity for `{address}`; give the import one"))
        })?;
        let backup = self.state_text()?.filter(|_| known.is_some());

        let outcome = self.forget_and_import(import, address, known.is_some(), (key, &value), &options);
        let state = self.read_state();
        let imported = state.as_ref().ok().and_then(|state| state.as_ref()?.resources.get(address));
        if let (None, Some(backup)) = (imported, backup) {
            fs::write(self.turn.workspace.state_file()?, backup)?;
        }
        outcome?;
        // The apply may go on to update the object, so it is the plan that has it as it was imported.
        let planned = self.seen.plan.as_ref().and_then(|plan| plan.resources.get(address));
        let imported = planned.map(|change| &change.before).or(imported.map(|instance| &instance.value));
        if let (Some(forgotten), Some(imported), true) = (known, imported, self.seen.applied) {
            self.seen.import = Some(Reimport { forgotten: forgotten.value, imported: imported.clone() });
        }
        Ok(())
    }

    fn forget_and_import(
        &mut self,
        import: &Import,
        address: &str,
        forget: bool,
        (key, value): (&str, &Value),
        options: &PlanOptions,
    ) -> Result<(), Halt> {
        if forget && self.launch(Phase::Command, &["state", "rm", "-no-color", address], &[])?.is_none() {
            return Ok(());
        }
        if import.by_command {
            let args = ["import", "-no-color", "--", address, value.as_str().unwrap_or_default()];
            let ended = self.launch(Phase::Apply, &args, &[])?;
            self.seen.applied = ended.is_some();
            self.seen.text = ended.map(|ended| ended.output.stdout);
            return self.replan(options);
        }
        let file = self.turn.workspace.cwd().join(IMPORT);
        fs::write(&file, arguments::import_block(address, key, value))?;
        let outcome = self.plan_and_apply(options);
        fs::remove_file(file)?;
        outcome
    }
}

/// The key and value that name the object to import.
fn selector(by: &ImportBy, known: Option<&Instance>) -> Option<(&'static str, Value)> {
    let (key, value) = match by {
        ImportBy::Id(Some(id)) => ("id", id.as_str().into()),
        ImportBy::Id(None) => {
            ("id", known?.value.value.attr("id")?.convert(&tfcorner_proto::value::Type::String).ok()?)
        }
        ImportBy::Identity(Some(identity)) => ("identity", identity.clone()),
        ImportBy::Identity(None) => ("identity", known?.identity.value.clone()),
    };
    (!value.is_null()).then_some((key, value))
}
