//! The `import` step: forget the object if it is in state, import it, and put the state back if that fails.

use tfcorner_model::observation::{Instance, Reimport};
use tfcorner_model::scenario::{Import, ImportBy};
use tfcorner_proto::value::Value;

use super::launch::Run;
use super::steps::Importing;
use crate::commands::{IMPORT, import_block};
use crate::halt::Halt;

impl Run<'_> {
    pub fn import(&mut self, import: &Import, address: &str) -> Result<(), Halt> {
        let known = self.read_state()?.and_then(|mut state| state.resources.remove(address));
        let (key, value) = selector(&import.by, known.as_ref()).ok_or_else(|| {
            Halt::scenario(format!("the state has no id or identity for `{address}`; give the import one"))
        })?;
        let backup = if known.is_some() { self.state_text()? } else { None };
        if !import.by_command {
            self.context.workspace.write(IMPORT, import_block(address, key, &value))?;
        }
        let outcome =
            self.run_commands(Some(Importing { id: value.as_str().unwrap_or_default(), is_in_state: known.is_some() }));
        self.context.workspace.remove(IMPORT)?;
        let state = self.read_state();
        let imported = state.as_ref().ok().and_then(|state| state.as_ref()?.resources.get(address));
        if let (None, Some(backup)) = (imported, backup) {
            self.context.workspace.write(self.context.workspace.state_file()?, backup)?;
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
