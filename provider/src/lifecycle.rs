//! The correct answer to each call about a type, with its [`Behaviour`] given the last word.

use tfcorner_proto::value::{Step, Type, Value, json};

use crate::computed::{self, Seed};
use crate::schema::{Node, Presence};
use crate::{Answer, Behaviour, Catalog, Diagnostic, Found, Kind, Outcome, Request, Rpc, Schema};
use crate::{plan, semantic, validate};

pub fn answer(catalog: &Catalog, behaviour: &dyn Behaviour, request: &Request) -> Answer {
    let mut answer = Answer { private: request.private.clone(), ..Answer::default() };
    if let Err(error) = respond(catalog, behaviour, request, &mut answer) {
        answer.fail(request, error);
    }
    answer
}

fn respond(catalog: &Catalog, behaviour: &dyn Behaviour, request: &Request, answer: &mut Answer) -> Outcome {
    let root = request.schema.root();
    match request.rpc {
        Rpc::GetMetadata
        | Rpc::GetProviderSchema
        | Rpc::GetResourceIdentitySchemas
        | Rpc::GetFunctions
        | Rpc::StopProvider => Ok(()),
        Rpc::ValidateProviderConfig
        | Rpc::ValidateResourceConfig
        | Rpc::ValidateDataResourceConfig
        | Rpc::ValidateEphemeralResourceConfig
        | Rpc::ValidateListResourceConfig
        | Rpc::ValidateActionConfig => {
            answer.diagnostics = validate::config(request);
            behaviour.validate(request, answer)
        }
        Rpc::ConfigureProvider => behaviour.configure(request, answer),
        Rpc::PlanResourceChange if request.planned.is_null() => behaviour.plan_delete(request, answer),
        Rpc::PlanResourceChange => {
            let plan = plan::plan(root, &request.config, &request.prior)?;
            answer.value = plan.planned;
            answer.requires_replace = plan.requires_replace;
            if !request.prior.is_null() {
                answer.identity = request.identity.clone();
            }
            behaviour.plan(request, answer)
        }
        Rpc::ApplyResourceChange if request.planned.is_null() => {
            answer.remote = Some(request.planned.clone());
            behaviour.delete(request, answer)
        }
        Rpc::ApplyResourceChange => {
            answer.value = realise(request);
            behaviour.apply(request, answer)?;
            finish(request, answer);
            let respelt = semantic::keep_spelling(root, &request.planned, &answer.value);
            answer.remote = Some(std::mem::replace(&mut answer.value, respelt));
            Ok(())
        }
        Rpc::ReadResource => {
            if !request.prior.is_null() {
                answer.value = request.objects.read(&request.type_name, root.ty(), &request.prior);
            }
            behaviour.read(request, answer)?;
            answer.value = semantic::keep_spelling(root, &request.prior, &answer.value);
            finish(request, answer);
            Ok(())
        }
        Rpc::ImportResourceState => {
            answer.value = import(request)?;
            behaviour.import(request, answer)?;
            finish(request, answer);
            Ok(())
        }
        Rpc::UpgradeResourceState => {
            let state = behaviour.migrate(request)?.map_or_else(|| stored(request, root.ty()), Ok)?;
            answer.value = without_write_only(root, &with_empty_blocks(root, &state));
            Ok(())
        }
        // Terraform also asks about a state that has no identity yet. The refresh gives it one.
        Rpc::UpgradeResourceIdentity if request.stored.json.is_empty() => Ok(()),
        Rpc::UpgradeResourceIdentity => {
            let ty = request.schema.identity.as_ref().map_or(Type::Dynamic, |identity| identity.ty());
            answer.identity = behaviour.migrate_identity(request)?.map_or_else(|| stored(request, &ty), Ok)?;
            Ok(())
        }
        Rpc::MoveResourceState => {
            answer.value = behaviour.migrate(request)?.ok_or_else(|| {
                let (from, to) = (&request.stored.type_name, &request.type_name);
                Diagnostic::error("Unsupported move", format!("A {from} cannot become a {to}."))
            })?;
            finish(request, answer);
            Ok(())
        }
        Rpc::GenerateResourceConfig => {
            answer.value = root.blank(&request.prior, &|node| {
                node.presence == Presence::Computed || (node.deprecated.is_some() && !node.is_block())
            });
            Ok(())
        }
        Rpc::ReadDataSource | Rpc::OpenEphemeralResource => {
            let planned = plan::plan(root, &request.config, &request.prior)?.planned;
            answer.value = computed::fill(root, &planned, Seed::of(&request.type_name).and(&planned));
            behaviour.read(request, answer)?;
            answer.value = semantic::keep_spelling(root, &request.config, &answer.value);
            Ok(())
        }
        Rpc::RenewEphemeralResource => behaviour.renew(request, answer),
        Rpc::CloseEphemeralResource => behaviour.close(request, answer),
        Rpc::ListResource => {
            if let Some(listed) = catalog.get(Kind::Resource, &request.type_name) {
                let objects = request.objects.all(&request.type_name).into_iter();
                answer.found = objects.map(|object| Found::of(&listed.schema, object)).collect();
            }
            behaviour.list(request, answer)?;
            answer.found.truncate(request.limit);
            Ok(())
        }
        Rpc::PlanAction => behaviour.plan(request, answer),
        Rpc::InvokeAction => behaviour.invoke(request, answer),
        Rpc::CallFunction => {
            let function = catalog.functions.get(&request.type_name);
            let missing = || Diagnostic::error(format!("there is no function `{}`", request.type_name), "");
            answer.value = (function.ok_or_else(missing)?.body)(&request.arguments)?;
            Ok(())
        }
    }
}

