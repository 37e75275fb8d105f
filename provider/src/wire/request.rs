//! Decodes the request message of each RPC into a [`Request`].

use bytes::Bytes;
use prost::Message;
use tfcorner_proto::tfplugin6 as pb;
use tfcorner_proto::value::{Type, Value};
use tonic::Status;

use super::read_value;
use crate::{Catalog, Definition, Objects, Operation, Request, Rpc, Stored};

/// The request, and the type that it is about (or else the provider block).
pub fn decode<'a>(
    rpc: Rpc,
    message: Bytes,
    catalog: &'a Catalog,
    objects: &Objects,
) -> Result<(&'a Definition, Request), Status> {
    let request = Request::new(rpc, catalog.provider.schema.clone(), objects.clone());
    let mut reader = Reader { catalog, definition: &catalog.provider, request };
    reader.request.operation = reader.read(message)?;
    Ok((reader.definition, reader.request))
}

fn parse<M: Message + Default>(message: Bytes) -> Result<M, Status> {
    M::decode(message).map_err(|error| Status::invalid_argument(error.to_string()))
}

fn typed(value: Option<pb::DynamicValue>, ty: &Type) -> Result<Value, Status> {
    read_value(value.as_ref(), ty).map_err(|error| Status::invalid_argument(format!("cannot decode a value: {error}")))
}

fn stored(type_name: String, version: i64, raw: Option<pb::RawState>) -> Stored {
    Stored { type_name, version, json: raw.unwrap_or_default().json }
}

struct Reader<'a> {
    catalog: &'a Catalog,
    definition: &'a Definition,
    request: Request,
}

