//! Calls made by hand, for what no engine sends or shows.

use std::sync::Arc;

use bytes::Bytes;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prost::Message;
use tfcorner_proto::value::{Type, Value, json, msgpack};
use tfcorner_proto::{tfplugin5, tfplugin6 as pb};

use crate::declared::{Declaration, DeclaredType, Member, Nesting};
use crate::schema::Node;
use crate::{
    Catalog, DefaultBehaviour, Delivery, Diagnostic, Interceptor, Kind, Protocol, Provider, RPCS, Request, Response,
    Rpc, Schema,
};

async fn call<R: Message + Default>(provider: &Provider, protocol: Protocol, rpc: Rpc, request: impl Message) -> R {
    let messages = provider.call(&provider.connect(protocol), rpc, request.encode_to_vec().into()).await.unwrap();
    R::decode(messages[0].clone()).unwrap()
}

fn state(provider: &Provider, type_name: &str, text: &str) -> Option<pb::DynamicValue> {
    let schema = provider.schema(Kind::Resource, type_name).unwrap();
    let value = json::decode(text.as_bytes(), schema.ty()).unwrap();
    Some(pb::DynamicValue { msgpack: msgpack::encode(&value, schema.ty()).unwrap(), json: Vec::new() })
}

async fn apply(provider: &Provider, type_name: &str, prior: &str, planned: &str) {
    let request = pb::apply_resource_change::Request {
        type_name: type_name.into(),
        prior_state: state(provider, type_name, prior),
        planned_state: state(provider, type_name, planned),
        config: state(provider, type_name, planned),
        ..Default::default()
    };
    call::<pb::apply_resource_change::Response>(provider, Protocol::V6, Rpc::ApplyResourceChange, request).await;
}

async fn read_thing(provider: &Provider, current: &str) -> String {
    let current_state = state(provider, "corner_thing", current);
    let request = pb::read_resource::Request { type_name: "corner_thing".into(), current_state, ..Default::default() };
    let response: pb::read_resource::Response = call(provider, Protocol::V6, Rpc::ReadResource, request).await;
    let schema = provider.schema(Kind::Resource, "corner_thing").unwrap();
    let read = super::read_value(response.new_state.as_ref(), schema.ty()).unwrap();
    read.attr("name").unwrap_or(&read).to_string()
}

