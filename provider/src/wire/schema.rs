//! A catalog as schema and metadata messages, in either protocol.
//!
//! Descriptions stay out: every launch of an engine reads the whole schema, and none of them
//! changes a result.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use prost::Message;
use tfcorner_proto::tfplugin6::schema::{nested_block, object};
use tfcorner_proto::{tfplugin5 as v5, tfplugin6 as pb};

use crate::schema::{Collection, Form, Node, Presence, Shape};
use crate::{Catalog, Kind, Parameter, Protocol, Schema};

/// A catalog, with its schema response encoded once for each protocol that is asked for.
pub struct EncodedCatalog {
    pub catalog: Arc<Catalog>,
    v5: OnceLock<Bytes>,
    v6: OnceLock<Bytes>,
}

impl EncodedCatalog {
    pub fn new(catalog: impl Into<Arc<Catalog>>) -> Self {
        Self { catalog: catalog.into(), v5: OnceLock::new(), v6: OnceLock::new() }
    }

    pub(super) fn schema(&self, protocol: Protocol, diagnostics: Vec<pb::Diagnostic>) -> Bytes {
        let whole = || response(&self.catalog, protocol);
        let encoded = match protocol {
            Protocol::V5 => self.v5.get_or_init(|| downgrade(whole()).encode_to_vec().into()),
            Protocol::V6 => self.v6.get_or_init(|| whole().encode_to_vec().into()),
        };
        if diagnostics.is_empty() {
            return encoded.clone();
        }
        // Protobuf messages merge when they are joined.
        let rest = pb::get_provider_schema::Response { diagnostics, ..Default::default() };
        [encoded.as_ref(), &rest.encode_to_vec()].concat().into()
    }
}

fn types(catalog: &Catalog, protocol: Protocol, wanted: Kind) -> impl Iterator<Item = (String, &Schema)> {
    let is_served = move |name| protocol == Protocol::V6 || catalog.protocol5_obstacle(wanted, name).is_none();
    let types = catalog.types.iter().filter(move |((kind, name), _)| *kind == wanted && is_served(name));
    types.map(|((_, name), definition)| (name.clone(), &*definition.schema))
}

fn capabilities(catalog: &Catalog) -> Option<pb::ServerCapabilities> {
    Some(pb::ServerCapabilities {
        plan_destroy: true,
        get_provider_schema_optional: true,
        move_resource_state: true,
        generate_resource_config: catalog.generates_config,
    })
}

fn response(catalog: &Catalog, protocol: Protocol) -> pb::get_provider_schema::Response {
    let of = |kind| types(catalog, protocol, kind).map(|(name, one)| (name, schema(one)));
    pb::get_provider_schema::Response {
        provider: Some(schema(&catalog.provider.schema)),
        provider_meta: catalog.meta.as_deref().map(schema),
        resource_schemas: of(Kind::Resource).collect(),
        data_source_schemas: of(Kind::Data).collect(),
        ephemeral_resource_schemas: of(Kind::Ephemeral).collect(),
        list_resource_schemas: of(Kind::List).collect(),
        action_schemas: of(Kind::Action).map(|(name, one)| (name, pb::ActionSchema { schema: Some(one) })).collect(),
        functions: functions(catalog),
        server_capabilities: capabilities(catalog),
        ..Default::default()
    }
}

pub fn metadata(catalog: &Catalog, protocol: Protocol, diagnostics: Vec<pb::Diagnostic>) -> pb::get_metadata::Response {
    use pb::get_metadata::*;
    let of = |kind| types(catalog, protocol, kind).map(|(name, _)| name);
    let actions = match protocol {
        // Protocol 5 numbers this one field differently, and no engine makes the call.
        Protocol::V5 => Vec::new(),
        Protocol::V6 => of(Kind::Action).map(|type_name| ActionMetadata { type_name }).collect(),
    };
    Response {
        server_capabilities: capabilities(catalog),
        diagnostics,
        resources: of(Kind::Resource).map(|type_name| ResourceMetadata { type_name }).collect(),
        data_sources: of(Kind::Data).map(|type_name| DataSourceMetadata { type_name }).collect(),
        ephemeral_resources: of(Kind::Ephemeral).map(|type_name| EphemeralMetadata { type_name }).collect(),
        list_resources: of(Kind::List).map(|type_name| ListResourceMetadata { type_name }).collect(),
        actions,
        functions: catalog.functions.keys().cloned().map(|name| FunctionMetadata { name }).collect(),
    }
}

pub fn functions(catalog: &Catalog) -> BTreeMap<String, pb::Function> {
    let parameter = |parameter: &Parameter| pb::function::Parameter {
        name: parameter.name.clone(),
        r#type: parameter.ty.to_json().into(),
        allow_null_value: parameter.allow_null,
        allow_unknown_values: parameter.allow_unknown,
        ..Default::default()
    };
    let function = |function: &crate::Function| pb::Function {
        parameters: function.parameters.iter().map(parameter).collect(),
        variadic_parameter: function.variadic.as_ref().map(parameter),
        r#return: Some(pb::function::Return { r#type: function.returns.to_json().into() }),
        ..Default::default()
    };
    catalog.functions.iter().map(|(name, one)| (name.clone(), function(one))).collect()
}

