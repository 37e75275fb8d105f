//! The correct response to each call about a type. The type's [`Behaviour`] may then adjust it.

use tfcorner_proto::value::{Step, Type, Value};

use crate::computed::{self, Seed};
use crate::schema::{Node, Presence};
use crate::{
    Behaviour, Catalog, Diagnostic, Kind, ListResult, Operation, Outcome, Request, Response, Schema, plan,
    semantic_equality, validate,
};

pub fn respond(catalog: &Catalog, behaviour: &dyn Behaviour, request: &Request) -> Response {
    let mut response = Response { private: request.private.clone(), ..Response::default() };
    if let Err(error) = run_operation(catalog, behaviour, request, &mut response) {
        response.fail(request, error);
    }
    response
}

fn run_operation(catalog: &Catalog, behaviour: &dyn Behaviour, request: &Request, response: &mut Response) -> Outcome {
    let root = request.schema.root();
    match &request.operation {
        Operation::Nothing => Ok(()),
        Operation::Validate { write_only_allowed } => {
            response.diagnostics = validate::config(root, &request.config, *write_only_allowed);
            behaviour.validate(request, response)
        }
        Operation::Configure => behaviour.configure(request, response),
        Operation::Plan if request.planned.is_null() => behaviour.plan_delete(request, response),
        Operation::Plan => {
            let plan = plan::plan(root, &request.config, &request.prior)?;
            response.value = plan.planned;
            response.requires_replace = plan.requires_replace;
            if !request.prior.is_null() {
                response.identity = request.identity.clone();
            }
            behaviour.plan(request, response)
        }
        Operation::Apply if request.planned.is_null() => {
            response.remote = Some(request.planned.clone());
            behaviour.delete(request, response)
        }
        Operation::Apply => {
            response.value = applied_state(request);
            behaviour.apply(request, response)?;
            finish_state(request, response);
            let state = semantic_equality::preserve_old(root, &request.planned, &response.value);
            response.remote = Some(std::mem::replace(&mut response.value, state));
            Ok(())
        }
        Operation::Refresh => {
            if !request.prior.is_null() {
                response.value = request.objects.read(&request.type_name, root.ty(), &request.prior);
            }
            behaviour.read(request, response)?;
            response.value = semantic_equality::preserve_old(root, &request.prior, &response.value);
            finish_state(request, response);
            Ok(())
        }
        Operation::Import { id } => {
            response.value = import(request, id)?;
            behaviour.import(request, id, response)?;
            finish_state(request, response);
            Ok(())
        }
        Operation::UpgradeState(stored) => {
            let state = match behaviour.migrate(request, stored)? {
                Some(state) => state,
                None => stored.typed(&request.type_name, root.ty())?,
            };
            response.value = without_write_only(root, &with_empty_blocks(root, &state));
            Ok(())
        }
        // Terraform also asks about a state that has no identity yet. The refresh gives it one.
        Operation::UpgradeIdentity(stored) if stored.json.is_empty() => Ok(()),
        Operation::UpgradeIdentity(stored) => {
            let ty = request.schema.identity.as_ref().map_or(Type::Dynamic, |identity| identity.ty());
            response.identity = match behaviour.migrate_identity(stored)? {
                Some(identity) => identity,
                None => stored.typed(&request.type_name, &ty)?,
            };
            Ok(())
        }
        Operation::MoveState(stored) => {
            response.value = behaviour.migrate(request, stored)?.ok_or_else(|| {
                let (from, to) = (&stored.type_name, &request.type_name);
                Diagnostic::error("Unsupported move", format!("A {from} cannot become a {to}."))
            })?;
            finish_state(request, response);
            Ok(())
        }
        Operation::GenerateConfig => {
            response.value = root.blank(&request.prior, &|node| {
                node.presence == Presence::Computed || (node.deprecated.is_some() && !node.is_block())
            });
            Ok(())
        }
        Operation::ReadFromConfig => {
            let planned = plan::plan(root, &request.config, &request.prior)?.planned;
            response.value = computed::fill(root, &planned, Seed::of(&request.type_name).and(&planned));
            behaviour.read(request, response)?;
            response.value = semantic_equality::preserve_old(root, &request.config, &response.value);
            Ok(())
        }
        Operation::Renew => behaviour.renew(request, response),
        Operation::Close => behaviour.close(request, response),
        Operation::List { limit, include_objects } => {
            if let Some(listed) = catalog.get(Kind::Resource, &request.type_name) {
                let objects = request.objects.all(&request.type_name).into_iter();
                response.results = objects.map(|object| ListResult::of(&listed.schema, object)).collect();
            }
            behaviour.list(request, response)?;
            response.results.truncate(*limit);
            if !include_objects {
                for result in &mut response.results {
                    result.object = None;
                }
            }
            Ok(())
        }
        Operation::PlanAction => behaviour.plan(request, response),
        Operation::InvokeAction => behaviour.invoke(request, response),
        Operation::CallFunction { arguments } => {
            let function = catalog.functions.get(&request.type_name);
            let missing = || Diagnostic::error(format!("there is no function `{}`", request.type_name), "");
            response.value = (function.ok_or_else(missing)?.body)(arguments)?;
            Ok(())
        }
    }
}

