//! Shows the messages of a call as values, keyed by field name, for the journal.
//!
//! It works from the bytes alone, so it shows what was really sent, however wrong that was.

use bytes::Bytes;
use prost::Message;
use tfcorner_proto::tfplugin6 as pb;
use tfcorner_proto::value::{Marked, Path, Type, Value, json, msgpack};

use super::read_value;
use crate::{Call, Catalog, Function, Kind, Rpc, Schema};

/// What the values of a call are decoded by.
#[derive(Clone, Copy)]
struct Schemas<'a> {
    schema: Option<&'a Schema>,
    /// The schema of a stored state, or of a listed resource.
    resource: Option<&'a Schema>,
    function: Option<&'a Function>,
}

pub fn describe(rpc: Rpc, connection: u64, catalog: &Catalog, request: &Bytes, response: Option<&[Bytes]>) -> Call {
    let moved = (rpc == Rpc::MoveResourceState).then(|| parse::<pb::move_resource_state::Request>(request));
    // Every other message that names a type or function does so in its first field.
    let type_name = match &moved {
        Some(moved) => Some(moved.target_type_name.clone()),
        None if rpc.kind().is_some() || rpc == Rpc::CallFunction => {
            Some(parse::<pb::get_metadata::ResourceMetadata>(request).type_name)
        }
        None => None,
    };
    let name = type_name.as_deref().unwrap_or_default();
    let schema = |kind, name| catalog.get(kind, name).map(|definition| &*definition.schema);
    let schemas = Schemas {
        schema: rpc.kind().map_or(Some(&catalog.provider.schema), |kind| schema(kind, name)),
        resource: schema(Kind::Resource, moved.as_ref().map_or(name, |moved| &moved.source_type_name)),
        function: if rpc == Rpc::CallFunction { catalog.functions.get(name) } else { None },
    };
    let (request, response) = messages(rpc, schemas, request, response);
    Call { rpc: rpc.name(), connection, arrival: 0, type_name, request, response }
}

fn parse<M: Message + Default>(bytes: &Bytes) -> M {
    M::decode(bytes.clone()).unwrap_or_default()
}

macro_rules! fields {
    ($schemas:expr, $message:expr; $($field:ident)*) => {{
        let _message = $message;
        Marked::object([$((stringify!($field), _message.$field.show(stringify!($field), $schemas))),*])
    }};
}

