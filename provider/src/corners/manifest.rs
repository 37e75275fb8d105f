//! `corner_manifest`, a Kubernetes-like resource whose values have no type until they are configured.

use tfcorner_proto::value::{Path, Step, Type, Value, msgpack};

use crate::schema::Node;
use crate::{Behaviour, Catalog, Diagnostic, Kind, Outcome, Request, Response, Schema};

/// The places in a manifest that name the object, and so cannot change.
const IDENTIFYING_FIELDS: [&[&str]; 4] =
    [&["apiVersion"], &["kind"], &["metadata", "name"], &["metadata", "namespace"]];

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("id", Node::id()),
        (
            "manifest",
            Node::dynamic().required().describe(
                "An object with `metadata.name`. A change to that, `metadata.namespace`, `kind` or `apiVersion` replaces the resource.",
            ),
        ),
        (
            "object",
            Node::dynamic().computed().describe(
                "The manifest as the server holds it, with `metadata.uid` (unknown until created) and `metadata.resourceVersion` (unknown at every change).",
            ),
        ),
        ("items", Node::of(Type::list(Type::Dynamic)).describe("Dynamic values in a list.")),
        ("extras", Node::of(Type::map(Type::Dynamic)).describe("Dynamic values in a map.")),
        ("patch", Node::block([("value", Node::dynamic())]).list().describe("Dynamic values in blocks, which may differ in type.")),
        (
            "omit_type_wrapper",
            Node::bool().describe("Plans `manifest` without its type, which is the fault of hashicorp/terraform-plugin-go#133."),
        ),
    ]);
    let schema = schema.describe("A Kubernetes-like object whose result is partly known at plan.");
    catalog.add(Kind::Resource, "corner_manifest", schema, Manifest);
}

struct Manifest;

impl Behaviour for Manifest {
    fn validate(&self, request: &Request, _: &mut Response) -> Outcome {
        match find(request.configured("manifest"), &["metadata", "name"]) {
            Some(Value::String(_) | Value::Unknown(..)) => Ok(()),
            _ => Err(Diagnostic::error("Invalid manifest", "A manifest is an object with a string at metadata.name.")
                .on("manifest")),
        }
    }

    fn plan(&self, request: &Request, response: &mut Response) -> Outcome {
        let (manifest, held) = (request.configured("manifest"), request.before("object"));
        let unknown = Value::unknown(Type::String);
        let kept = |name| find(held, &["metadata", name]).unwrap_or(&unknown);
        let unchanged = with_server_metadata(manifest, kept("uid"), kept("resourceVersion"));
        response.set(
            "object",
            if unchanged == *held { unchanged } else { with_server_metadata(manifest, kept("uid"), &unknown) },
        );

        if !request.prior.is_null() {
            let moved = IDENTIFYING_FIELDS
                .into_iter()
                .filter(|place| find(manifest, place) != find(request.before("manifest"), place));
            response
                .requires_replace
                .extend(moved.map(|place| shared_path(manifest, request.before("manifest"), place)));
        }
        if request.flag("omit_type_wrapper") {
            response.raw = Some(without_wrapper(request.schema.ty(), &response.value, manifest.ty())?);
        }
        Ok(())
    }

    fn apply(&self, request: &Request, response: &mut Response) -> Outcome {
        let before = |name| find(request.before("object"), &["metadata", name]).and_then(Value::as_str);
        let uid = before("uid")
            .map_or_else(|| format!("uid-{}", response.get("id").as_str().unwrap_or_default()), Into::into);
        let version = before("resourceVersion").and_then(|version| version.parse::<u64>().ok()).unwrap_or(0);
        if request.planned.attr("object").is_some_and(|planned| !planned.is_wholly_known()) {
            let version = version.saturating_add(1).to_string();
            response.set("object", with_server_metadata(request.configured("manifest"), &uid.into(), &version.into()));
        }
        Ok(())
    }
}

/// The value at a place, or the unknown that hides it.
fn find<'a>(value: &'a Value, place: &[&str]) -> Option<&'a Value> {
    match place {
        [name, rest @ ..] if !value.is_unknown() => find(value.entries()?.get(*name)?, rest),
        _ => Some(value),
    }
}

/// The path to a place, as far as it exists with the same kinds of step in both manifests. The engine looks it up in both.
fn shared_path(mut new: &Value, mut old: &Value, place: &[&str]) -> Path {
    let mut path = vec![Step::Attribute("manifest".into())];
    for name in place {
        let step = match (new, old) {
            (Value::Object(_), Value::Object(_)) => Step::Attribute(name.to_string()),
            (Value::Map(..), Value::Map(..)) => Step::Key(name.to_string()),
            _ => break,
        };
        let Some(inner) = new.member(&step).zip(old.member(&step)) else { break };
        (new, old) = inner;
        path.push(step);
    }
    Path(path)
}

/// The manifest with the server's metadata. An unknown manifest or metadata is left untyped, since the server adds
/// attributes to it.
fn with_server_metadata(manifest: &Value, uid: &Value, version: &Value) -> Value {
    let Some(mut object) = manifest.entries().cloned() else {
        return Value::unknown(Type::Dynamic);
    };
    let metadata = object.get("metadata").and_then(Value::entries).cloned().map(|mut metadata| {
        metadata.extend([("uid".into(), uid.clone()), ("resourceVersion".into(), version.clone())]);
        Value::Object(metadata)
    });
    object.insert("metadata".into(), metadata.unwrap_or(Value::unknown(Type::Dynamic)));
    Value::Object(object)
}

/// Encodes `manifest` by its own type instead of the schema's.
fn without_wrapper(schema: &Type, planned: &Value, own: Type) -> Result<Vec<u8>, Diagnostic> {
    let Type::Object(types) = schema else { unreachable!("a schema is an object") };
    let types =
        types.iter().map(|(name, ty)| (name.clone(), if name == "manifest" { own.clone() } else { ty.clone() }));
    Ok(msgpack::encode(planned, &Type::object(types))?)
}
