//! The schemas of a step: those of the case's providers, and those that the engine has built in.

use std::cell::OnceCell;
use std::fs;
use std::sync::Arc;

use tfcorner_model::providers::ProviderAddress;
use tfcorner_provider::{Kind, Schema};

use super::engine_command::{self, EngineCommand};
use super::step_context::StepContext;
use crate::engine::BuiltInTypes;
use crate::observe::Schemas;
use crate::process::{self, Limits};

/// A configuration that every release loads without `init`, and that uses the built-in provider.
const USES_BUILT_IN: &str = "data \"terraform_remote_state\" \"any\" {\n  backend = \"local\"\n}\n";

/// The schemas for reading one plan or state.
pub(super) struct StepSchemas<'a> {
    context: &'a StepContext<'a>,
    /// An engine that does not answer is not asked again for each object.
    built_in: OnceCell<Option<Arc<BuiltInTypes>>>,
}

impl<'a> StepSchemas<'a> {
    pub fn new(context: &'a StepContext<'a>) -> Self {
        Self { context, built_in: OnceCell::new() }
    }

    fn ask_engine(&self) -> Option<String> {
        let StepContext { workspace, options, cancellation, .. } = *self.context;
        let dir = workspace.inside(workspace.private("built-in")).ok()?;
        fs::create_dir_all(&dir).ok()?;
        workspace.write(dir.join("main.tf"), USES_BUILT_IN).ok()?;
        let EngineCommand { mut command, sandbox } =
            EngineCommand::new(self.context, &["providers", "schema", "-json"]).ok()?;
        // The step's own limit may be one that is meant to run out.
        let mut limits = Limits::new(options.timeout, cancellation);
        limits.restrictions = engine_command::restrictions(self.context, sandbox.as_ref());
        let output = process::run(command.current_dir(dir), &[], &limits).ok()?;
        (output.code() == Some(0)).then_some(output.stdout)
    }
}

impl Schemas for StepSchemas<'_> {
    fn schema(&self, provider: &ProviderAddress, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        if !provider.is_built_in() {
            return self.context.providers.schema(provider, kind, type_name);
        }
        let types = self.built_in.get_or_init(|| self.context.engine.built_in.types(|| self.ask_engine()));
        types.as_ref()?.get(&(kind, type_name.to_owned())).cloned()
    }
}
