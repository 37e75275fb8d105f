//! What tfcoremock does: it keeps each object in a file, and fails or defers for the ids that it is told.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tfcorner_proto::value::{Type, Value, json};

use super::notation;
use crate::computed::Seed;
use crate::declared::{Base, Declaration, DeclaredType, edit};
use crate::{Answer, Deferral, Diagnostic, Found, Kind, Outcome, Request, Rpc, Schema};

/// Where a provider's files are.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub cwd: PathBuf,
    /// No file outside this directory is touched, since configuration chooses the paths.
    pub fence: PathBuf,
}

#[derive(Clone)]
pub struct Files {
    place: Place,
    resources: Arc<BTreeMap<String, Arc<DeclaredType>>>,
}

fn failure(verb: &str, why: impl ToString) -> Diagnostic {
    Diagnostic::error(format!("failed to {verb}"), why.to_string())
}

fn id_of(object: &Value) -> &str {
    object.str_attr("id").unwrap_or_default()
}

fn is_listed(request: &Request, setting: &str, object: &Value) -> bool {
    let ids = request.setting(setting).elements().unwrap_or_default();
    object.attr("id").is_some_and(|id| id.as_str().is_some() && ids.contains(id))
}

fn unless_forced(request: &Request, verb: &str, object: &Value) -> Outcome {
    match is_listed(request, &format!("fail_on_{verb}"), object) {
        true => Err(failure(&format!("{verb} resource"), "forced failure")),
        false => Ok(()),
    }
}

fn only_state(request: &Request) -> bool {
    request.setting("use_only_state").as_bool() == Some(true)
}

impl Files {
    /// `None` for a provider that keeps no files.
    pub fn of(declaration: &Declaration, place: &Place) -> Option<Self> {
        let resources = || Arc::new(declaration.types.get(&Kind::Resource).cloned().unwrap_or_default());
        (declaration.base == Base::Mock).then(|| Self { place: place.clone(), resources: resources() })
    }

    fn path(&self, request: &Request, name: &str) -> io::Result<PathBuf> {
        let (setting, usual) = match request.rpc {
            Rpc::ReadDataSource => ("data_directory", "terraform.data"),
            _ => ("resource_directory", "terraform.resource"),
        };
        let written = format!("{}/{name}", request.setting(setting).as_str().unwrap_or(usual));
        let mut path = PathBuf::new();
        for component in self.place.cwd.join(&written).components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                other => path.push(other),
            }
        }
        match path.starts_with(&self.place.fence) {
            true => Ok(path),
            false => Err(io::Error::other(format!("`{written}` is outside the scenario's directory"))),
        }
    }

    fn file(&self, request: &Request, object: &Value) -> io::Result<PathBuf> {
        self.path(request, &format!("{}.json", id_of(object)))
    }

    fn load(path: &Path) -> io::Result<notation::Object> {
        let name = path.file_name().unwrap_or_default().display();
        let bytes = fs::read(path).map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))?;
        json::parse(&bytes).map_err(|error| io::Error::other(format!("{name}: {error}")))
    }

    fn typed(schema: &Schema, mut object: notation::Object) -> io::Result<Value> {
        object.values.retain(|name, _| schema.root().attributes().is_some_and(|all| all.contains_key(name)));
        edit::fitted(schema.root(), &notation::object(&object.values).map_err(io::Error::other)?)
            .map_err(io::Error::other)
    }

    /// Makes the file what the remote object has become.
    pub(crate) fn store(&self, request: &Request, object: &Value) -> Outcome {
        let (is_new, is_gone) = (request.prior.is_null(), object.is_null());
        let store = || {
            let path = self.file(request, if is_new { object } else { &request.prior })?;
            if is_gone {
                return fs::remove_file(path);
            }
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let file = OpenOptions::new().write(true).truncate(true).create_new(is_new).open(path);
            file?.write_all(notation::file(&request.type_name, object).as_bytes())
        };
        let verb = if is_new {
            "write resource"
        } else if is_gone {
            "delete resource"
        } else {
            "update resource"
        };
        match if only_state(request) { Ok(()) } else { store() } {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(failure(verb, "resource with the specified id likely already exists"))
            }
            stored => stored.map_err(|error| failure(verb, error)),
        }
    }

    pub(crate) fn plan(&self, request: &Request, answer: &mut Answer) -> Outcome {
        if is_listed(request, "defer_changes", &answer.value) {
            if !request.deferral_allowed {
                let detail = "This id is listed in `defer_changes`, but the engine does not allow deferrals.";
                return Err(Diagnostic::error("Invalid resource deferral", detail).on("id"));
            }
            answer.deferred = Some(Deferral::ResourceConfigUnknown);
        }
        Ok(())
    }

    pub(crate) fn apply(&self, request: &Request, answer: &mut Answer) -> Outcome {
        if request.planned.attr("id").is_some_and(Value::is_unknown) {
            answer.set("id", uuid(id_of(&answer.value)));
        }
        unless_forced(request, if request.prior.is_null() { "create" } else { "update" }, &answer.value)
    }

    pub(crate) fn delete(&self, request: &Request, _: &mut Answer) -> Outcome {
        unless_forced(request, "delete", &request.prior)
    }

    pub(crate) fn read(&self, request: &Request, answer: &mut Answer) -> Outcome {
        let load = |object| Self::typed(&request.schema, Self::load(&self.file(request, object)?)?);
        if request.rpc == Rpc::ReadDataSource {
            answer.value = load(&request.config).map_err(|error| failure("read data source", error))?;
            return Ok(());
        }
        unless_forced(request, "read", &request.prior)?;
        answer.value = match if only_state(request) { Ok(request.prior.clone()) } else { load(&request.prior) } {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Value::Null(Type::Dynamic),
            loaded => loaded.map_err(|error| failure("read resource", error))?,
        };
        Ok(())
    }

    /// Only the id is imported. The read that follows finds the rest, or that there is no such object.
    pub(crate) fn import(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.value = request.schema.root().empty_object();
        answer.set("id", request.identity.attr("id").cloned().unwrap_or(request.id.as_str().into()));
        Ok(())
    }

    pub(crate) fn list(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.found.clear();
        let Some(listed) = self.resources.get(&request.type_name).filter(|_| !only_state(request)) else {
            return Ok(());
        };
        let mut list = || {
            let schema = listed.schema().map_err(io::Error::other)?;
            let mut paths = match request.configured("id").is_null() {
                true => {
                    fs::read_dir(self.path(request, "")?)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?
                }
                false => vec![self.file(request, &request.config)?],
            };
            paths.sort();
            for path in paths.iter().filter(|path| path.extension().is_some_and(|suffix| suffix == "json")) {
                let object = Self::load(path)?;
                if object.resource_type.as_ref().is_none_or(|name| *name == request.type_name) {
                    answer.found.push(Found::of(&schema, Self::typed(&schema, object)?));
                }
            }
            io::Result::Ok(())
        };
        list().map_err(|error| failure("list resources", error))
    }

    pub(crate) fn invoke(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.progress.push(notation::file(&request.type_name, &request.config));
        Ok(())
    }
}

/// An id with the shape of a UUID, which is the same on every run.
fn uuid(from: &str) -> String {
    let digits: String = (0..3).map(|part| Seed::of(part).and(from).to_string()).collect();
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-")
}