#[tokio::test]
async fn a_read_gives_the_remote_object_or_the_state_if_that_was_never_seen() {
    let (provider, old) = (Provider::corner(), r#"{"id":"1","name":"old"}"#);
    apply(&provider, "corner_thing", "null", r#"{"id":"1","name":"new"}"#).await;
    assert_eq!(read_thing(&provider, old).await, "\"new\"");
    assert_eq!(read_thing(&Provider::corner(), old).await, "\"old\"");
    apply(&provider, "corner_thing", old, "null").await;
    assert_eq!(read_thing(&provider, old).await, "null");
}

#[tokio::test]
async fn an_object_outlives_the_deposed_one_that_had_its_id() {
    let (provider, old, new) = (Provider::corner(), r#"{"id":"1","name":"old"}"#, r#"{"id":"1","name":"new"}"#);
    apply(&provider, "corner_thing", "null", old).await;
    apply(&provider, "corner_thing", "null", new).await;
    apply(&provider, "corner_thing", old, "null").await;
    assert_eq!(read_thing(&provider, new).await, "\"new\"");
}

#[tokio::test]
async fn a_set_is_still_sorted_after_one_of_its_elements_drifts() {
    let provider = Provider::corner();
    apply(&provider, "corner_types", "null", r#"{"id":"1","set":[1,2]}"#).await;
    let edits = r#"{"value":{"set[0]":9},"type":["map","number"]}"#;
    apply(&provider, "corner_drift", "null", &format!(r#"{{"type":"corner_types","target":"1","set":{edits}}}"#)).await;
    let object = provider.objects().get("corner_types", &"1".into()).unwrap();
    assert_eq!(object.attr("set"), Some(&Value::set(Type::Number, [2.into(), 9.into()])));
}

#[tokio::test]
async fn an_apply_that_is_made_to_fail_creates_nothing() {
    struct Fail;
    impl Interceptor for Fail {
        fn intercept(&self, request: &Request, response: &mut Response) -> Delivery {
            response.fail(request, Diagnostic::error("No", ""));
            Delivery::Send
        }
    }
    let provider = Provider::corner();
    provider.set_interceptor(Some(Arc::new(Fail)));
    apply(&provider, "corner_thing", "null", r#"{"id":"1"}"#).await;
    assert_eq!(provider.objects().all("corner_thing"), []);
}

#[tokio::test]
async fn the_journal_is_off_until_asked_for_and_masks_secrets() {
    let provider = Provider::corner();
    apply(&provider, "corner_thing", "null", "{}").await;
    provider.record();
    apply(&provider, "corner_types", "null", r#"{"string":"shown","secret":"hidden"}"#).await;
    apply(&provider, "corner_vault", "null", r#"{"login":[{"user":"shown","password":"hidden"}]}"#).await;
    let raw_state =
        Some(pb::RawState { json: br#"{"string":"shown","secret":"hidden","gone":1}"#.into(), ..Default::default() });
    let request = pb::upgrade_resource_state::Request { type_name: "corner_types".into(), version: 0, raw_state };
    call::<pb::upgrade_resource_state::Response>(&provider, Protocol::V6, Rpc::UpgradeResourceState, request).await;

    let calls = provider.take_calls();
    assert_eq!(calls.len(), 3);
    for text in calls.iter().flat_map(|call| [call.request.to_string(), call.response.to_string()]) {
        assert!(text.contains("shown") && !text.contains("hidden"), "{text}");
    }
    assert!(provider.take_calls().is_empty());
}

#[tokio::test]
async fn protocol_5_keeps_write_only_and_leaves_out_nested_attributes() {
    let provider = Provider::corner();
    let response: tfplugin5::get_provider_schema::Response =
        call(&provider, Protocol::V5, Rpc::GetProviderSchema, ()).await;
    let vault = response.resource_schemas["corner_vault"].block.as_ref().unwrap();
    let write_only = vault.attributes.iter().filter(|attribute| attribute.write_only);
    assert_eq!(write_only.map(|attribute| &attribute.name).collect::<Vec<_>>(), ["password"]);
    assert!(!response.resource_schemas.contains_key("corner_nested"));
    assert!(
        provider.catalog().protocol5_obstacle(Kind::Resource, "corner_nested").unwrap().contains("nested attributes")
    );
    assert_eq!(provider.catalog().protocol5_obstacle(Kind::Resource, "corner_blocks"), None);
}

#[tokio::test]
async fn objects_stay_when_the_types_are_swapped() {
    let provider = Provider::corner();
    apply(&provider, "corner_thing", "null", r#"{"id":"1","name":"kept"}"#).await;
    let mut catalog = Catalog::corner();
    catalog.add(Kind::Resource, "corner_extra", Schema::new([("id", Node::id())]), DefaultBehaviour);
    provider.set_catalog(catalog);
    let response: pb::get_provider_schema::Response = call(&provider, Protocol::V6, Rpc::GetProviderSchema, ()).await;
    assert!(response.resource_schemas.contains_key("corner_extra"));
    assert_eq!(read_thing(&provider, r#"{"id":"1"}"#).await, "\"kept\"");
    assert_eq!(provider.objects().get("corner_thing", &Value::from("2")), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_message_is_answered_or_refused_and_journalled(
        rpc in prop::sample::select(RPCS),
        name in prop::sample::select(Catalog::corner().types.into_keys().map(|(_, name)| name).chain(["divide".into()]).collect::<Vec<_>>()),
        fields in prop::collection::vec((2..6u8, prop::collection::vec(any::<u8>(), 0..6)), 0..3),
    ) {
        let mut message = pb::get_metadata::ResourceMetadata { type_name: name }.encode_to_vec();
        for (number, msgpack) in fields {
            prost::encoding::message::encode(number.into(), &pb::DynamicValue { msgpack, json: Vec::new() }, &mut message);
        }
        let (provider, named) = (Provider::corner(), Rpc::named(rpc, Protocol::V6).unwrap());
        provider.record();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let answered = runtime.block_on(provider.call(&provider.connect(Protocol::V6), named, Bytes::from(message))).is_ok();
        let calls = provider.take_calls();
        prop_assert_eq!((calls[0].rpc, calls[0].response.value.is_null()), (rpc, !answered));
    }
}

/// No engine of the matrix speaks protocol 6.11. This request is made as the source of Terraform 1.16 makes one.
#[tokio::test]
async fn a_block_that_is_computed_in_the_schema_is_declared_so_and_planned_when_it_is_null() {
    let disk =
        Member { computed_in_schema: true, ..Member::block(Nesting::List, [("id".into(), Member::id())].into()) };
    let mut declaration = Declaration::default();
    declaration.add(Kind::Resource, "a_b", DeclaredType::new([("disk".into(), disk)].into()));
    let provider = Provider::new(declaration.catalog(&Default::default()).unwrap());
    let schemas: pb::get_provider_schema::Response = call(&provider, Protocol::V6, Rpc::GetProviderSchema, ()).await;
    let declared = &schemas.resource_schemas["a_b"].block.as_ref().unwrap().block_types[0];
    assert!(declared.block.as_ref().unwrap().computed);

    let config = state(&provider, "a_b", r#"{"disk":null}"#);
    let request = pb::plan_resource_change::Request {
        type_name: "a_b".into(),
        prior_state: state(&provider, "a_b", "null"),
        proposed_new_state: config.clone(),
        config,
        planned_private: b"first".into(),
        client_capabilities: Some(pb::ClientCapabilities { computed_blocks_allowed: true, ..Default::default() }),
        ..Default::default()
    };
    let shown = super::describe(Rpc::PlanResourceChange, 0, &provider.catalog(), &request.encode_to_vec().into(), None);
    let at = |path: &str| shown.request.value.at(&path.parse().unwrap()).unwrap().to_string();
    assert_eq!([at("planned_private"), at("client_capabilities.computed_blocks_allowed")], ["\"first\"", "true"]);
    let plan: pb::plan_resource_change::Response =
        call(&provider, Protocol::V6, Rpc::PlanResourceChange, request).await;
    let planned = super::read_value(plan.planned_state.as_ref(), provider.schema(Kind::Resource, "a_b").unwrap().ty());
    assert!(planned.unwrap().attr("disk").unwrap().is_unknown());
}
