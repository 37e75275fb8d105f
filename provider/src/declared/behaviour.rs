//! The behaviour of a declared type: the shared lifecycle, with what its declaration says laid over it.

use std::sync::Arc;

use tfcorner_proto::value::{Path, Step, Value, json};

use super::{DeclaredType, Edits, edit, mock};
use crate::{Answer, Behaviour, Diagnostic, Outcome, Request, Rpc, lifecycle};

pub struct Conduct {
    pub declared: Arc<DeclaredType>,
    pub legacy: bool,
    pub files: Option<mock::Files>,
}

/// An object may lack a place that the schema allows, such as the first of no blocks. That edit is left out.
fn lay_over(request: &Request, answer: &mut Answer, edits: &Edits) -> Outcome {
    edit::set(request.schema.root(), &mut answer.value, edits);
    Ok(())
}

impl Conduct {
    fn with_files(&self, hook: impl FnOnce(&mock::Files) -> Outcome) -> Outcome {
        self.files.as_ref().map_or(Ok(()), hook)
    }
}

impl Behaviour for Conduct {
    fn plan(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.legacy_type_system = self.legacy;
        if self.declared.accepts_proposed && !request.prior.is_null() {
            answer.value = request.schema.root().blank(&request.planned, &|node| node.write_only);
        }
        // The old SDK lets a provider compute blocks, which engines accept only from a legacy provider.
        for (name, _) in self.declared.root.members.iter().filter(|(_, member)| member.is_block && member.computed) {
            answer.legacy_type_system = true;
            let node = request.schema.root().child(&Step::Attribute(name.clone()));
            if let Some(node) = node.filter(|node| *request.configured(name) == node.absent()) {
                answer.set(name, request.prior.attr(name).cloned().unwrap_or(Value::unknown(node.ty().clone())));
            }
        }
        self.with_files(|files| files.plan(request, answer))?;
        lay_over(request, answer, &self.declared.plan)
    }

    fn apply(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.legacy_type_system = self.legacy;
        self.with_files(|files| files.apply(request, answer))?;
        lay_over(request, answer, &self.declared.apply)
    }

    fn delete(&self, request: &Request, answer: &mut Answer) -> Outcome {
        answer.legacy_type_system = self.legacy;
        self.with_files(|files| files.delete(request, answer))
    }

    fn read(&self, request: &Request, answer: &mut Answer) -> Outcome {
        self.with_files(|files| files.read(request, answer))?;
        lay_over(request, answer, &self.declared.read)
    }

    fn import(&self, request: &Request, answer: &mut Answer) -> Outcome {
        self.with_files(|files| files.import(request, answer))?;
        lay_over(request, answer, &self.declared.import)
    }

    fn list(&self, request: &Request, answer: &mut Answer) -> Outcome {
        self.with_files(|files| files.list(request, answer))
    }

    fn invoke(&self, request: &Request, answer: &mut Answer) -> Outcome {
        self.with_files(|files| files.invoke(request, answer))
    }

    fn migrate(&self, request: &Request) -> Result<Option<Value>, Diagnostic> {
        let DeclaredType { upgrade, moves_from, version, .. } = &*self.declared;
        let applies = match request.rpc {
            Rpc::MoveResourceState => moves_from.contains(&request.stored.type_name),
            _ => request.stored.version < *version,
        };
        if !applies {
            return Ok(None);
        }
        let mut stored: serde_json::Map<_, _> = json::parse(&request.stored.json)?;
        let renamed = upgrade.rename.iter().filter_map(|(old, new)| Some((new.clone(), stored.remove(old)?)));
        let renamed: Vec<_> = renamed.collect();
        stored.extend(renamed);
        // An attribute that is set anew may have had another type.
        stored.retain(|name, _| upgrade.set.iter().all(|(path, _)| *path != Path(vec![Step::Attribute(name.clone())])));

        let mut request = request.clone();
        request.stored.json = serde_json::Value::Object(stored).to_string().into_bytes();
        let mut state = lifecycle::stored(&request, request.schema.ty())?;
        edit::set(request.schema.root(), &mut state, &upgrade.set);
        Ok(Some(state))
    }
}
