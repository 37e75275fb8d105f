//! Values that must not be stored: the ephemeral `corner_secret`, and the write-only attributes of
//! `corner_vault`.

use std::time::SystemTime;

use tfcorner_proto::value::Value;

use crate::schema::Node;
use crate::{Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Response, Schema, Stored};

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
        (
            "revision",
            Node::number().describe("A change sends the passwords again; a change of password alone plans nothing."),
        ),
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
    fn read(&self, request: &Request, response: &mut Response) -> Outcome {
        let name = request.configured("name").as_str().unwrap_or_default();
        if name == "missing" {
            return Err(Diagnostic::error("No such secret", "Give any other name.").on("name"));
        }
        response.set("value", format!("secret-of-{name}"));
        response.private = b"opened".into();
        response.renew_at = request.flag("renew").then(SystemTime::now);
        Ok(())
    }

    fn renew(&self, _: &Request, response: &mut Response) -> Outcome {
        response.private = b"renewed".into();
        Ok(())
    }
}

struct Vault;

impl Behaviour for Vault {
    fn migrate(&self, request: &Request, stored: &Stored) -> Result<Option<Value>, Diagnostic> {
        if stored.type_name != "corner_fallible" {
            return Ok(None);
        }
        let old = stored.untyped()?;
        let mut moved = request.schema.root().empty_object().entries().cloned().unwrap_or_default();
        for (to, from) in [("id", "id"), ("password", "key")] {
            if let Some(value) = old.attr(from) {
                moved.insert(to.into(), value.clone());
            }
        }
        Ok(Some(Value::Object(moved)))
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        let holders = request.configured("login").elements().unwrap_or_default().iter().chain([&request.config]);
        let passwords = holders.filter_map(|holder| holder.str_attr("password"));
        response.set("received", passwords.flat_map(str::chars).map(|_| 1).sum::<i64>());
        Ok(())
    }
}