pub fn identities(catalog: &Catalog, protocol: Protocol) -> BTreeMap<String, pb::ResourceIdentitySchema> {
    let identities = types(catalog, protocol, Kind::Resource).filter_map(|(name, schema)| {
        let identity = schema.identity.as_ref()?;
        let attributes = identity.attributes.iter().map(|(name, ty)| pb::resource_identity_schema::IdentityAttribute {
            name: name.clone(),
            r#type: ty.to_json().into(),
            required_for_import: !identity.optional.contains(name),
            optional_for_import: identity.optional.contains(name),
            description: String::new(),
        });
        Some((
            name,
            pb::ResourceIdentitySchema { version: identity.version, identity_attributes: attributes.collect() },
        ))
    });
    identities.collect()
}

fn schema(schema: &Schema) -> pb::Schema {
    pb::Schema { version: schema.version, block: Some(block(schema.root())) }
}

fn block(node: &Node) -> pb::schema::Block {
    let blocks = node.attributes().into_iter().flatten().filter(|(_, member)| member.is_block());
    pb::schema::Block {
        attributes: attributes(node),
        block_types: blocks.map(|(name, member)| nested_block(name, member)).collect(),
        computed: node.is_computed(),
        deprecated: node.deprecated.is_some(),
        deprecation_message: node.deprecated.clone().unwrap_or_default(),
        ..Default::default()
    }
}

fn nested_block(name: &str, node: &Node) -> pb::schema::NestedBlock {
    let nesting = match node.shape() {
        Shape::Collection(Collection::List, _) => nested_block::NestingMode::List,
        Shape::Collection(Collection::Set, _) => nested_block::NestingMode::Set,
        Shape::Collection(Collection::Map, _) => nested_block::NestingMode::Map,
        _ if node.form() == Form::Group => nested_block::NestingMode::Group,
        _ => nested_block::NestingMode::Single,
    };
    pb::schema::NestedBlock {
        type_name: name.into(),
        block: Some(block(node)),
        nesting: nesting.into(),
        min_items: node.min_items.into(),
        max_items: node.max_items.into(),
    }
}

fn attributes(node: &Node) -> Vec<pb::schema::Attribute> {
    let members = node.attributes().into_iter().flatten().filter(|(_, member)| !member.is_block());
    members.map(|(name, member)| attribute(name, member)).collect()
}

fn attribute(name: &str, node: &Node) -> pb::schema::Attribute {
    let nested_type = (node.form() == Form::Nested).then(|| {
        let nesting = match node.shape() {
            Shape::Collection(Collection::List, _) => object::NestingMode::List,
            Shape::Collection(Collection::Set, _) => object::NestingMode::Set,
            Shape::Collection(Collection::Map, _) => object::NestingMode::Map,
            _ => object::NestingMode::Single,
        };
        pb::schema::Object { attributes: attributes(node), nesting: nesting.into(), ..Default::default() }
    });
    pb::schema::Attribute {
        name: name.into(),
        r#type: if nested_type.is_some() { Vec::new() } else { node.ty().to_json().into() },
        nested_type,
        required: node.presence == Presence::Required,
        optional: matches!(node.presence, Presence::Optional | Presence::OptionalComputed),
        computed: node.is_computed(),
        sensitive: node.sensitive,
        write_only: node.write_only,
        deprecated: node.deprecated.is_some(),
        deprecation_message: node.deprecated.clone().unwrap_or_default(),
        ..Default::default()
    }
}

/// Field 10 of an attribute is `write_only` in protocol 5 and `nested_type` in 6, so a schema must
/// never pass between them as it is.
fn downgrade(response: pb::get_provider_schema::Response) -> v5::get_provider_schema::Response {
    let one = |schema: pb::Schema| v5::Schema { version: schema.version, block: schema.block.map(downgrade_block) };
    let all = |schemas: BTreeMap<String, pb::Schema>| schemas.into_iter().map(|(name, it)| (name, one(it))).collect();
    let actions = response.action_schemas.into_iter();
    v5::get_provider_schema::Response {
        provider: response.provider.map(one),
        provider_meta: response.provider_meta.map(one),
        resource_schemas: all(response.resource_schemas),
        data_source_schemas: all(response.data_source_schemas),
        ephemeral_resource_schemas: all(response.ephemeral_resource_schemas),
        list_resource_schemas: all(response.list_resource_schemas),
        action_schemas: actions.map(|(name, it)| (name, v5::ActionSchema { schema: it.schema.map(one) })).collect(),
        functions: response.functions,
        server_capabilities: response.server_capabilities,
        ..Default::default()
    }
}

fn downgrade_block(block: pb::schema::Block) -> v5::schema::Block {
    let attributes = block.attributes.into_iter().map(|attribute| v5::schema::Attribute {
        name: attribute.name,
        r#type: attribute.r#type,
        required: attribute.required,
        optional: attribute.optional,
        computed: attribute.computed,
        sensitive: attribute.sensitive,
        write_only: attribute.write_only,
        deprecated: attribute.deprecated,
        deprecation_message: attribute.deprecation_message,
        ..Default::default()
    });
    let blocks = block.block_types.into_iter().map(|nested| v5::schema::NestedBlock {
        type_name: nested.type_name,
        block: nested.block.map(downgrade_block),
        nesting: nested.nesting,
        min_items: nested.min_items,
        max_items: nested.max_items,
    });
    v5::schema::Block {
        attributes: attributes.collect(),
        block_types: blocks.collect(),
        deprecated: block.deprecated,
        deprecation_message: block.deprecation_message,
        ..Default::default()
    }
}
