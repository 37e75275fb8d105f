//! Reads a saved plan directly. That saves a launch, and the file is the only place that keeps refinements.
//!
//! The format is private to the engines. An entry that is not understood for certain is left out, and the caller then
//! asks `show -json` for it.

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

use super::schemas::{Schemas, mark};
use super::state;

type Archive = ZipArchive<BufReader<File>>;

/// Terraform has only so many of the [`REASONS`], and may give the next number another meaning than OpenTofu has.
const TERRAFORM_REASONS: usize = 13;

/// As much of a plan as its file gave.
#[derive(Default)]
pub struct Reading {
    pub plan: Plan,
    /// Whether nothing was left out.
    pub is_whole: bool,
}

/// `with_data` adds the data sources that were read while planning, which are in the plan's prior state.
pub fn read(path: &std::path::Path, product: Product, schemas: &dyn Schemas, with_data: bool) -> Reading {
    let mut reader = Reader { product, schemas, plan: Plan::default(), is_whole: true };
    let is_read = reader.file(path, with_data).is_some();
    Reading { plan: reader.plan, is_whole: is_read && reader.is_whole }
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

struct Reader<'a> {
    product: Product,
    schemas: &'a dyn Schemas,
    plan: Plan,
    is_whole: bool,
}

impl Reader<'_> {
    fn file(&mut self, path: &std::path::Path, with_data: bool) -> Option<()> {
        let mut archive = open(path).ok()?;
        let bytes = entry(&mut archive, "tfplan").ok()?;
        let saved = wire::Plan::decode(&bytes[..]).ok().filter(|saved| saved.version == 3)?;
        self.plan.resources = self.resources(&saved.resource_changes);
        self.plan.drift = self.resources(&saved.resource_drift);
        for saved in &saved.output_changes {
            let output = output(saved, self.product);
            self.is_whole &= output.is_some();
            self.plan.outputs.extend(output);
        }
        for saved in &saved.check_results {
            let conditions = conditions(saved);
            self.is_whole &= conditions.is_some();
            self.plan.conditions.extend(conditions.unwrap_or_default());
        }
        if with_data {
            let prior = state::read(&entry(&mut archive, "tfstate").ok()?, self.schemas)?;
            state::add_data_sources(&mut self.plan, prior);
            self.is_whole &= !self.plan.resources.values().any(|change| change.approximate);
        }
        if self.product == Product::Terraform {
            self.plan.invocations = wire::TerraformPlan::decode(&bytes[..]).ok()?.action_invocations.len();
        }
        Some(())
    }

    fn resources(&mut self, saved: &[Vec<u8>]) -> BTreeMap<String, Change> {
        let mut changes = BTreeMap::new();
        for saved in saved {
            self.is_whole &= self.add_resource(&mut changes, saved).is_some();
        }
        changes
    }

    fn add_resource(&self, changes: &mut BTreeMap<String, Change>, saved: &[u8]) -> Option<()> {
        let resource = wire::ResourceChange::decode(saved).ok()?;
        let (kind, type_name) = address::type_of(&resource.address)?;
        // OpenTofu 1.11 lists the opening of an ephemeral resource, which changes nothing.
        if kind == Kind::Ephemeral {
            return Some(());
        }
        let schema = self.schemas.of_stored(&resource.provider, kind, &type_name)?;
        let reasons = if self.product == Product::Terraform { &REASONS[..TERRAFORM_REASONS] } else { &REASONS };
        let change = Change {
            reason: match usize::try_from(resource.reason).ok()?.checked_sub(1) {
                Some(index) => Some((*reasons.get(index)?).to_owned()),
                None => None,
            },
            replace_paths: resource.replace_paths.iter().map(Path::from).collect(),
            moved_from: Some(resource.previous_address).filter(|from| !from.is_empty() && *from != resource.address),
            ..change(resource.change.as_ref()?, self.product, schema.ty(), &|value| mark(Some(&schema), value))?
        };
        address::insert(changes, &resource.address, !resource.deposed_key.is_empty(), change);
        Some(())
    }
}

fn output(saved: &[u8], product: Product) -> Option<(String, Change)> {
    let output = wire::OutputChange::decode(saved).ok()?;
    let mark = |value| Marked { value, sensitive: output.sensitive.then(Path::default).into_iter().collect() };
    let mut change = change(output.change.as_ref()?, product, &Type::Dynamic, &Marked::from)?;
    (change.before, change.after) = (mark(change.before.value), mark(change.after.value));
    Some((output.name, change))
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

fn conditions(saved: &[u8]) -> Option<Vec<(String, Condition)>> {
    let condition = |object: wire::check_results::Object| {
        let status = usize::try_from(object.status).ok().and_then(|index| STATUSES.get(index))?;
        Some((object.address, Condition { status: (*status).to_owned(), messages: object.failure_messages }))
    };
    wire::CheckResults::decode(saved).ok()?.objects.into_iter().map(condition).collect()
}
