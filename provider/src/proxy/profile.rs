//! What a real provider says about itself, which need be asked only once.

use std::collections::BTreeMap;

use bytes::Bytes;
use prost::Message;
use tfcorner_proto::tfplugin6::schema::{nested_block, object};
use tfcorner_proto::value::Type;
use tfcorner_proto::{tfplugin5 as v5, tfplugin6 as pb};
use tonic::Status;

use super::process::Process;
use crate::declared::{Nesting, schema_file};
use crate::{Protocol, Rpc};

/// What a real provider says of itself.
pub struct Profile {
    /// The version that it speaks.
    pub protocol: Protocol,
    pub(super) tls: bool,
    /// Whether a process works only once it has been asked for its schema.
    pub(super) needs_schema_call: bool,
    pub(super) schema: Bytes,
    pub(super) identities: Result<Vec<Bytes>, Status>,
}

impl Profile {
    pub(super) async fn of(process: &Process) -> Result<Self, String> {
        let messages = process.call(Rpc::GetProviderSchema, Bytes::new()).await;
        let messages = messages.map_err(|status| format!("it gave no schema: {}", status.message()))?;
        let schema = messages.into_iter().next().unwrap_or_default();
        let Preamble { server_capabilities } = Preamble::decode(schema.clone()).unwrap_or_default();
        Ok(Self {
            protocol: process.protocol,
            tls: process.tls,
            needs_schema_call: !server_capabilities.unwrap_or_default().get_provider_schema_optional,
            schema,
            identities: process.call(Rpc::GetResourceIdentitySchemas, Bytes::new()).await,
        })
    }

    /// The schemas, as `providers schema -json` would give them.
    pub fn schemas(&self) -> Result<schema_file::Provider, String> {
        macro_rules! provider {
            ($package:ident, $block:expr) => {{
                let response = $package::get_provider_schema::Response::decode(self.schema.clone());
                let response = response.map_err(|error| error.to_string())?;
                super::first_error(&response.diagnostics)?;
                let one = |it: $package::Schema| schema_file::Schema { version: it.version, block: $block(it.block) };
                let all = |all: BTreeMap<_, _>| all.into_iter().map(|(name, it)| (name, one(it))).collect();
                let actions =
                    response.action_schemas.into_iter().map(|(name, it)| (name, it.schema.unwrap_or_default()));
                schema_file::Provider {
                    provider: response.provider.map(one),
                    resource_schemas: all(response.resource_schemas),
                    data_source_schemas: all(response.data_source_schemas),
                    ephemeral_resource_schemas: all(response.ephemeral_resource_schemas),
                    list_resource_schemas: all(response.list_resource_schemas),
                    action_schemas: all(actions.collect()),
                    resource_identity_schemas: self.identity_schemas(),
                    functions: response.functions.into_iter().map(|(name, it)| (name, signature(it))).collect(),
                }
            }};
        }
        Ok(match self.protocol {
            Protocol::V5 => provider!(v5, block5),
            Protocol::V6 => provider!(pb, block6),
        })
    }

    fn identity_schemas(&self) -> BTreeMap<String, schema_file::IdentitySchema> {
        let messages = self.identities.iter().flatten().cloned();
        let responses =
            messages.filter_map(|message| pb::get_resource_identity_schemas::Response::decode(message).ok());
        let schemas = responses.flat_map(|response| response.identity_schemas).map(|(name, schema)| {
            let attributes = schema.identity_attributes.into_iter().map(|it| {
                let (required_for_import, optional_for_import) = (it.required_for_import, it.optional_for_import);
                (
                    it.name,
                    schema_file::IdentityAttribute { ty: ty(&it.r#type), required_for_import, optional_for_import },
                )
            });
            (name, schema_file::IdentitySchema { version: schema.version, attributes: attributes.collect() })
        });
        schemas.collect()
    }
}

/// The one field of a schema response that is needed before any type is.
#[derive(Message)]
struct Preamble {
    #[prost(message, optional, tag = "6")]
    server_capabilities: Option<pb::ServerCapabilities>,
}

fn ty(json: &[u8]) -> Option<Type> {
    Type::from_json(json).ok()
}

fn signature(function: pb::Function) -> schema_file::Signature {
    let argument = |it: pb::function::Parameter| schema_file::Argument {
        ty: ty(&it.r#type),
        is_nullable: it.allow_null_value,
        name: it.name,
    };
    schema_file::Signature {
        return_type: function.r#return.and_then(|it| ty(&it.r#type)),
        parameters: function.parameters.into_iter().map(argument).collect(),
        variadic_parameter: function.variadic_parameter.map(argument),
    }
}

/// The two protocols have the same fields here under different numbers, and so in different Rust types.
macro_rules! readers {
    ($package:ident, $block:ident, $attribute:ident, $nested:expr) => {
        fn $block(block: Option<$package::schema::Block>) -> schema_file::Block {
            let block = block.unwrap_or_default();
            let blocks = block.block_types.into_iter().map(|it| {
                let count = |items: i64| items.try_into().unwrap_or_default();
                let (min_items, max_items, nesting_mode) =
                    (count(it.min_items), count(it.max_items), nesting(it.nesting()));
                (it.type_name, schema_file::NestedBlock { nesting_mode, block: $block(it.block), min_items, max_items })
            });
            let attributes = block.attributes.into_iter().map($attribute).collect();
            schema_file::Block { attributes, block_types: blocks.collect(), deprecated: block.deprecated }
        }

        fn $attribute(mut it: $package::schema::Attribute) -> (String, schema_file::Attribute) {
            let $package::schema::Attribute { required, optional, computed, sensitive, write_only, deprecated, .. } =
                it;
            let (ty, nested_type) = (ty(&it.r#type), $nested(&mut it));
            (
                it.name,
                schema_file::Attribute {
                    ty,
                    nested_type,
                    required,
                    optional,
                    computed,
                    sensitive,
                    write_only,
                    deprecated,
                },
            )
        }
    };
}

readers!(v5, block5, attribute5, |_| None);
readers!(pb, block6, attribute6, nested_type);

fn nested_type(attribute: &mut pb::schema::Attribute) -> Option<schema_file::NestedType> {
    let nested = attribute.nested_type.take()?;
    let nesting_mode = match nested.nesting() {
        object::NestingMode::Invalid => None,
        object::NestingMode::Single => Some(Nesting::Single),
        object::NestingMode::List => Some(Nesting::List),
        object::NestingMode::Set => Some(Nesting::Set),
        object::NestingMode::Map => Some(Nesting::Map),
    };
    Some(schema_file::NestedType { nesting_mode, attributes: nested.attributes.into_iter().map(attribute6).collect() })
}

fn nesting(mode: nested_block::NestingMode) -> Option<Nesting> {
    match mode {
        nested_block::NestingMode::Invalid => None,
        nested_block::NestingMode::Single => Some(Nesting::Single),
        nested_block::NestingMode::List => Some(Nesting::List),
        nested_block::NestingMode::Set => Some(Nesting::Set),
        nested_block::NestingMode::Map => Some(Nesting::Map),
        nested_block::NestingMode::Group => Some(Nesting::Group),
    }
}
