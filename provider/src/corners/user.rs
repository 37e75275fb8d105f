//! `corner_user`: identity, import, listing, moves and upgrades.

use tfcorner_proto::value::{Type, Value};

use crate::modifier::Modifier;
use crate::schema::{Identity, Node};
use crate::{Behaviour, Catalog, Diagnostic, Kind, ListResult, Outcome, Request, Response, Rpc, Schema, Stored};

const TYPE: &str = "corner_user";
const TEAM: &str = "main";

/// The users who exist before any is created.
const INITIAL_USERS: [(&str, &str); 3] = [(TEAM, "first"), (TEAM, "second"), ("other", "third")];

pub fn add(catalog: &mut Catalog) {
    let about = "A user, imported by the id `TEAM/NAME` or by identity. `main/first`, `main/second` and `other/third` exist \
        from the start. A `corner_thing` can be moved to one. Version 0 of the state had `login` for `name`, and version 0 \
        of the identity had only `path`, which was the id.";
    catalog.add(Kind::Resource, TYPE, schema().describe(about), User);
    let filter = Schema::new([("team", Node::string().describe("Lists only this team. It must have a user."))]);
    catalog.add(Kind::List, TYPE, filter.describe("Lists users in order of id."), User);
}

fn schema() -> Schema {
    let fixed = |node: Node| node.modify(Modifier::RequiresReplace).describe("A change replaces the resource.");
    let members = [
        ("id", Node::id().describe("`TEAM/NAME`.")),
        ("team", fixed(Node::string().default(TEAM))),
        ("name", fixed(Node::string().required())),
        ("email", Node::string().describe("Updated in place.")),
    ];
    Schema::new(members).version(1).identity(Identity {
        version: 1,
        optional: ["team".into()].into(),
        ..Identity::of(&["team", "name"])
    })
}

fn user(team: &str, name: &str, email: Value) -> Value {
    Value::object([
        ("id", format!("{team}/{name}").into()),
        ("team", team.into()),
        ("name", name.into()),
        ("email", email),
    ])
}

/// Every user, in order of id.
fn all_users(request: &Request) -> Vec<Value> {
    let initial = INITIAL_USERS.map(|(team, name)| user(team, name, format!("{name}@example.com").into()));
    let untouched = |user: &Value| user.attr("id").is_some_and(|id| request.objects.get(TYPE, id).is_none());
    let mut users: Vec<_> = initial.into_iter().filter(untouched).chain(request.objects.all(TYPE)).collect();
    users.sort_by(|a, b| a.attr("id").cmp(&b.attr("id")));
    users
}

fn missing_attribute(name: &str) -> Diagnostic {
    Diagnostic::error("Unable to read stored state", format!("It has no usable `{name}`."))
}

struct User;

impl Behaviour for User {
    fn apply(&self, _: &Request, response: &mut Response) -> Outcome {
        let part = |name| response.value.str_attr(name).unwrap_or_default();
        response.value = user(part("team"), part("name"), response.get("email").clone());
        Ok(())
    }

    fn import(&self, request: &Request, id: &str, response: &mut Response) -> Outcome {
        let id = match request.identity.str_attr("name") {
            Some(name) => format!("{}/{name}", request.identity.str_attr("team").unwrap_or(TEAM)),
            None => id.to_owned(),
        };
        let found = all_users(request).into_iter().find(|user| user.str_attr("id") == Some(&id));
        response.value = found.ok_or_else(|| Diagnostic::error("No such user", format!("There is no user {id}.")))?;
        Ok(())
    }

    fn migrate(&self, request: &Request, stored: &Stored) -> Result<Option<Value>, Diagnostic> {
        let name = match (request.rpc, stored.type_name.as_str(), stored.version) {
            (Rpc::MoveResourceState, "corner_thing", _) => "name",
            (_, TYPE, 0) => "login",
            _ => return Ok(None),
        };
        let old = stored.untyped()?;
        let email = old.str_attr("email").map_or(Value::Null(Type::String), Value::from);
        Ok(Some(user(
            old.str_attr("team").unwrap_or(TEAM),
            old.str_attr(name).ok_or_else(|| missing_attribute(name))?,
            email,
        )))
    }

    fn migrate_identity(&self, stored: &Stored) -> Result<Option<Value>, Diagnostic> {
        if stored.version > 0 {
            return Ok(None);
        }
        let old = stored.untyped()?;
        let (team, name) =
            old.str_attr("path").and_then(|path| path.split_once('/')).ok_or_else(|| missing_attribute("path"))?;
        Ok(Some(Value::object([("team", team.into()), ("name", name.into())])))
    }

    fn list(&self, request: &Request, response: &mut Response) -> Outcome {
        let (wanted, schema) = (request.configured("team").as_str(), schema());
        let users = all_users(request).into_iter().filter(|user| wanted.is_none() || user.str_attr("team") == wanted);
        response.results = users.map(|user| ListResult::of(&schema, user)).collect();
        match wanted {
            Some(team) if response.results.is_empty() => {
                Err(Diagnostic::error("No such team", format!("Nobody is in {team}.")))
            }
            _ => Ok(()),
        }
    }
}
