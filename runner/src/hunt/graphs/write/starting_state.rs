//! The state that an engine would have after the first step of a history, written without launching one.

use serde_json::{Value as Json, json};
use tfcorner_model::address::InstanceKey;

use super::names::{Names, REPLACING};
use crate::hunt::graphs::model::{Attribute, Edit, Graph, Id, Kind, Pick, Step, Via};
use crate::hunt::graphs::state::State;

/// The key of each part of a path.
type Keys = Vec<Option<InstanceKey>>;

/// The state after `start`, with the tainted and deposed objects that it asks for.
pub fn starting_state(start: &Step, names: &Names) -> State {
    let (graph, mut state) = (&start.graph, State::default());
    let values = Values { graph, names };
    for (id, node) in &graph.nodes {
        match node.kind {
            Kind::Managed | Kind::Data => {
                let path = graph.path(*id);
                let modules = instances(graph, &path[..path.len() - 1], Keys::new());
                let resources =
                    modules.iter().enumerate().map(|(at, keys)| resource(start, values, *id, keys, at == 0));
                state.resources.extend(resources.filter(|resource| resource["instances"] != json!([])));
            }
            Kind::Output => {
                let output = json!({ "value": values.input(*id, &[None]), "type": "string" });
                state.outputs.insert(names.label(graph, *id), output);
            }
            Kind::Ephemeral | Kind::Module | Kind::Local | Kind::Provider | Kind::Check | Kind::Action => {}
        }
    }
    state
}

/// The keys of each instance at the end of `path`, where `start` holds the keys that lead to its beginning.
fn instances(graph: &Graph, path: &[Id], start: Keys) -> Vec<Keys> {
    path.iter().fold(vec![start], |outer, id| {
        let extended = |keys: Keys| graph.repeat(*id).keys().into_iter().map(move |key| [&keys[..], &[key]].concat());
        outer.into_iter().flat_map(extended).collect()
    })
}

/// A resource in one instance of its module.
fn resource(start: &Step, values: Values, id: Id, module: &Keys, is_first_module: bool) -> Json {
    let Values { graph, names } = values;
    let mut objects: Vec<_> =
        instances(graph, &[id], module.clone()).iter().map(|keys| object(values, id, keys)).collect();
    if is_first_module && start.events.contains(&Edit::Depose(id)) {
        let mut deposed = objects[0].clone();
        deposed["deposed"] = "00000001".into();
        deposed["attributes"]["id"] = format!("<{}>", names.of(format!("deposed_{id}"))).into();
        objects.push(deposed);
    }
    if is_first_module && start.events.contains(&Edit::Taint(id)) {
        objects[0]["status"] = "tainted".into();
    }
    let alias = graph.provider(id).map(|provider| format!(".{}", names.label(graph, provider))).unwrap_or_default();
    json!({
        "module": graph[id].parent.map(|parent| names.keyed(graph, &graph.path(parent), module).to_string()),
        "mode": if graph[id].kind == Kind::Data { "data" } else { "managed" },
        "type": names.type_name(&graph[id]),
        "name": names.label(graph, id),
        "provider": format!("provider[\"hashicorp/box\"]{alias}"),
        "instances": objects,
    })
}

fn object(values: Values, id: Id, keys: &Keys) -> Json {
    let Values { graph, names } = values;
    let mut object = json!({
        "schema_version": 0,
        "attributes": { "id": values.id(id, keys), "input": values.input(id, keys) },
    });
    match keys.last() {
        Some(Some(InstanceKey::Index(index))) => object["index_key"] = (*index).into(),
        Some(Some(InstanceKey::Name(name))) => object["index_key"] = name.as_str().into(),
        _ => {}
    }
    if graph[id].kind == Kind::Managed {
        let resources = graph.dependencies(id).into_iter().filter(|other| graph[*other].kind.is_resource());
        object["dependencies"] = resources.map(|other| names.address(graph, other).to_string()).collect();
        object["create_before_destroy"] = graph.creates_first(id).into();
        object["attributes"]["name"] = names.of(id).into();
        object["attributes"][REPLACING] = values.string(id, keys, Via::Replacing, graph[id].replacements).into();
    }
    object
}

/// Evaluates the expressions that `references` spells.
#[derive(Clone, Copy)]
struct Values<'a> {
    graph: &'a Graph,
    names: &'a Names,
}

impl Values<'_> {
    /// The brackets keep one id from being a part of another.
    fn id(self, id: Id, keys: &[Option<InstanceKey>]) -> String {
        match self.graph[id].kind {
            Kind::Managed => format!("<{}>", self.names.keyed(self.graph, &self.graph.path(id), keys)).replace('"', ""),
            _ => "read".to_owned(),
        }
    }

    fn input(self, id: Id, keys: &[Option<InstanceKey>]) -> String {
        self.string(id, keys, Via::Input, self.graph[id].updates).unwrap_or("v0".to_owned())
    }

    fn string(self, id: Id, keys: &[Option<InstanceKey>], via: Via, version: usize) -> Option<String> {
        let constant = (version > 0).then(|| format!("v{version}"));
        let read = self.graph[id].links_via(via).map(|(to, _)| self.read(id, keys, to));
        constant.into_iter().chain(read).reduce(|left, right| format!("{left}-{right}"))
    }

    fn read(self, from: Id, keys: &[Option<InstanceKey>], to: Id) -> String {
        let (reader, read) = self.graph.parted(from, to);
        let shared = keys.len() - reader.len();
        let mut outermost = instances(self.graph, &read[..1], keys[..shared].to_vec());
        match self.graph.pick(from, to) {
            Pick::All => {}
            Pick::First => outermost.truncate(1),
            Pick::Same => outermost.retain(|theirs| theirs[shared] == keys[shared]),
        }
        self.joined(outermost, &read[1..], to, self.graph[from].links[&to].attribute)
    }

    /// What `to` gives, through the `rest` of its path from each of these instances.
    fn joined(self, outer: Vec<Keys>, rest: &[Id], to: Id, attribute: Attribute) -> String {
        let value = |keys: Keys| match rest {
            [] if attribute == Attribute::Input || self.graph[to].kind == Kind::Local => self.input(to, &keys),
            [] => self.id(to, &keys),
            [next, rest @ ..] => self.joined(instances(self.graph, &[*next], keys), rest, to, attribute),
        };
        outer.into_iter().map(value).collect::<Vec<_>>().join(",")
    }
}