impl Reader<'_> {
    /// Fills in the fields that all requests have, and returns the rest.
    fn read(&mut self, bytes: Bytes) -> Result<Operation, Status> {
        // For the many messages that hold a type's name, its configuration and perhaps capabilities.
        macro_rules! configured {
            ($message:ident, $name:ident $(, $capabilities:ident)? => $operation:expr) => {{
                let message: pb::$message::Request = parse(bytes)?;
                self.select_type(message.$name)?;
                self.request.config = self.value(message.config)?;
                $(self.capabilities(message.$capabilities);)?
                $operation
            }};
        }
        // Only the validation of a resource says whether the engine allows write-only attributes.
        let validate = Operation::Validate { write_only_allowed: true };
        Ok(match self.request.rpc {
            Rpc::GetMetadata
            | Rpc::GetProviderSchema
            | Rpc::GetResourceIdentitySchemas
            | Rpc::GetFunctions
            | Rpc::StopProvider => Operation::Nothing,
            Rpc::ValidateProviderConfig => {
                let message: pb::validate_provider_config::Request = parse(bytes)?;
                self.request.config = self.value(message.config)?;
                validate
            }
            Rpc::ConfigureProvider => {
                let message: pb::configure_provider::Request = parse(bytes)?;
                self.request.config = self.value(message.config)?;
                self.capabilities(message.client_capabilities);
                Operation::Configure
            }
            Rpc::ValidateResourceConfig => {
                let message: pb::validate_resource_config::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.request.config = self.value(message.config)?;
                self.capabilities(message.client_capabilities);
                let write_only_allowed = message.client_capabilities.unwrap_or_default().write_only_attributes_allowed;
                Operation::Validate { write_only_allowed }
            }
            Rpc::ValidateDataResourceConfig => configured!(validate_data_resource_config, type_name => validate),
            Rpc::ValidateEphemeralResourceConfig => {
                configured!(validate_ephemeral_resource_config, type_name => validate)
            }
            Rpc::ValidateListResourceConfig => configured!(validate_list_resource_config, type_name => validate),
            Rpc::ValidateActionConfig => configured!(validate_action_config, type_name => validate),
            Rpc::ReadDataSource => {
                configured!(read_data_source, type_name, client_capabilities => Operation::ReadFromConfig)
            }
            Rpc::OpenEphemeralResource => {
                configured!(open_ephemeral_resource, type_name, client_capabilities => Operation::ReadFromConfig)
            }
            Rpc::PlanAction => configured!(plan_action, action_type, client_capabilities => Operation::PlanAction),
            Rpc::InvokeAction => {
                configured!(invoke_action, action_type, client_capabilities => Operation::InvokeAction)
            }
            Rpc::UpgradeResourceState => {
                let message: pb::upgrade_resource_state::Request = parse(bytes)?;
                self.select_type(message.type_name.clone())?;
                Operation::UpgradeState(stored(message.type_name, message.version, message.raw_state))
            }
            Rpc::UpgradeResourceIdentity => {
                let message: pb::upgrade_resource_identity::Request = parse(bytes)?;
                self.select_type(message.type_name.clone())?;
                Operation::UpgradeIdentity(stored(message.type_name, message.version, message.raw_identity))
            }
            Rpc::MoveResourceState => {
                let message: pb::move_resource_state::Request = parse(bytes)?;
                self.select_type(message.target_type_name)?;
                self.request.private = message.source_private;
                Operation::MoveState(stored(
                    message.source_type_name,
                    message.source_schema_version,
                    message.source_state,
                ))
            }
            Rpc::ReadResource => {
                let message: pb::read_resource::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.request.prior = self.value(message.current_state)?;
                self.request.private = message.private;
                self.identity(message.current_identity)?;
                self.capabilities(message.client_capabilities);
                Operation::Refresh
            }
            Rpc::PlanResourceChange => {
                let message: pb::plan_resource_change::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.change(message.config, message.prior_state, message.proposed_new_state)?;
                self.request.private = message.prior_private;
                self.identity(message.prior_identity)?;
                self.capabilities(message.client_capabilities);
                Operation::Plan
            }
            Rpc::ApplyResourceChange => {
                let message: pb::apply_resource_change::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.change(message.config, message.prior_state, message.planned_state)?;
                self.request.private = message.planned_private;
                self.identity(message.planned_identity)?;
                Operation::Apply
            }
            Rpc::ImportResourceState => {
                let message: pb::import_resource_state::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.identity(message.identity)?;
                self.capabilities(message.client_capabilities);
                Operation::Import { id: message.id }
            }
            Rpc::GenerateResourceConfig => {
                let message: pb::generate_resource_config::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.request.prior = self.value(message.state)?;
                Operation::GenerateConfig
            }
            Rpc::RenewEphemeralResource => {
                let message: pb::renew_ephemeral_resource::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.request.private = message.private.unwrap_or_default();
                Operation::Renew
            }
            Rpc::CloseEphemeralResource => {
                let message: pb::close_ephemeral_resource::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.request.private = message.private.unwrap_or_default();
                Operation::Close
            }
            Rpc::ListResource => {
                let message: pb::list_resource::Request = parse(bytes)?;
                self.select_type(message.type_name)?;
                self.request.config = self.value(message.config)?;
                let limit = usize::try_from(message.limit).unwrap_or(usize::MAX);
                Operation::List { limit, include_objects: message.include_resource_object }
            }
            Rpc::CallFunction => Operation::CallFunction { arguments: self.arguments(parse(bytes)?)? },
        })
    }

    fn select_type(&mut self, type_name: String) -> Result<(), Status> {
        let kind = self.request.rpc.kind().expect("only a call about a type names one");
        let missing = || Status::not_found(format!("this provider has no {kind} `{type_name}`"));
        self.definition = self.catalog.get(kind, &type_name).ok_or_else(missing)?;
        self.request.schema = self.definition.schema.clone();
        self.request.type_name = type_name;
        Ok(())
    }

    fn value(&self, value: Option<pb::DynamicValue>) -> Result<Value, Status> {
        typed(value, self.request.schema.ty())
    }

    fn change(
        &mut self,
        config: Option<pb::DynamicValue>,
        prior: Option<pb::DynamicValue>,
        planned: Option<pb::DynamicValue>,
    ) -> Result<(), Status> {
        self.request.config = self.value(config)?;
        self.request.prior = self.value(prior)?;
        self.request.planned = self.value(planned)?;
        Ok(())
    }

    fn identity(&mut self, data: Option<pb::ResourceIdentityData>) -> Result<(), Status> {
        if let (Some(data), Some(identity)) = (data, &self.request.schema.identity) {
            self.request.identity = typed(data.identity_data, &identity.ty())?;
        }
        Ok(())
    }

    fn capabilities(&mut self, capabilities: Option<pb::ClientCapabilities>) {
        self.request.deferral_allowed = capabilities.unwrap_or_default().deferral_allowed;
    }

    fn arguments(&mut self, message: pb::call_function::Request) -> Result<Vec<Value>, Status> {
        let name = message.name;
        let function = self.catalog.functions.get(&name);
        let function = function.ok_or_else(|| Status::not_found(format!("this provider has no function `{name}`")))?;
        let miscounted = || Status::invalid_argument(format!("wrong number of arguments for `{name}`"));
        if message.arguments.len() < function.parameters.len() {
            return Err(miscounted());
        }
        let mut arguments = Vec::new();
        for (index, argument) in message.arguments.into_iter().enumerate() {
            let parameter = function.parameter(index).ok_or_else(miscounted)?;
            arguments.push(typed(Some(argument), &parameter.ty)?);
        }
        self.request.type_name = name;
        Ok(arguments)
    }
}
