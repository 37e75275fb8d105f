//! Reads the plan and the state that an engine left: from their files where that is certain, else through `show -json`.

use std::collections::BTreeMap;

use tfcorner_model::check::Part;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::observation::{Plan, State};
use tfcorner_proto::value::{Marked, Type, Value, json};
use tfcorner_provider::Kind;

use super::launch::Run;
use crate::drive::schemas::StepSchemas;
use crate::halt::Halt;
use crate::observe::stream::Listed;
use crate::observe::{Schemas, combine, planfile, show, state};

impl Run<'_> {
    pub fn read_plan(&mut self, phase: Phase, file: &str) -> Result<Option<Plan>, Halt> {
        let product = self.context.engine.release.product;
        let with_data = self.context.step.config.survey(product).types.iter().any(|(kind, _)| *kind == Kind::Data);
        let read = match self.context.options.reads_files {
            true => planfile::read(file.as_ref(), product, &StepSchemas::new(self.context), with_data),
            false => planfile::Reading::default(),
        };
        if read.is_whole {
            return Ok(Some(read.plan));
        }
        let shown = self.again(|run| run.launch(phase, &["show", "-json", "-no-color", file], &[]))?;
        let Some(ended) = shown else { return Ok(None) };
        let shown = show::plan(&ended.output.stdout);
        let shown = shown.map_err(|why| Halt::surroundings(format!("cannot read the plan: {why}")))?;
        Ok(Some(combine::plan(shown, read.plan)))
    }

    pub fn read_state_if_shown(&mut self) -> Result<(), Halt> {
        if self.context.step.kind.shows(Part::State) {
            self.seen.state = self.read_state()?;
            self.seen.stored_state = if self.context.needs.stored_state { self.state_text()? } else { None };
        }
        Ok(())
    }

    pub fn state_text(&self) -> Result<Option<String>, Halt> {
        Ok(self.context.workspace.read(self.context.workspace.state_file()?)?)
    }

    /// `None` if the step failed and left a state that cannot be read.
    pub fn read_state(&mut self) -> Result<Option<State>, Halt> {
        let text = self.state_text()?.unwrap_or_default();
        if text.is_empty() {
            // An engine that is killed while it writes leaves the file empty, though it may have created objects.
            return Ok((!self.seen.died()).then(State::default));
        }
        let direct = state::read(text.as_bytes(), &StepSchemas::new(self.context));
        let is_exact = |state: &State| !state.resources.values().any(|instance| instance.approximate);
        if self.context.options.reads_files && direct.as_ref().is_some_and(is_exact) {
            return Ok(direct);
        }
        let mut aside = Run::new(self.context);
        let shown = match self
            .context
            .providers
            .replaying(|| aside.launch(Phase::Apply, &["show", "-json", "-no-color"], &[]))
        {
            Err(Halt::Interrupted) => return Err(Halt::Interrupted),
            Ok(Some(ended)) => show::state(&ended.output.stdout),
            _ => {
                Err(aside.seen.errors().next().map_or("`show -json` failed".to_owned(), |error| error.summary.clone()))
            }
        };
        match (shown, direct) {
            (Ok(shown), Some(read)) if self.context.options.reads_files => Ok(Some(combine::state(shown, read))),
            (Ok(state), _) | (Err(_), Some(state)) => Ok(Some(state)),
            (Err(_), None) if self.seen.failed() => Ok(None),
            (Err(why), None) => Err(Halt::surroundings(format!("cannot read the state: {why}"))),
        }
    }

    pub fn read_lists(&self, lists: BTreeMap<String, Vec<Listed>>) -> Result<BTreeMap<String, Marked>, Halt> {
        let providers = self.context.step.config.survey(self.context.engine.release.product).providers();
        let plain = |tree: &_| {
            json::untyped(tree).map_err(|error| Halt::surroundings(format!("cannot read a query's result: {error}")))
        };
        let result = |listed: &Listed| {
            let schema = providers
                .iter()
                .find_map(|at| self.context.providers.schema(at, Kind::Resource, &listed.resource_type));
            let value = plain(&listed.resource_object)?;
            let sensitive = schema.iter().flat_map(|schema| schema.sensitive_paths(&value)).collect();
            Ok(Marked::object([
                ("display_name", Value::from(listed.display_name.as_str()).into()),
                ("identity", plain(&listed.identity)?.into()),
                ("resource", Marked { value, sensitive }),
            ]))
        };
        let mut read = BTreeMap::new();
        for (address, found) in lists {
            let mut results = Marked::tuple(found.iter().map(result).collect::<Result<Vec<_>, Halt>>()?);
            if let Value::Tuple(elements) = results.value {
                results.value = Value::Set(Type::Dynamic, elements);
            }
            read.insert(address, results);
        }
        Ok(read)
    }
}