/// The planned state with every unknown decided.
fn applied_state(request: &Request) -> Value {
    let root = request.schema.root();
    let mut planned = request.planned.clone();
    if request.prior.is_null() {
        return request.objects.invent(&request.type_name, &planned, |seed| computed::fill(root, &planned, seed));
    }
    // An update never gives an object another id.
    if let Value::Object(attributes) = &mut planned
        && let Some(id) = attributes.get_mut("id").filter(|id| id.is_unknown())
    {
        *id = request.before("id").clone();
    }
    computed::fill(root, &planned, Seed::of(&request.type_name).and(&planned))
}

/// The object that the request names. One that the remote system never saw is taken to exist, with
/// nothing set that is optional, so that an import needs no earlier step.
fn import(request: &Request, id: &str) -> Result<Value, Diagnostic> {
    let root = request.schema.root();
    let wanted: Vec<(String, Value)> = match request.identity.entries() {
        Some(identity) => identity.clone().into_iter().filter(|(_, value)| !value.is_null()).collect(),
        None => vec![("id".into(), id.into())],
    };
    let fits = |object: &Value| wanted.iter().all(|(name, value)| object.attr(name) == Some(value));
    let known = match wanted.iter().find(|(name, _)| name == "id") {
        Some((_, id)) => request.objects.get(&request.type_name, id).filter(fits),
        None => request.objects.all(&request.type_name).into_iter().find(fits),
    };
    if let Some(object) = known {
        return Ok(object);
    }
    let config = root.map(&root.empty_object(), |step, node, absent| {
        let given = wanted.iter().find(|(name, _)| step == Step::Attribute(name.clone()));
        match given.and_then(|(_, value)| value.convert(node.ty()).ok()) {
            Some(value) => value,
            None if node.presence == Presence::Required => Value::unknown(node.ty().clone()),
            None => absent.clone(),
        }
    });
    let planned = plan::plan(root, &config, &request.prior)?.planned;
    Ok(computed::fill(root, &planned, Seed::of(&request.type_name).and(&planned)))
}

/// Does what every returned state needs: no write-only value, and an identity.
fn finish_state(request: &Request, response: &mut Response) {
    response.value = without_write_only(request.schema.root(), &response.value);
    if response.identity.is_null() && !response.value.is_null() {
        response.identity = identity(&request.schema, &response.value, &request.identity);
    }
}

/// The identity of `state`. An attribute that the state lacks keeps its value from `known`.
fn identity(schema: &Schema, state: &Value, known: &Value) -> Value {
    let Some(identity) = &schema.identity else {
        return Value::Null(Type::Dynamic);
    };
    let attributes = identity.attributes.iter().map(|(name, ty)| {
        let given = [state, known].into_iter().find_map(|from| from.attr(name).filter(|value| !value.is_null()));
        let value = given.and_then(|value| value.convert(ty).ok()).unwrap_or_else(|| {
            let seed = Seed::of(name).and(state.attr("id").unwrap_or(state));
            computed::fill(&Node::of(ty.clone()), &Value::unknown(ty.clone()), seed)
        });
        (name.clone(), value)
    });
    Value::Object(attributes.collect())
}

impl ListResult {
    /// The list result for an object of `schema`, shown by its `name` or else its `id`.
    pub fn of(schema: &Schema, object: Value) -> Self {
        let name = ["name", "id"].into_iter().find_map(|name| object.str_attr(name));
        let identity = identity(schema, &object, &Value::Null(Type::Dynamic));
        Self { display_name: name.unwrap_or_default().into(), identity, object: Some(object) }
    }
}

fn without_write_only(root: &Node, state: &Value) -> Value {
    root.blank(state, &|node| node.write_only)
}

/// A block that the schema gained since the state was written reads as null, but must be empty.
fn with_empty_blocks(node: &Node, state: &Value) -> Value {
    if state.is_null() && node.is_block() {
        return node.absent();
    }
    node.map(state, |_, child, member| with_empty_blocks(child, member))
}
