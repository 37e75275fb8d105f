//! Encodes an [`Response`] as the response of each RPC. Values are always encoded by the schema's type.

use bytes::Bytes;
use prost::Message;
use tfcorner_proto::tfplugin6 as pb;
use tfcorner_proto::value::{Step, Type, Value, msgpack};
use tonic::Status;

use super::{EncodedCatalog, schema};
use crate::{Deferral, Diagnostic, Kind, Protocol, Request, Response, Rpc, Schema, Severity};

/// The messages of the response: one, unless the RPC streams.
pub fn encode(
    encoded: &EncodedCatalog,
    protocol: Protocol,
    request: &Request,
    mut response: Response,
) -> Result<Vec<Bytes>, Status> {
    let catalog = &encoded.catalog;
    let diagnostics: Vec<_> = response.diagnostics.iter().map(diagnostic).collect();
    let deferred = response.deferred.map(deferred);
    let renew_at = response.renew_at.map(Into::into);
    let identity = identity(&request.schema, &response.identity)?;
    let (private, legacy_type_system) = (response.private, response.legacy_type_system);
    let mut value_as = |ty: &Type| match response.raw.take() {
        Some(msgpack) => Ok(Some(pb::DynamicValue { msgpack, json: Vec::new() })),
        None => dynamic(&response.value, ty).map(Some),
    };
    let mut value = || value_as(request.schema.ty());

    macro_rules! response {
        ($message:ident { $($fields:tt)* }) => { vec![bytes(pb::$message::Response { diagnostics, $($fields)* })] };
    }
    Ok(match request.rpc {
        Rpc::GetProviderSchema => vec![encoded.schema(protocol, diagnostics)],
        Rpc::GetMetadata => vec![bytes(schema::metadata(catalog, protocol, diagnostics))],
        Rpc::GetFunctions => response!(get_functions { functions: schema::functions(catalog) }),
        Rpc::GetResourceIdentitySchemas => {
            response!(get_resource_identity_schemas { identity_schemas: schema::identities(catalog, protocol) })
        }
        Rpc::StopProvider => {
            let error = diagnostics.into_iter().next().map(|first| first.summary).unwrap_or_default();
            vec![bytes(pb::stop_provider::Response { error })]
        }
        Rpc::ValidateProviderConfig => response!(validate_provider_config {}),
        Rpc::ConfigureProvider => response!(configure_provider {}),
        Rpc::ValidateResourceConfig => response!(validate_resource_config {}),
        Rpc::ValidateDataResourceConfig => response!(validate_data_resource_config {}),
        Rpc::ValidateEphemeralResourceConfig => response!(validate_ephemeral_resource_config {}),
        Rpc::ValidateListResourceConfig => response!(validate_list_resource_config {}),
        Rpc::ValidateActionConfig => response!(validate_action_config {}),
        Rpc::UpgradeResourceState => response!(upgrade_resource_state { upgraded_state: value()? }),
        Rpc::UpgradeResourceIdentity => response!(upgrade_resource_identity { upgraded_identity: identity }),
        Rpc::ReadResource => {
            response!(read_resource { new_state: value()?, private, deferred, new_identity: identity })
        }
        Rpc::PlanResourceChange => response!(plan_resource_change {
            planned_state: value()?,
            requires_replace: response.requires_replace.iter().map(Into::into).collect(),
            planned_private: private,
            planned_identity: identity,
            legacy_type_system,
            deferred,
        }),
        Rpc::ApplyResourceChange => {
            response!(apply_resource_change {
                new_state: value()?,
                private,
                legacy_type_system,
                new_identity: identity
            })
        }
        Rpc::ImportResourceState => {
            let type_name = request.type_name.clone();
            let imported =
                pb::import_resource_state::ImportedResource { type_name, state: value()?, private, identity };
            let imported_resources = if response.value.is_null() { Vec::new() } else { vec![imported] };
            response!(import_resource_state { imported_resources, deferred })
        }
        Rpc::MoveResourceState => {
            response!(move_resource_state {
                target_state: value()?,
                target_private: private,
                target_identity: identity
            })
        }
        Rpc::GenerateResourceConfig => response!(generate_resource_config { config: value()? }),
        Rpc::ReadDataSource => response!(read_data_source { state: value()?, deferred }),
        Rpc::OpenEphemeralResource => {
            response!(open_ephemeral_resource { result: value()?, private: Some(private), renew_at, deferred })
        }
        Rpc::RenewEphemeralResource => response!(renew_ephemeral_resource { private: Some(private), renew_at }),
        Rpc::CloseEphemeralResource => response!(close_ephemeral_resource {}),
        Rpc::PlanAction => response!(plan_action { deferred }),
        Rpc::InvokeAction => action_events(response.progress, diagnostics),
        Rpc::ListResource => {
            let listed = catalog.get(Kind::Resource, &request.type_name).map(|listed| &*listed.schema);
            list_events(listed.unwrap_or(&request.schema), response.results, diagnostics)?
        }
        Rpc::CallFunction => {
            let error = response.diagnostics.iter().find(|it| it.severity == Severity::Error).map(function_error);
            let result = match (&error, catalog.functions.get(&request.type_name)) {
                (None, Some(function)) => value_as(&function.returns)?,
                _ => None,
            };
            vec![bytes(pb::call_function::Response { result, error })]
        }
    })
}

