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
use crate::{Deferral, Diagnostic, Kind, ListResult, Outcome, Request, Response, Rpc, Schema};

/// Where a provider's files are.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// The directory that relative paths start from.
    pub cwd: PathBuf,
    /// No file outside this directory is touched, since configuration chooses the paths.
    pub fence: PathBuf,
}

/// The store of a provider that keeps each object in a file.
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

fn fail_if_listed(request: &Request, verb: &str, object: &Value) -> Outcome {
    if is_listed(request, &format!("fail_on_{verb}"), object) {
        return Err(failure(&format!("{verb} resource"), "forced failure"));
    }
    Ok(())
}

fn only_state(request: &Request) -> bool {
    request.setting("use_only_state").as_bool() == Some(true)
}

impl Files {
    /// `None` for a provider that keeps no files.
    pub fn of(declaration: &Declaration, place: &Place) -> Option<Self> {
        if declaration.base != Base::Mock {
            return None;
        }
        let resources = declaration.types.get(&Kind::Resource).cloned().unwrap_or_default();
        Some(Self { place: place.clone(), resources: Arc::new(resources) })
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
        // A provisioner or a download may have left a link on the way.
        let existing = path.ancestors().find(|path| path.symlink_metadata().is_ok());
        let (real, fence) = (existing.map(fs::canonicalize).transpose()?, self.place.fence.canonicalize()?);
        if path.starts_with(&self.place.fence) && real.is_some_and(|real| real.starts_with(fence)) {
            Ok(path)
        } else {
            Err(io::Error::other(format!("`{written}` is outside the scenario's directory")))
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

    /// Writes the remote object's file, or removes it if the object is null.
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

    pub(crate) fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        if is_listed(request, "defer_changes", &response.value) {
            if !request.deferral_allowed {
                let detail = "This id is listed in `defer_changes`, but the engine does not allow deferrals.";
                return Err(Diagnostic::error("Invalid resource deferral", detail).on("id"));
            }
            response.deferred = Some(Deferral::ResourceConfigUnknown);
        }
        Ok(())
    }

    pub(crate) fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        if request.planned.attr("id").is_some_and(Value::is_unknown) {
            response.set("id", uuid(id_of(&response.value)));
        }
        fail_if_listed(request, if request.prior.is_null() { "create" } else { "update" }, &response.value)
    }

    pub(crate) fn delete(&self, request: &Request, _: &mut Response) -> Outcome {
        fail_if_listed(request, "delete", &request.prior)
    }

    pub(crate) fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        let load = |object| Self::typed(&request.schema, Self::load(&self.file(request, object)?)?);
        if request.rpc == Rpc::ReadDataSource {
            response.value = load(&request.config).map_err(|error| failure("read data source", error))?;
            return Ok(());
        }
        fail_if_listed(request, "read", &request.prior)?;
        response.value = match if only_state(request) { Ok(request.prior.clone()) } else { load(&request.prior) } {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Value::Null(Type::Dynamic),
            loaded => loaded.map_err(|error| failure("read resource", error))?,
        };
        Ok(())
    }

    /// Only the id is imported. The read that follows finds the rest, or that there is no such object.
    pub(crate) fn import(&self, request: &Request, id: &str, response: &mut Response) -> Outcome {
        response.value = request.schema.root().empty_object();
        response.set("id", request.identity.attr("id").cloned().unwrap_or(id.into()));
        Ok(())
    }

    pub(crate) fn list(&self, request: &Request, response: &mut Response) -> Outcome {
        response.results.clear();
        if only_state(request) {
            return Ok(());
        }
        let Some(listed) = self.resources.get(&request.type_name) else { return Ok(()) };
        let mut list = || {
            let schema = listed.schema().map_err(io::Error::other)?;
            let mut paths = if request.configured("id").is_null() {
                fs::read_dir(self.path(request, "")?)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?
            } else {
                vec![self.file(request, &request.config)?]
            };
            paths.sort();
            for path in paths.iter().filter(|path| path.extension().is_some_and(|suffix| suffix == "json")) {
                let object = Self::load(path)?;
                if object.resource_type.as_ref().is_none_or(|name| *name == request.type_name) {
                    response.results.push(ListResult::of(&schema, Self::typed(&schema, object)?));
                }
            }
            io::Result::Ok(())
        };
        list().map_err(|error| failure("list resources", error))
    }

    pub(crate) fn invoke(&self, request: &Request, response: &mut Response) -> Outcome {
        response.progress.push(notation::file(&request.type_name, &request.config));
        Ok(())
    }
}

/// An id with the shape of a UUID, which is the same on every run.
fn uuid(from: &str) -> String {
    let digits: String = (0..3).map(|part| Seed::of(part).and(from).to_string()).collect();
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-")
}
