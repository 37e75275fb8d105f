//! Turns the server's descriptions of a plan or a state into an observation's.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use regex::regex;
use tfcorner_model::address;
use tfcorner_model::observation::{Action, Change, DEFERRALS, Instance, Plan, State};
pub use tfcorner_proto::stacks::runtime::applied_change::change_description::Description as Applied;
pub use tfcorner_proto::stacks::runtime::planned_change::change_description::Description as Planned;
use tfcorner_proto::stacks::runtime::{self as wire, ChangeType, DynamicValue, ResourceMode, planned_change};
use tfcorner_proto::value::{Marked, Path, Type, Value, msgpack};
use tfcorner_provider::{Kind, Schema};

use super::stop::changed;
use crate::drive::schemas::StepSchemas;
use crate::drive::step_context::StepContext;
use crate::halt::Halt;
use crate::observe::{Schemas, mark};

pub fn plan(context: &StepContext, described: &[Planned]) -> Result<Plan, Halt> {
    // The last event says so. Without it the stream could be one that we no longer understand, which reads as empty.
    if !described.contains(&Planned::PlanApplyable(true)) {
        return Err(changed(context, "ended a plan with neither an error nor its approval"));
    }
    let (schemas, mut plan) = (StepSchemas::new(context), Plan::default());
    let read = described.iter().try_for_each(|description| add_planned(&schemas, &mut plan, description));
    read.map(|()| plan).map_err(|what| changed(context, format_args!("planned {what}")))
}

pub fn state<'a>(context: &StepContext, mut described: impl Iterator<Item = &'a Applied>) -> Result<State, Halt> {
    let (schemas, mut state) = (StepSchemas::new(context), State::default());
    let read = described.try_for_each(|description| add_applied(&schemas, &mut state, description));
    read.map(|()| state).map_err(|what| changed(context, format_args!("applied {what}")))
}

/// What the refresh found. The server does not say, but it shows in a prior value that is not the stored one.
pub fn drift<'a>(
    context: &StepContext,
    plan: &Plan,
    stored: impl Iterator<Item = &'a Applied>,
) -> BTreeMap<String, Change> {
    let (schemas, mut previous) = (StepSchemas::new(context), State::default());
    for description in stored {
        // It was read without error when it was stored.
        let _ = add_applied(&schemas, &mut previous, description);
    }
    let drifted = previous.resources.into_iter().filter_map(|(address, Instance { value, approximate, .. })| {
        // An object that its schema no longer fits has been upgraded, which is not drift.
        let prior = &plan.resources.get(&address).filter(|change| change.approximate == approximate)?.before;
        let action = if prior.value.is_null() { Action::Delete } else { Action::Update };
        let is_managed = address::type_of(&address)?.0 == Kind::Resource;
        (is_managed && prior.value != value.value).then(|| (address, Change::new(action, value, prior.clone())))
    });
    drifted.collect()
}

/// The variables that the plan does not hold.
pub fn needed_at_apply(described: &[Planned]) -> impl Iterator<Item = &String> {
    described.iter().filter_map(|description| match description {
        Planned::InputVariablePlanned(variable) if variable.required_during_apply => Some(&variable.name),
        _ => None,
    })
}

fn add_planned(schemas: &StepSchemas, plan: &mut Plan, description: &Planned) -> Result<(), String> {
    match description {
        Planned::ComponentInstancePlanned(component) => {
            let address = component.addr.as_ref().ok_or("a component with no address")?;
            plan.components.insert(address.component_instance_addr.clone(), component.plan_complete);
        }
        Planned::ResourceInstancePlanned(resource) => add_resource(schemas, plan, resource)?,
        Planned::ResourceInstanceDeferred(deferred) => {
            let (address, _) = locate(deferred.resource_instance.as_ref().and_then(|resource| resource.addr.as_ref()))?;
            let number = deferred.deferred.map_or(0, |deferred| deferred.reason);
            let reason = (1..).zip(DEFERRALS).find(|(known, _)| *known == number);
            plan.deferred.insert(address, reason.ok_or(format!("a deferral for reason {number}"))?.1);
        }
        Planned::OutputValuePlanned(output) => {
            let values = output.values.as_ref().ok_or("an output with no values")?;
            let (before, after) = (dynamic(values.old.as_ref())?, dynamic(values.new.as_ref())?);
            plan.outputs.insert(output.name.clone(), Change::new(action(&output.actions)?, before, after));
        }
        Planned::PlanApplyable(_) | Planned::InputVariablePlanned(_) => {}
    }
    Ok(())
}