fn bytes(message: impl Message) -> Bytes {
    message.encode_to_vec().into()
}

fn dynamic(value: &Value, ty: &Type) -> Result<pb::DynamicValue, Status> {
    match msgpack::encode(value, ty) {
        Ok(msgpack) => Ok(pb::DynamicValue { msgpack, json: Vec::new() }),
        Err(error) => Err(Status::internal(format!("the answer does not fit the schema: {error}"))),
    }
}

fn identity(schema: &Schema, value: &Value) -> Result<Option<pb::ResourceIdentityData>, Status> {
    let Some(identity) = &schema.identity else { return Ok(None) };
    if value.is_null() {
        return Ok(None);
    }
    Ok(Some(pb::ResourceIdentityData { identity_data: Some(dynamic(value, &identity.ty())?) }))
}

fn diagnostic(diagnostic: &Diagnostic) -> pb::Diagnostic {
    let severity = match diagnostic.severity {
        Severity::Error => pb::diagnostic::Severity::Error,
        Severity::Warning => pb::diagnostic::Severity::Warning,
    };
    pb::Diagnostic {
        severity: severity.into(),
        summary: diagnostic.summary.clone(),
        detail: diagnostic.detail.clone(),
        attribute: if diagnostic.path.0.is_empty() { None } else { Some((&diagnostic.path).into()) },
    }
}

fn function_error(error: &Diagnostic) -> pb::FunctionError {
    let text = match error.detail.as_str() {
        "" => error.summary.clone(),
        detail => format!("{}: {detail}", error.summary),
    };
    let function_argument = match error.path.0.first() {
        Some(Step::Index(index)) => i64::try_from(*index).ok(),
        _ => None,
    };
    pb::FunctionError { text, function_argument }
}

fn deferred(deferral: Deferral) -> pb::Deferred {
    let reason = match deferral {
        Deferral::ResourceConfigUnknown => pb::deferred::Reason::ResourceConfigUnknown,
        Deferral::ProviderConfigUnknown => pb::deferred::Reason::ProviderConfigUnknown,
        Deferral::AbsentPrerequisite => pb::deferred::Reason::AbsentPrereq,
    };
    pb::Deferred { reason: reason.into() }
}

fn action_events(progress: Vec<String>, diagnostics: Vec<pb::Diagnostic>) -> Vec<Bytes> {
    use pb::invoke_action::{Event, event};
    let progress = progress.into_iter().map(|message| event::Type::Progress(event::Progress { message }));
    let events = progress.chain([event::Type::Completed(event::Completed { diagnostics })]);
    events.map(|event| bytes(Event { r#type: Some(event) })).collect()
}

fn list_events(
    listed: &Schema,
    results: Vec<crate::ListResult>,
    diagnostics: Vec<pb::Diagnostic>,
) -> Result<Vec<Bytes>, Status> {
    let mut events = Vec::new();
    for result in results {
        events.push(bytes(pb::list_resource::Event {
            identity: identity(listed, &result.identity)?,
            display_name: result.display_name,
            resource_object: result.object.map(|object| dynamic(&object, listed.ty())).transpose()?,
            diagnostic: Vec::new(),
        }));
    }
    if !diagnostics.is_empty() {
        events.push(bytes(pb::list_resource::Event { diagnostic: diagnostics, ..Default::default() }));
    }
    Ok(events)
}