fn messages(rpc: Rpc, schemas: Schemas<'_>, request: &Bytes, response: Option<&[Bytes]>) -> (Marked, Marked) {
    let first = response.and_then(<[Bytes]>::first);
    macro_rules! unary {
        ($message:ident: $($asked:ident)* => $($answered:ident)*) => {(
            fields!(schemas, parse::<pb::$message::Request>(request); $($asked)*),
            first.map_or_else(null, |bytes| fields!(schemas, parse::<pb::$message::Response>(bytes); $($answered)*)),
        )};
    }
    macro_rules! streamed {
        ($message:ident: $($asked:ident)*) => {(
            fields!(schemas, parse::<pb::$message::Request>(request); $($asked)*),
            response.map_or_else(null, |all| {
                let events: Vec<pb::$message::Event> = all.iter().map(parse).collect();
                Marked::object([("events", events.show("events", schemas))])
            }),
        )};
    }
    match rpc {
        // The schemas are long, and differ by protocol.
        Rpc::GetProviderSchema | Rpc::GetMetadata => {
            (Marked::object([]), first.map_or_else(null, |_| Marked::object([])))
        }
        Rpc::GetResourceIdentitySchemas => unary!(get_resource_identity_schemas: => diagnostics),
        Rpc::GetFunctions => unary!(get_functions: => diagnostics),
        Rpc::StopProvider => unary!(stop_provider: => error),
        Rpc::ValidateProviderConfig => unary!(validate_provider_config: config => diagnostics),
        Rpc::ConfigureProvider => {
            unary!(configure_provider: terraform_version config client_capabilities => diagnostics)
        }
        Rpc::ValidateResourceConfig => {
            unary!(validate_resource_config: type_name config client_capabilities => diagnostics)
        }
        Rpc::UpgradeResourceState => {
            unary!(upgrade_resource_state: type_name version raw_state => upgraded_state diagnostics)
        }
        Rpc::UpgradeResourceIdentity => unary!(upgrade_resource_identity:
            type_name version raw_identity => upgraded_identity diagnostics),
        Rpc::ReadResource => unary!(read_resource:
            type_name current_state private current_identity client_capabilities
            => new_state private new_identity deferred diagnostics),
        Rpc::PlanResourceChange => unary!(plan_resource_change:
            type_name prior_state proposed_new_state config prior_private planned_private prior_identity
            client_capabilities
            => planned_state requires_replace planned_private planned_identity legacy_type_system deferred diagnostics),
        Rpc::ApplyResourceChange => unary!(apply_resource_change:
            type_name prior_state planned_state config planned_private planned_identity
            => new_state private new_identity legacy_type_system diagnostics),
        Rpc::ImportResourceState => unary!(import_resource_state:
            type_name id identity client_capabilities => imported_resources deferred diagnostics),
        Rpc::MoveResourceState => unary!(move_resource_state:
            source_provider_address source_type_name source_schema_version source_state source_private
            source_identity source_identity_schema_version target_type_name
            => target_state target_private target_identity diagnostics),
        Rpc::GenerateResourceConfig => unary!(generate_resource_config: type_name state => config diagnostics),
        Rpc::ValidateDataResourceConfig => unary!(validate_data_resource_config: type_name config => diagnostics),
        Rpc::ReadDataSource => {
            unary!(read_data_source: type_name config client_capabilities => state deferred diagnostics)
        }
        Rpc::ValidateEphemeralResourceConfig => {
            unary!(validate_ephemeral_resource_config: type_name config => diagnostics)
        }
        Rpc::OpenEphemeralResource => unary!(open_ephemeral_resource:
            type_name config client_capabilities => result private renew_at deferred diagnostics),
        Rpc::RenewEphemeralResource => {
            unary!(renew_ephemeral_resource: type_name private => private renew_at diagnostics)
        }
        Rpc::CloseEphemeralResource => unary!(close_ephemeral_resource: type_name private => diagnostics),
        Rpc::ValidateListResourceConfig => unary!(validate_list_resource_config:
            type_name config include_resource_object limit => diagnostics),
        Rpc::ListResource => streamed!(list_resource: type_name config include_resource_object limit),
        Rpc::ValidateActionConfig => unary!(validate_action_config: type_name config => diagnostics),
        Rpc::PlanAction => unary!(plan_action: action_type config client_capabilities => deferred diagnostics),
        Rpc::InvokeAction => streamed!(invoke_action: action_type config client_capabilities),
        Rpc::CallFunction => {
            let asked: pb::call_function::Request = parse(request);
            let arguments = asked.arguments.iter().enumerate().map(|(index, argument)| {
                decoded(argument, schemas.function.and_then(|function| function.parameter(index)).map(|it| &it.ty))
                    .into()
            });
            let name = asked.name.show("name", schemas);
            let answered = |bytes| fields!(schemas, parse::<pb::call_function::Response>(bytes); result error);
            (
                Marked::object([("name", name), ("arguments", Marked::tuple(arguments))]),
                first.map_or_else(null, answered),
            )
        }
    }
}

fn null() -> Marked {
    Value::Null(Type::Dynamic).into()
}

/// The value by its type; failing that, as plain data; failing that, a note of its size.
fn decoded(value: &pb::DynamicValue, ty: Option<&Type>) -> Value {
    let typed = ty.and_then(|ty| read_value(Some(value), ty).ok());
    let untyped = || msgpack::decode_untyped(&value.msgpack).ok();
    typed.or_else(untyped).unwrap_or_else(|| undecodable(value.msgpack.len() + value.json.len()))
}

fn undecodable(length: usize) -> Value {
    format!("({length} bytes that cannot be decoded)").into()
}

fn marked(value: Value, schema: Option<&Schema>) -> Marked {
    Marked { sensitive: schema.map(|schema| schema.secret_paths(&value)).unwrap_or_default(), value }
}