fn add_resource(
    schemas: &StepSchemas,
    plan: &mut Plan,
    resource: &planned_change::ResourceInstance,
) -> Result<(), String> {
    let (address, deposed) = locate(resource.addr.as_ref())?;
    let schema = schema(schemas, &resource.provider_addr, resource.resource_mode(), &resource.resource_type);
    let values = resource.values.as_ref().ok_or("a resource with no values")?;
    let (before, after) =
        (object(values.old.as_ref(), schema.as_deref())?, object(values.new.as_ref(), schema.as_deref())?);
    let approximate = before.approximate || after.approximate;
    plan.approximate |= approximate;
    let moved_from = resource.moved.as_ref().and_then(|moved| moved.prev_addr.as_ref());
    let change = Change {
        reason: reason(&resource.action_reason),
        replace_paths: resource.replace_paths.iter().map(Path::from).collect(),
        moved_from: moved_from.map(|from| format!("{}.{}", from.component_instance_addr, from.resource_instance_addr)),
        importing: resource.imported.is_some(),
        approximate,
        ..Change::new(action(&resource.actions)?, before.value, after.value)
    };
    address::insert(&mut plan.resources, &address, deposed, change);
    Ok(())
}

fn add_applied(schemas: &StepSchemas, state: &mut State, description: &Applied) -> Result<(), String> {
    match description {
        Applied::ResourceInstance(resource) => {
            let (address, deposed) = locate(resource.addr.as_ref())?;
            let schema = schema(schemas, &resource.provider_addr, resource.resource_mode(), &resource.resource_type);
            let Object { value, approximate } = object(resource.new_value.as_ref(), schema.as_deref())?;
            let instance = Instance { value, identity: Value::Null(Type::Dynamic).into(), tainted: false, approximate };
            address::insert(&mut state.resources, &address, deposed, instance);
        }
        Applied::OutputValue(output) => {
            state.outputs.insert(output.name.clone(), dynamic(output.new_value.as_ref())?);
        }
        Applied::ComponentInstance(component) => {
            state.components.insert(component.component_instance_addr.clone());
        }
        Applied::InputVariable(_) | Applied::Deleted(_) | Applied::Moved(_) => {}
    }
    Ok(())
}

/// An object's address in the stack, and whether it is deposed.
fn locate(address: Option<&wire::ResourceInstanceObjectInStackAddr>) -> Result<(String, bool), String> {
    let address = address.ok_or("a resource with no address")?;
    Ok((
        format!("{}.{}", address.component_instance_addr, address.resource_instance_addr),
        !address.deposed_key.is_empty(),
    ))
}

fn schema(schemas: &StepSchemas, provider: &str, mode: ResourceMode, type_name: &str) -> Option<Arc<Schema>> {
    let kind = if mode == ResourceMode::Data { Kind::Data } else { Kind::Resource };
    schemas.schema(&provider.parse().ok()?, kind, type_name)
}

/// A resource's value.
struct Object {
    value: Marked,
    /// It does not fit its schema, or there is none.
    approximate: bool,
}

fn object(sent: Option<&DynamicValue>, schema: Option<&Schema>) -> Result<Object, String> {
    let typed = schema.and_then(|schema| decode(sent, |bytes| msgpack::decode(bytes, schema.ty())).ok());
    let approximate = typed.is_none();
    let Marked { value, sensitive } = typed.map_or_else(|| decode(sent, msgpack::decode_untyped), Ok)?;
    let mut value = mark(schema, value);
    value.sensitive.extend(sensitive);
    Ok(Object { value, approximate })
}

fn dynamic(sent: Option<&DynamicValue>) -> Result<Marked, String> {
    decode(sent, |bytes| msgpack::decode(bytes, &Type::Dynamic))
}

fn decode<E: Display>(sent: Option<&DynamicValue>, read: impl Fn(&[u8]) -> Result<Value, E>) -> Result<Marked, String> {
    let DynamicValue { msgpack, sensitive } = sent.ok_or("a change that lacks a value")?;
    let value = read(msgpack).map_err(|error| format!("a value that cannot be read ({error})"))?;
    Ok(Marked { value, sensitive: sensitive.iter().map(Path::from).collect() })
}

fn action(parts: &[i32]) -> Result<Action, String> {
    use ChangeType::{Create, Delete, Forget, Noop, Read, Update};
    let known: Result<Vec<_>, _> = parts.iter().map(|part| ChangeType::try_from(*part)).collect();
    Ok(match known.as_deref() {
        Ok([] | [Noop]) => Action::NoOp,
        Ok([Create]) => Action::Create,
        Ok([Read]) => Action::Read,
        Ok([Update]) => Action::Update,
        Ok([Delete]) => Action::Delete,
        Ok([Forget]) => Action::Forget,
        Ok([Delete, Create]) => Action::DeleteThenCreate,
        Ok([Create, Delete]) => Action::CreateThenDelete,
        Ok([Create, Forget]) => Action::CreateThenForget,
        _ => return Err(format!("the actions {parts:?}")),
    })
}

/// The server names a reason by its constant in Go: `ResourceInstanceReplaceByRequest` for `replace_by_request`.
fn reason(constant: &str) -> Option<String> {
    match constant.trim_start_matches("ResourceInstance") {
        "" | "ChangeNoReason" => None,
        name => Some(regex!(r"\B([A-Z])").replace_all(name, "_$1").to_lowercase()),
    }
}
