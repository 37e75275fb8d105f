//! Which attributes a real provider's schema marks. That is known only once the provider has been started.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Step, Type, Value};
use tfcorner_provider::Schema;
use tfcorner_provider::declared::{Member, Nesting};

/// The members that lead to a sensitive attribute. `None` if there is none.
pub(super) fn sensitive_members(schema: &Schema) -> Option<Member> {
    let mut root = Member::default();
    for path in schema.sensitive_paths(&sample(schema.ty())) {
        let mut member = &mut root;
        for step in path.0 {
            match step {
                Step::Attribute(name) | Step::Key(name) if name.is_empty() => member.nesting = Nesting::Map,
                Step::Attribute(name) | Step::Key(name) => member = member.members.entry(name).or_default(),
                Step::Index(_) => {}
            }
        }
        member.sensitive = true;
    }
    (!root.members.is_empty()).then_some(root)
}

/// A value that has every attribute, and one element in each collection. The key of a map's is empty.
fn sample(ty: &Type) -> Value {
    match ty {
        Type::Object(attributes) => Value::object(attributes.iter().map(|(name, ty)| (name.clone(), sample(ty)))),
        Type::List(element) => Value::List(Type::clone(element), vec![sample(element)]),
        Type::Set(element) => Value::set(Type::clone(element), [sample(element)]),
        Type::Map(element) => Value::Map(Type::clone(element), BTreeMap::from([(String::new(), sample(element))])),
        other => Value::unknown(other.clone()),
    }
}
