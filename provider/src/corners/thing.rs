//! `corner_thing`, the everyday resource.

use crate::schema::Node;
use crate::{Catalog, DefaultBehaviour, Kind, Schema};

pub fn add(catalog: &mut Catalog) {
    let schema = Schema::new([
        ("id", Node::id()),
        ("name", Node::string().describe("Updated in place.")),
        ("value", Node::dynamic().describe("Anything. Updated in place.")),
    ]);
    catalog.add(
        Kind::Resource,
        "corner_thing",
        schema.describe("The everyday resource. It has no surprises."),
        DefaultBehaviour,
    );
}
