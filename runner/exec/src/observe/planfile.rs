//! Reads a saved plan directly. That saves a launch, and the file is the only place that keeps refinements.
//!
//! The format is private to the engines. Anything that is not understood for certain gives `None`, and the caller then
//! asks `show -json`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};

use prost::Message;
use tfcorner_model::address;
use tfcorner_model::engine::Product;
use tfcorner_model::observation::{Action, Change, Condition, Plan, REASONS, STATUSES};
use tfcorner_proto::planfile as wire;
use tfcorner_proto::value::{Marked, Path, Type, Value, msgpack};
use tfcorner_provider::Kind;
use zip::ZipArchive;

use super::schemas::{Schemas, Shape};
use super::state;

type Archive = ZipArchive<BufReader<File>>;

/// `with_data` adds the data sources that were read while planning, which are in the plan's prior state.
pub fn read(path: &std::path::Path, product: Product, schemas: &dyn Schemas, with_data: bool) -> Option<Plan> {
    let mut archive = open(path).ok()?;
    let saved = wire::Plan::decode(&entry(&mut archive, "tfplan").ok()?[..]).ok()?;
    if saved.version != 3 {
        return None;
    }
    let mut plan = Plan {
        resources: resources(&saved.resource_changes, product, schemas)?,
        drift: resources(&saved.resource_drift, product, schemas)?,
        conditions: conditions(&saved.check_results),
        invocations: if product == Product::Terraform { saved.action_invocations.len() } else { 0 },
        refresh_only: saved.mode == 2,
        ..Plan::default()
    };
    for output in &saved.output_changes {
        let mark = |value| Marked { value, sensitive: output.sensitive.then(Path::default).into_iter().collect() };
        let mut change = change(output.change.as_ref()?, product, &Type::Dynamic, &Marked::from)?;
        (change.before, change.after) = (mark(change.before.value), mark(change.after.value));
        plan.outputs.insert(output.name.clone(), change);
    }
    if with_data {
        let prior = state::read(&entry(&mut archive, "tfstate").ok()?, schemas).filter(|state| !state.approximate)?;
        state::add_data_sources(&mut plan, prior);
    }
    Some(plan)
}

/// All that the file holds, unzipped if it is a zip, as text.
pub fn contents(path: &std::path::Path) -> io::Result<String> {
    let mut bytes = std::fs::read(path)?;
    if let Ok(mut archive) = open(path) {
        for index in 0..archive.len() {
            archive.by_index(index)?.read_to_end(&mut bytes)?;
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn open(path: &std::path::Path) -> io::Result<Archive> {
    Ok(ZipArchive::new(BufReader::new(File::open(path)?))?)
}

fn entry(archive: &mut Archive, name: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(name)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn resources(
    saved: &[wire::ResourceChange],
    product: Product,
    schemas: &dyn Schemas,
) -> Option<BTreeMap<String, Change>> {
    let mut changes = BTreeMap::new();
    for resource in saved {
        let (kind, type_name) = address::type_of(&resource.address)?;
        // OpenTofu 1.11 lists the opening of an ephemeral resource, which changes nothing.
        if kind == Kind::Ephemeral {
            continue;
        }
        let shape = Shape::of(schemas, &resource.provider, kind, &type_name)?;
        let change = Change {
            reason: match usize::try_from(resource.reason).ok()?.checked_sub(1) {
                Some(index) => Some((*REASONS.get(index)?).to_owned()),
                None => None,
            },
            replace_paths: resource.replace_paths.iter().map(Path::from).collect(),
            moved_from: Some(resource.previous_address.clone())
                .filter(|from| !from.is_empty() && *from != resource.address),
            ..change(resource.change.as_ref()?, product, &shape.ty, &|value| shape.mark(value))?
        };
        address::insert(&mut changes, &resource.address, !resource.deposed_key.is_empty(), change);
    }
    Some(changes)
}

fn change(saved: &wire::Change, product: Product, ty: &Type, mark: &dyn Fn(Value) -> Marked) -> Option<Change> {
    let action = match (saved.action, product) {
        (0, _) => Action::NoOp,
        (1, _) => Action::Create,
        (2, _) => Action::Read,
        (3, _) => Action::Update,
        (5, _) => Action::Delete,
        (6, _) => Action::DeleteThenCreate,
        (7, _) => Action::CreateThenDelete,
        (8, _) => Action::Forget,
        (9, Product::Terraform) => Action::CreateThenForget,
        (10, Product::Tofu) => Action::ForgetThenCreate,
        _ => return None,
    };
    let values =
        saved.values.iter().map(|value| msgpack::decode(&value.msgpack, ty).ok()).collect::<Option<Vec<_>>>()?;
    let (mut values, null) = (values.into_iter(), || Value::Null(ty.clone()));
    let (before, after) = match (action, values.next()?, values.next()) {
        (Action::NoOp, value, None) => (value.clone(), value),
        (Action::Create, after, None) => (null(), after),
        (Action::Delete | Action::Forget, before, None) => (before, null()),
        (_, before, after) => (before, after?),
    };
    let marked = |value, paths: &[wire::Path]| {
        let mut marked = mark(value);
        marked.sensitive.extend(paths.iter().map(Path::from));
        marked
    };
    let (before, after) = (marked(before, &saved.before_sensitive), marked(after, &saved.after_sensitive));
    Some(Change { importing: saved.importing.is_some(), ..Change::new(action, before, after) })
}

fn conditions(saved: &[wire::CheckResults]) -> BTreeMap<String, Condition> {
    let condition = |object: &wire::check_results::Object| {
        let status = usize::try_from(object.status).ok().and_then(|index| STATUSES.get(index))?;
        Some((
            object.address.clone(),
            Condition { status: (*status).to_owned(), messages: object.failure_messages.clone() },
        ))
    };
    saved.iter().flat_map(|results| &results.objects).filter_map(condition).collect()
}
