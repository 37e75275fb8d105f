//! Reads `attribute` and `block` blocks into the members of a schema, new or already there.

use std::collections::BTreeSet;

use tfcorner_model::suggest;
use tfcorner_proto::value::Type;
use tfcorner_provider::custom::CustomType;
use tfcorner_provider::declared::{Member, Nesting, Replace};

use crate::document::{Block, Body, Decode};

const NESTINGS: [(&str, Nesting); 5] = [
    ("single", Nesting::Single),
    ("list", Nesting::List),
    ("set", Nesting::Set),
    ("map", Nesting::Map),
    ("group", Nesting::Group),
];

/// Names that an engine reads itself at the top of a resource.
const RESERVED: [&str; 7] = ["count", "for_each", "depends_on", "lifecycle", "provider", "provisioner", "connection"];

/// Overwrites `field` if the key is given.
pub fn update<T: Decode>(body: &mut Body, key: &'static str, field: &mut T) {
    if let Some(value) = body.get(key) {
        *field = value;
    }
}

/// The same for a field that may be unset.
fn update_optional<T: Decode>(body: &mut Body, key: &'static str, field: &mut Option<T>) {
    *field = body.get(key).or(field.take());
}

/// Reads the members of `parent`, and says whether they are sound. If it `existed` before, a new one must say what
/// it is, so that a misspelt name is not taken for one.
pub fn read(parent: &mut Member, body: &mut Body, existed: bool, is_top: bool) -> bool {
    let (mut seen, mut sound) = (BTreeSet::new(), true);
    for block in body.blocks(&["attribute", "block"]) {
        let Some((name, at)) = block.label("NAME") else { continue };
        let is_block = block.kind() == "block";
        let known = parent.members.remove(name);
        let wrong = if !seen.insert(name) {
            Some(format!("`{name}` is declared twice"))
        } else if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_') {
            Some("engines accept only lower-case letters, digits and `_` in a name".to_owned())
        } else if is_top && known.is_none() && RESERVED.contains(&name) {
            Some(format!("engines keep the name `{name}` for themselves"))
        } else if is_block && !parent.is_block {
            Some("an attribute holds only attributes, not blocks".to_owned())
        } else if known.as_ref().is_some_and(|known| known.is_block != is_block) && !says_what_it_is(&block) {
            Some(format!("`{name}` is {}", if is_block { "an `attribute`" } else { "a `block`" }))
        } else {
            None
        };
        if let Some(wrong) = wrong {
            block.report(at.problem(wrong));
            continue;
        } else if existed && known.is_none() && !says_what_it_is(&block) {
            let advice = suggest::advice(name, parent.members.keys().map(String::as_str));
            let help = format!("{advice}; to add it, give its `type` or `nesting`");
            block.report(at.problem(format!("there is no `{name}` to change")).help(help));
            continue;
        }
        let mut body = block.body();
        if body.get("removed") == Some(true) {
            continue;
        }
        match member(known.filter(|known| known.is_block == is_block), is_block, is_top, &mut body) {
            Some(member) => drop(parent.members.insert(name.to_owned(), member)),
            None => sound = false,
        }
    }
    sound
}

fn says_what_it_is(block: &Block) -> bool {
    let mut body = block.body();
    let says = body.attribute("type").or(body.attribute("nesting")).is_some();
    body.abandon();
    says
}

fn member(known: Option<Member>, is_block: bool, is_top: bool, body: &mut Body) -> Option<Member> {
    let existed = known.is_some();
    let new =
        || Member { is_block, nesting: if is_block { Nesting::List } else { Nesting::Single }, ..Member::default() };
    let mut member = known.unwrap_or_else(new);
    let nesting = body.attribute("nesting").and_then(|key| key.choice(&NESTINGS));
    if is_block {
        for (key, field) in [("min_items", &mut member.min_items), ("max_items", &mut member.max_items)] {
            *field = body.get::<u64>(key).map_or(*field, |count| count.try_into().unwrap_or(u32::MAX));
        }
        update(body, "computed_in_schema", &mut member.computed_in_schema);
        if is_top {
            update(body, "computed", &mut member.computed);
        }
    } else {
        attribute(&mut member, body, nesting.is_some());
    }
    member.nesting = nesting.unwrap_or(member.nesting);
    update_optional(body, "deprecated", &mut member.deprecated);
    let customs = CustomType::ALL.map(|custom| (custom.name, custom.name));
    let custom = body.attribute("custom_type").and_then(|key| key.choice(&customs));
    member.custom_type = custom.map(str::to_owned).or(member.custom_type);
    if let Some(key) = body.attribute("requires_replace") {
        let conditions = [("if_configured", Replace::IfConfigured), ("if_removed", Replace::IfRemoved)];
        member.requires_replace = match bool::decode(&key) {
            Ok(always) => {
                if always {
                    Replace::Always
                } else {
                    Replace::Never
                }
            }
            Err(_) => key.choice(&conditions).unwrap_or_default(),
        };
    }
    let had_members = existed && !member.members.is_empty();
    if !read(&mut member, body, had_members, false) {
        return None;
    }
    if !is_block && member.ty.is_none() && member.members.is_empty() && nesting.is_none() {
        member.ty = Some(Type::String);
    }
    let Some(flaw) = member.flaw() else { return Some(member) };
    body.report(body.at.problem(flaw));
    None
}

fn attribute(member: &mut Member, body: &mut Body, is_nested: bool) {
    match body.get("type") {
        Some(_) if is_nested => body.report(body.at.problem("give `type` or `nesting`, not both")),
        Some(ty) => (member.ty, member.nesting, member.members) = (Some(ty), Nesting::Single, Default::default()),
        None if is_nested => member.ty = None,
        None => {}
    }
    let [required, optional, computed] = ["required", "optional", "computed"].map(|key| body.get::<bool>(key));
    let now_required = required == Some(true);
    member.required = required.unwrap_or(member.required && optional != Some(true) && computed != Some(true));
    member.computed = computed.unwrap_or(member.computed && !now_required);
    member.optional = optional.unwrap_or(member.optional && !now_required) || !(member.required || member.computed);
    if !member.computed && member.default.is_none() {
        (member.use_state_for_unknown, member.planned, member.applied) = (false, None, None);
    }
    update(body, "sensitive", &mut member.sensitive);
    update(body, "write_only", &mut member.write_only);
    update(body, "use_state_for_unknown", &mut member.use_state_for_unknown);
    update_optional(body, "default", &mut member.default);
    update_optional(body, "planned", &mut member.planned);
    update_optional(body, "applied", &mut member.applied);
}
