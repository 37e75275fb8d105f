//! Values that must not be stored: the ephemeral `corner_secret`, and the write-only attributes of
//! `corner_vault`.

use std::time::SystemTime;

use tfcorner_proto::value::Value;

use crate::schema::Node;
use crate::{Answer, Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Schema};

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("name", Node::string().required().describe("Any name but `\"missing\"`, which cannot be opened.")),
        ("renew", Node::bool().describe("`true` asks to be renewed once, straight away.")),
        ("value", Node::string().computed().sensitive().describe("`secret-of-` and the name.")),
    ]);
    let about = "A lease on a secret. Its private state is `opened`, and then `renewed`.";
    catalog.add(Kind::Ephemeral, "corner_secret", schema.describe(about), Secret);

    let schema = Schema::new([
        ("id", Node::id()),
        ("password", Node::string().write_only()),
        ("login", Node::block([("user", Node::string()), ("password", Node::string().write_only())]).list()),
        ("revision", Node::number().describe("A change sends the passwords again; theirs alone is no change.")),
        ("received", Node::number().computed().describe("How many characters of password the last apply was sent.")),
    ]);
    catalog.add(
        Kind::Resource,
        "corner_vault",
        schema.describe("Takes passwords that no plan or state may hold. A `corner_fallible` can be moved to one, with `key` as the password."),
        Vault,
    );
}

struct Secret;

impl Behaviour for Secret {
    fn read(&self, request: &Request, answer: &mut Answer) -> Outcome {
        let name = request.configured("name").as_str().unwrap_or_default();
        if name == "missing" {
            return Err(Diagnostic::error("No such secret", "Give any other name.").on("name"));
        }
        answer.set("value", format!("secret-of-{name}"));
        answer.private = b"opened".into();
        answer.renew_at = request.flag("renew").then(SystemTime::now);
        Ok(())
    }

    fn renew(&self, _: &Request, answer: &mut Answer) -> Outcome {
        answer.private = b"renewed".into();
        Ok(())
    }
}

struct Vault;

impl Behaviour for Vault {
    fn migrate(&self, request: &Request) -> Result<Option<Value>, Diagnostic> {
        if request.stored.type_name != "corner_fallible" {
            return Ok(None);
        }
        let old = request.stored.untyped()?;
        let mut moved = request.schema.root().empty_object().entries().cloned().unwrap_or_default();
        for (to, from) in [("id", "id"), ("password", "key")] {
            moved.extend(old.attr(from).map(|value| (to.into(), value.clone())));
        }
        Ok(Some(Value::Object(moved)))
    }

    fn apply(&self, request: &Request, answer: &mut Answer) -> Outcome {
        let holders = request.configured("login").elements().unwrap_or_default().iter().chain([&request.config]);
        let passwords = holders.filter_map(|holder| holder.str_attr("password"));
        answer.set("received", passwords.flat_map(str::chars).map(|_| 1).sum::<i64>());
        Ok(())
    }
}