/// A field's type says how to show it. Where that is not enough, its name does.
trait Show {
    fn show(&self, name: &str, schemas: Schemas<'_>) -> Marked;
}

macro_rules! show {
    ($($ty:ty: |$this:ident, $name:pat_param, $schemas:pat_param| $body:expr;)*) => {$(
        impl Show for $ty {
            fn show(&self, $name: &str, $schemas: Schemas<'_>) -> Marked {
                let $this = self;
                $body
            }
        }
    )*};
}

impl<T: Show> Show for Option<T> {
    fn show(&self, name: &str, schemas: Schemas<'_>) -> Marked {
        self.as_ref().map_or_else(null, |field| field.show(name, schemas))
    }
}

impl<T: Show> Show for Vec<T> {
    fn show(&self, name: &str, schemas: Schemas<'_>) -> Marked {
        Marked::tuple(self.iter().map(|field| field.show(name, schemas)))
    }
}

show! {
    bool: |it, _, _| Value::from(*it).into();
    i64: |it, _, _| Value::from(*it).into();
    String: |it, _, _| Value::from(it.as_str()).into();
    Vec<u8>: |it, _, _| Value::from(&*String::from_utf8_lossy(it)).into();
    prost_types::Timestamp: |it, _, _| Value::from(it.to_string()).into();
    pb::AttributePath: |it, _, _| Value::from(Path::from(it).to_string()).into();
    pb::ClientCapabilities: |it, _, schemas| fields!(schemas, it;
        deferral_allowed write_only_attributes_allowed store_planned_private computed_blocks_allowed);
    pb::FunctionError: |it, _, schemas| fields!(schemas, it; text function_argument);
    pb::Deferred: |it, _, _| Marked::object([("reason", Value::from(it.reason().as_str_name().to_lowercase()).into())]);
    pb::import_resource_state::ImportedResource: |it, _, schemas| fields!(schemas, it; type_name state private identity);
    pb::list_resource::Event: |it, _, schemas| {
        let schemas = Schemas { schema: schemas.resource, ..schemas };
        fields!(schemas, it; display_name identity resource_object diagnostic)
    };
    pb::invoke_action::Event: |it, _, schemas| Marked::object(match &it.r#type {
        Some(pb::invoke_action::event::Type::Progress(event)) => vec![("progress", fields!(schemas, event; message))],
        Some(pb::invoke_action::event::Type::Completed(event)) => vec![("completed", fields!(schemas, event; diagnostics))],
        None => Vec::new(),
    });
    pb::Diagnostic: |it, name, schemas| Marked::object([
        ("severity", it.severity().as_str_name().to_lowercase().show(name, schemas)),
        ("summary", it.summary.show(name, schemas)),
        ("detail", it.detail.show(name, schemas)),
        ("attribute", it.attribute.show(name, schemas)),
    ]);
    pb::ResourceIdentityData: |it, _, schemas| {
        let ty = schemas.schema.and_then(|schema| schema.identity.as_ref()).map(|identity| identity.ty());
        it.identity_data.as_ref().map_or_else(null, |data| decoded(data, ty.as_ref()).into())
    };
    pb::DynamicValue: |it, name, schemas| match (name, schemas.function) {
        ("include_resource_object", _) => decoded(it, Some(&Type::Bool)).into(),
        ("limit", _) => decoded(it, Some(&Type::Number)).into(),
        ("result", Some(function)) => decoded(it, Some(&function.returns)).into(),
        _ => marked(decoded(it, schemas.schema.map(Schema::ty)), schemas.schema),
    };
    pb::RawState: |it, name, schemas| {
        let schema = if name.ends_with("state") { schemas.resource } else { None };
        let typed = schema.and_then(|schema| json::decode(&it.json, schema.ty()).ok());
        let untyped = || json::untyped(&json::parse(&it.json).ok()?).ok();
        match typed.or_else(untyped) {
            Some(value) => marked(value, schema),
            None if it.json.is_empty() => null(),
            None => marked(undecodable(it.json.len()), schema),
        }
    };
}
