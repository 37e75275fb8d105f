//! The calls that load, validate, plan and apply a stack. None of them can download anything.

use std::collections::BTreeMap;
use std::path::PathBuf;

use prost_types::Any;
use tfcorner_proto::stacks::dependencies::dependencies_client::DependenciesClient;
use tfcorner_proto::stacks::dependencies::{self};
use tfcorner_proto::stacks::runtime::stacks_client::StacksClient;
use tfcorner_proto::stacks::runtime::{
    self, AppliedChange, DynamicValue, DynamicValueWithSource, PlanMode, applied_change, apply_stack_changes,
    plan_stack_changes,
};
use tfcorner_proto::stacks::setup::handshake;
use tfcorner_proto::stacks::setup::setup_client::SetupClient;
use tfcorner_proto::stacks::{Diagnostic, SourceAddress, SourcePos, SourceRange};
use tfcorner_proto::value::{Type, Value, msgpack};
use tonic::transport::Channel;

use super::bundle;
use super::describe::{Applied, Planned};
use super::server::Server;
use super::stop::Stop;
use crate::drive::step_context::StepContext;
use crate::halt::Halt;

/// The diagnostics of one call.
pub type Diagnostics = Vec<Diagnostic>;

/// A plan: opaque items to hand back for the apply, and what they are said to do.
#[derive(Default)]
pub struct Proposal {
    pub raw: Vec<Any>,
    pub described: Vec<Planned>,
}

impl Proposal {
    /// All the bytes that a caller of the server has to store, as text.
    pub fn contents(&self) -> String {
        self.raw.iter().map(|item| String::from_utf8_lossy(&item.value)).collect()
    }
}

/// The state in the same two forms, each by a key of the server's choosing.
#[derive(Default)]
pub struct Stored {
    pub raw: BTreeMap<String, Any>,
    pub described: BTreeMap<String, Applied>,
}

impl Stored {
    /// As [`Proposal::contents`].
    pub fn contents(&self) -> String {
        self.raw.iter().flat_map(|(key, item)| [key.into(), String::from_utf8_lossy(&item.value)]).collect()
    }

    fn take_in(&mut self, change: AppliedChange) {
        for applied_change::RawChange { key, value } in change.raw {
            match value {
                Some(value) => self.raw.insert(key, value),
                None => self.raw.remove(&key),
            };
        }
        for applied_change::ChangeDescription { key, description } in change.descriptions {
            match description {
                None | Some(Applied::Deleted(_) | Applied::Moved(_)) => self.described.remove(&key),
                Some(description) => self.described.insert(key, description),
            };
        }
    }
}

/// A server, and the handles by which it knows the step's configuration and providers.
pub struct Connection {
    pub engine: PathBuf,
    server: Server,
    dependencies: DependenciesClient<Channel>,
    stacks: StacksClient<Channel>,
    bundle: i64,
    config: i64,
    cache: i64,
    locks: i64,
}

impl Connection {
    pub fn open(context: &StepContext) -> Result<Self, Stop> {
        let local_path = bundle::write_manifest(context.workspace)?.to_string_lossy().into_owned();
        let (mut server, channel) = Server::start(context)?;
        let mut dependencies = DependenciesClient::new(channel.clone());
        let bundle = server.wait(context, async {
            SetupClient::new(channel.clone()).handshake(handshake::Request::default()).await?;
            dependencies.open_source_bundle(dependencies::open_source_bundle::Request { local_path }).await
        })?;
        let bundle = bundle.into_inner().source_bundle_handle;
        let stacks = StacksClient::new(channel).max_decoding_message_size(1 << 30);
        Ok(Self {
            engine: context.engine.path.clone(),
            server,
            dependencies,
            stacks,
            bundle,
            config: 0,
            cache: 0,
            locks: 0,
        })
    }

    /// Opens the step's configuration, and locks its providers to the hashes that the server itself finds.
    pub fn load(&mut self, context: &StepContext, diagnostics: &mut Diagnostics) -> Result<(), Stop> {
        let cache_dir = bundle::write_provider_cache(context)?.to_string_lossy().into_owned();
        self.server.wait(context, async {
            let request = dependencies::open_provider_plugin_cache::Request { cache_dir };
            self.cache =
                self.dependencies.open_provider_plugin_cache(request).await?.into_inner().provider_cache_handle;
            let request = dependencies::get_cached_providers::Request { provider_cache_handle: self.cache };
            let provider_selections =
                self.dependencies.get_cached_providers(request).await?.into_inner().available_providers;
            let request = dependencies::create_dependency_locks::Request { provider_selections };
            self.locks = self.dependencies.create_dependency_locks(request).await?.into_inner().dependency_locks_handle;

            let request = runtime::open_stack_configuration::Request {
                source_bundle_handle: self.bundle,
                source_address: Some(SourceAddress { source: bundle::address(&context.step.config.root) }),
            };
            let mut opened = self.stacks.open_stack_configuration(request).await?.into_inner();
            self.config = opened.stack_config_handle;
            diagnostics.append(&mut opened.diagnostics);
            Ok(())
        })
    }

