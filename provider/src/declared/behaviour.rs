//! The behaviour of a declared type: the shared lifecycle, with its declaration's edits applied.

use std::sync::Arc;

use tfcorner_proto::value::{Path, Step, Value, json};

use super::{DeclaredType, Edits, edit, mock};
use crate::{Behaviour, Diagnostic, Outcome, Request, Response, Rpc, Stored};

pub struct DeclaredBehaviour {
    pub declared: Arc<DeclaredType>,
    pub legacy: bool,
    pub files: Option<mock::Files>,
}

/// An edit whose path the object lacks, such as `rule[0].name` when there are no rules, is skipped.
fn apply_edits(request: &Request, response: &mut Response, edits: &Edits) -> Outcome {
    edit::set(request.schema.root(), &mut response.value, edits);
    Ok(())
}

impl DeclaredBehaviour {
    fn with_files(&self, hook: impl FnOnce(&mock::Files) -> Outcome) -> Outcome {
        self.files.as_ref().map_or(Ok(()), hook)
    }
}

impl Behaviour for DeclaredBehaviour {
    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        response.legacy_type_system = self.legacy;
        if self.declared.accepts_proposed && !request.prior.is_null() {
            response.value = request.schema.root().blank(&request.planned, &|node| node.write_only);
        }
        // The old SDK lets a provider compute blocks, which engines accept only from a legacy provider.
        for (name, _) in self.declared.root.members.iter().filter(|(_, member)| member.is_block && member.computed) {
            response.legacy_type_system = true;
            let node = request.schema.root().child(&Step::Attribute(name.clone()));
            if let Some(node) = node.filter(|node| *request.configured(name) == node.absent()) {
                response.set(name, request.prior.attr(name).cloned().unwrap_or(Value::unknown(node.ty().clone())));
            }
        }
        self.with_files(|files| files.plan(request, response))?;
        apply_edits(request, response, &self.declared.plan)
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        response.legacy_type_system = self.legacy;
        self.with_files(|files| files.apply(request, response))?;
        apply_edits(request, response, &self.declared.apply)
    }

    fn delete(&self, request: &Request, response: &mut Response) -> Outcome {
        response.legacy_type_system = self.legacy;
        self.with_files(|files| files.delete(request, response))
    }

    fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        self.with_files(|files| files.read(request, response))?;
        apply_edits(request, response, &self.declared.read)
    }

    fn import(&self, request: &Request, id: &str, response: &mut Response) -> Outcome {
        self.with_files(|files| files.import(request, id, response))?;
        apply_edits(request, response, &self.declared.import)
    }

    fn list(&self, request: &Request, response: &mut Response) -> Outcome {
        self.with_files(|files| files.list(request, response))
    }

    fn invoke(&self, request: &Request, response: &mut Response) -> Outcome {
        self.with_files(|files| files.invoke(request, response))
    }

    fn migrate(&self, request: &Request, stored: &Stored) -> Result<Option<Value>, Diagnostic> {
        let DeclaredType { upgrade, moves_from, version, .. } = &*self.declared;
        let applies = match request.rpc {
            Rpc::MoveResourceState => moves_from.contains(&stored.type_name),
            _ => stored.version < *version,
        };
        if !applies {
            return Ok(None);
        }
        let mut state: serde_json::Map<_, _> = json::parse(&stored.json)?;
        let renamed = upgrade.rename.iter().filter_map(|(old, new)| Some((new.clone(), state.remove(old)?)));
        let renamed: Vec<_> = renamed.collect();
        state.extend(renamed);
        // An attribute that `upgrade.set` overwrites may have had another type.
        state.retain(|name, _| upgrade.set.iter().all(|(path, _)| *path != Path(vec![Step::Attribute(name.clone())])));

        let json = serde_json::Value::Object(state).to_string().into_bytes();
        let renamed = Stored { type_name: stored.type_name.clone(), version: stored.version, json };
        let mut state = renamed.typed(&request.type_name, request.schema.ty())?;
        edit::set(request.schema.root(), &mut state, &upgrade.set);
        Ok(Some(state))
    }
}
