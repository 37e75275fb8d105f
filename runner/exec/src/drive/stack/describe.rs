//! Turns the server's descriptions of a plan or a state into an observation's.

use std::collections::BTreeMap;

use tfcorner_model::address;
use tfcorner_model::observation::{Action, Change, DEFERRALS, Instance, Plan, REASONS, State};
pub use tfcorner_proto::stacks::runtime::applied_change::change_description::Description as Applied;
pub use tfcorner_proto::stacks::runtime::planned_change::change_description::Description as Planned;
use tfcorner_proto::stacks::runtime::{self as wire, ChangeType, DynamicValue, ResourceMode, planned_change};
use tfcorner_proto::value::{Marked, Path, Type, Value, msgpack};
use tfcorner_provider::Kind;

use super::stop::changed;
use crate::drive::step_context::StepContext;
use crate::halt::Halt;
use crate::observe::Shape;

pub fn plan(context: &StepContext, described: &[Planned]) -> Result<Plan, Halt> {
    // The last event says so. Without it the stream could be one that we no longer understand, which reads as empty.
    if !described.contains(&Planned::PlanApplyable(true)) {
        return Err(changed(context, "ended a plan with neither an error nor its approval"));
    }
    let mut plan = Plan::default();
    let read = described.iter().try_for_each(|description| add_planned(context, &mut plan, description));
    read.map(|()| plan).map_err(|what| changed(context, format_args!("planned {what}")))
}

pub fn state<'a>(context: &StepContext, mut described: impl Iterator<Item = &'a Applied>) -> Result<State, Halt> {
    let mut state = State::default();
    let read = described.try_for_each(|description| add_applied(context, &mut state, description));
    read.map(|()| state).map_err(|what| changed(context, format_args!("applied {what}")))
}

/// What the refresh found. The server does not say, but it shows in a prior value that is not the stored one.
pub fn drift<'a>(
    context: &StepContext,
    plan: &Plan,
    stored: impl Iterator<Item = &'a Applied>,
) -> BTreeMap<String, Change> {
    let mut previous = State::default();
    for description in stored {
        // An object that its schema no longer fits has been upgraded, which is not drift.
        let _ = add_applied(context, &mut previous, description);
    }
    let drifted = previous.resources.into_iter().filter_map(|(address, Instance { value, .. })| {
        let prior = &plan.resources.get(&address)?.before;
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

fn add_planned(context: &StepContext, plan: &mut Plan, description: &Planned) -> Result<(), String> {
    match description {
        Planned::ComponentInstancePlanned(component) => {
            let address = component.addr.as_ref().ok_or("a component with no address")?;
            plan.components.insert(address.component_instance_addr.clone(), component.plan_complete);
        }
        Planned::ResourceInstancePlanned(resource) => add_resource(context, plan, resource)?,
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
    context: &StepContext,
    plan: &mut Plan,
    resource: &planned_change::ResourceInstance,
) -> Result<(), String> {
    let (address, deposed) = locate(resource.addr.as_ref())?;
    let shape = shape(context, &resource.provider_addr, resource.resource_mode(), &resource.resource_type)?;
    let values = resource.values.as_ref().ok_or("a resource with no values")?;
    let (before, after) = (object(values.old.as_ref(), &shape)?, object(values.new.as_ref(), &shape)?);
    let moved_from = resource.moved.as_ref().and_then(|moved| moved.prev_addr.as_ref());
    let change = Change {
        reason: reason(&resource.action_reason)?,
        replace_paths: resource.replace_paths.iter().map(Path::from).collect(),
        moved_from: moved_from.map(|from| format!("{}.{}", from.component_instance_addr, from.resource_instance_addr)),
        importing: resource.imported.is_some(),
        ..Change::new(action(&resource.actions)?, before, after)
    };
    address::insert(&mut plan.resources, &address, deposed, change);
    Ok(())
}

fn add_applied(context: &StepContext, state: &mut State, description: &Applied) -> Result<(), String> {
    match description {
        Applied::ResourceInstance(resource) => {
            let (address, deposed) = locate(resource.addr.as_ref())?;
            let shape = shape(context, &resource.provider_addr, resource.resource_mode(), &resource.resource_type)?;
            let value = object(resource.new_value.as_ref(), &shape)?;
            let instance = Instance { value, identity: Value::Null(Type::Dynamic).into(), tainted: false };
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

fn shape(context: &StepContext, provider: &str, mode: ResourceMode, type_name: &str) -> Result<Shape, String> {
    let kind = if mode == ResourceMode::Data { Kind::Data } else { Kind::Resource };
    let shape = Shape::of(context.providers, &format!("provider[\"{provider}\"]"), kind, type_name);
    shape.ok_or_else(|| format!("a `{type_name}` of `{provider}`, whose schema we do not have"))
}

fn object(value: Option<&DynamicValue>, shape: &Shape) -> Result<Marked, String> {
    let Marked { value, sensitive } = decode(value, &shape.ty)?;
    let mut marked = shape.mark(value);
    marked.sensitive.extend(sensitive);
    Ok(marked)
}

fn dynamic(value: Option<&DynamicValue>) -> Result<Marked, String> {
    decode(value, &Type::Dynamic)
}

fn decode(value: Option<&DynamicValue>, ty: &Type) -> Result<Marked, String> {
    let DynamicValue { msgpack, sensitive } = value.ok_or("a change that lacks a value")?;
    let value = msgpack::decode(msgpack, ty).map_err(|error| format!("a value that cannot be read ({error})"))?;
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

/// The server names a reason by its constant in Go, such as `ResourceInstanceReplaceBecauseTainted`.
fn reason(constant: &str) -> Result<Option<String>, String> {
    let name = constant.trim_start_matches("ResourceInstance");
    match REASONS.iter().find(|reason| reason.replace('_', "").eq_ignore_ascii_case(name)) {
        None if !matches!(name, "" | "ChangeNoReason") => Err(format!("a change for the reason `{constant}`")),
        known => Ok(known.map(|reason| (*reason).to_owned())),
    }
}