/// The planned state with every unknown decided.
fn realise(request: &Request) -> Value {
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
fn import(request: &Request) -> Result<Value, Diagnostic> {
    let root = request.schema.root();
    let wanted: Vec<(String, Value)> = match request.identity.entries() {
        Some(identity) => identity.clone().into_iter().filter(|(_, value)| !value.is_null()).collect(),
        None => vec![("id".into(), request.id.as_str().into())],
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
fn finish(request: &Request, answer: &mut Answer) {
    answer.value = without_write_only(request.schema.root(), &answer.value);
    if answer.identity.is_null() && !answer.value.is_null() {
        answer.identity = identity(&request.schema, &answer.value, &request.identity);
    }
}

/// The identity of `state`. An attribute with no namesake there keeps its value from `known`.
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

impl Found {
    /// The list result for an object of `schema`, shown by its `name` or else its `id`.
    pub fn of(schema: &Schema, object: Value) -> Self {
        let name = ["name", "id"].into_iter().find_map(|name| object.str_attr(name));
        let identity = identity(schema, &object, &Value::Null(Type::Dynamic));
        Self { display_name: name.unwrap_or_default().into(), identity, object }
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

/// Reads what the engine stored as a value of `ty`, dropping attributes that the type has lost.
pub(crate) fn stored(request: &Request, ty: &Type) -> Result<Value, Diagnostic> {
    let unreadable = |reason: String| {
        let (name, version) = (&request.type_name, request.stored.version);
        Diagnostic::error(
            "Unable to read stored state",
            format!("Version {version} of {name} does not fit the schema: {reason}"),
        )
    };
    let mut tree = json::parse(&request.stored.json).map_err(|error| unreadable(error.to_string()))?;
    prune(&mut tree, ty);
    json::from_tree(&tree, ty).map_err(|error| unreadable(error.to_string()))
}

fn prune(tree: &mut serde_json::Value, ty: &Type) {
    use serde_json::Value::{Array, Object};
    match (tree, ty) {
        (Object(entries), Type::Object(types)) => {
            entries.retain(|name, entry| types.get(name).inspect(|ty| prune(entry, ty)).is_some());
        }
        (Object(entries), Type::Map(of)) => entries.values_mut().for_each(|entry| prune(entry, of)),
        (Array(items), Type::List(of) | Type::Set(of)) => items.iter_mut().for_each(|item| prune(item, of)),
        _ => {}
    }
}