    pub fn validate(&mut self, context: &StepContext, diagnostics: &mut Diagnostics) -> Result<(), Stop> {
        let request = runtime::validate_stack_configuration::Request {
            stack_config_handle: self.config,
            dependency_locks_handle: self.locks,
            provider_cache_handle: self.cache,
        };
        diagnostics.extend(
            self.server.wait(context, self.stacks.validate_stack_configuration(request))?.into_inner().diagnostics,
        );
        Ok(())
    }

    pub fn plan(
        &mut self,
        context: &StepContext,
        mode: PlanMode,
        stored: &Stored,
        diagnostics: &mut Diagnostics,
    ) -> Result<Proposal, Stop> {
        use plan_stack_changes::event::Event;
        let input_values = inputs(&context.step.variables)?;
        let item = |(key, value): (&String, &Any)| runtime::open_stack_state::RequestItem {
            raw: Some(applied_change::RawChange { key: key.clone(), value: Some(value.clone()) }),
        };
        let state = tokio_stream::iter(Vec::from_iter(stored.raw.iter().map(item)));
        self.server.wait(context, async {
            let request = plan_stack_changes::Request {
                plan_mode: mode.into(),
                stack_config_handle: self.config,
                dependency_locks_handle: self.locks,
                provider_cache_handle: self.cache,
                input_values,
                previous_state_handle: self.stacks.open_state(state).await?.into_inner().state_handle,
            };
            let mut events = self.stacks.plan_stack_changes(request).await?.into_inner();
            let mut proposal = Proposal::default();
            while let Some(event) = events.message().await? {
                match event.event {
                    Some(Event::Diagnostic(diagnostic)) => diagnostics.push(diagnostic),
                    Some(Event::PlannedChange(change)) => {
                        proposal.raw.extend(change.raw);
                        proposal.described.extend(change.descriptions.into_iter().filter_map(|it| it.description));
                    }
                    // Progress, which we do not decode.
                    None => {}
                }
            }
            Ok(proposal)
        })
    }

    /// Applies a plan. `stored` takes each change as it comes, so that it is true after a crash too.
    pub fn apply(
        &mut self,
        context: &StepContext,
        plan: Vec<Any>,
        variables: &BTreeMap<String, Value>,
        stored: &mut Stored,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Stop> {
        use apply_stack_changes::event::Event;
        let input_values = inputs(variables)?;
        let items = plan.into_iter().map(|raw| runtime::open_stack_plan::RequestItem { raw: Some(raw) });
        self.server.wait(context, async {
            let request = apply_stack_changes::Request {
                stack_config_handle: self.config,
                known_description_keys: stored.described.keys().cloned().collect(),
                dependency_locks_handle: self.locks,
                provider_cache_handle: self.cache,
                input_values,
                plan_handle: self.stacks.open_plan(tokio_stream::iter(items)).await?.into_inner().plan_handle,
            };
            let mut events = self.stacks.apply_stack_changes(request).await?.into_inner();
            while let Some(event) = events.message().await? {
                match event.event {
                    Some(Event::Diagnostic(diagnostic)) => diagnostics.push(diagnostic),
                    Some(Event::AppliedChange(change)) => stored.take_in(change),
                    None => {}
                }
            }
            Ok(())
        })
    }
}

fn inputs(variables: &BTreeMap<String, Value>) -> Result<BTreeMap<String, DynamicValueWithSource>, Halt> {
    let input = |(name, value): (&String, &Value)| {
        let msgpack = msgpack::encode(value, &Type::Dynamic);
        let msgpack = msgpack.map_err(|error| Halt::scenario(format!("cannot send variable `{name}`: {error}")))?;
        // The server panics on a value that lacks either position.
        let position = Some(SourcePos::default());
        let source_range = Some(SourceRange { start: position, end: position, ..SourceRange::default() });
        let value = Some(DynamicValue { msgpack, sensitive: Vec::new() });
        Ok((name.clone(), DynamicValueWithSource { value, source_range }))
    };
    variables.iter().map(input).collect()
}
