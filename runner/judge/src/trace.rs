//! The provider's calls as `--trace` shows them: decoded, in Terraform's notation, with sensitive values masked.

use std::collections::BTreeMap;

use tfcorner_model::diagnostic::Phase;
use tfcorner_proto::value::{Marked, Path, Step, Value};
use tfcorner_provider::Call;

use crate::secrets::Secrets;

/// A value longer than this is spread over lines.
const WIDTH: usize = 100;

/// An entry of several lines for each call, in which what is marked or among `secrets` is hidden.
pub fn entries(calls: &[(Phase, Call)], secrets: &Secrets) -> Vec<String> {
    spelt(calls, &secrets.marker())
}

/// The same with nothing hidden.
pub fn revealed_entries(calls: &[(Phase, Call)]) -> Vec<String> {
    spelt(calls, &|message| message.value.clone().into())
}

fn spelt(calls: &[(Phase, Call)], with_marks: &dyn Fn(&Marked) -> Marked) -> Vec<String> {
    let mut connections = BTreeMap::new();
    let entry = |(phase, call): &(Phase, Call)| {
        let next = connections.len() + 1;
        let connection = *connections.entry(call.connection).or_insert(next);
        let subject = call.type_name.as_ref().map_or(String::new(), |name| format!(" {name}"));
        let header = format!("{}{subject} ({}, connection {connection})", call.rpc, phase.name());
        let unanswered = call.response.value.is_null().then(|| "< no answer".to_owned());
        let (request, response) = (with_marks(&call.request), with_marks(&call.response));
        let lines = [header].into_iter().chain(fields('>', &request)).chain(fields('<', &response)).chain(unanswered);
        lines.collect::<Vec<_>>().join("\n  ")
    };
    calls.iter().map(entry).collect()
}

/// The fields that say something. A null state does: it is what tells a create or a delete from an update.
fn fields(arrow: char, message: &Marked) -> impl Iterator<Item = String> {
    let says_something = |name: &str, value: &Value| match value {
        Value::Null(_) => name.ends_with("_state"),
        Value::Bool(flag) => *flag || name == "result",
        _ if name == "result" => true,
        _ => name != "type_name" && value.as_str() != Some("") && value.elements().is_none_or(|all| !all.is_empty()),
    };
    let names = message.value.entries().into_iter().flatten().filter(move |(name, value)| says_something(name, value));
    names.filter_map(move |(name, _)| {
        let value = message.at(&Path(vec![Step::Attribute(name.clone())]))?;
        let flat = value.to_string();
        let text = if flat.len() > WIDTH { format!("{value:#}").replace('\n', "\n    ") } else { flat };
        Some(format!("{arrow} {name} = {text}"))
    })
}
