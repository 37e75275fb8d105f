//! The ordinary values that a case gives an attribute. None can be read as a path, a command or a host.

use regex::regex;
use tfcorner_hcl::syntax::Expr;
use tfcorner_hcl::write::quoted;
use tfcorner_proto::value::{Type, Value};
use tfcorner_provider::declared::{Member, Nesting};

use super::item::{Form, Item};
use super::site::type_of;

/// A string that is made up, the end of one that is changed, and the key of a new entry.
pub const WORD: &str = "probe";
/// So late that nothing has expired by then.
const TIMES: [&str; 2] = ["2090-01-01T00:00:00Z", "2091-02-03T04:05:06Z"];

/// Strings with a format: the names that call for one, its look, and two examples.
const FORMATS: [(&str, &str, [&str; 2]); 5] = [
    ("rfc3339|timestamp|(^|_)(time|date|at|expires|expiry|after|before)$", r"^\d{4}-\d\d-\d\dT", TIMES),
    ("duration|timeout|interval|delay|ttl|^(create|read|update)$", r"^\d+(ms|s|m|h)$", ["1ms", "2ms"]),
    ("permission|file_mode", "^0[0-7]{3}$", ["0700", "0750"]),
    ("json|policy|document", r"^\s*\{", ["{}", "{\"probe\":1}"]),
    ("base64", "^[A-Za-z0-9+]+=+$", ["cHJvYmU=", "b3RoZXI="]),
];

fn string(text: &str) -> Item {
    Item::text(quoted(text))
}

fn format_where(test: impl Fn(&regex::Regex, &regex::Regex) -> bool) -> Option<[&'static str; 2]> {
    static COMPILED: std::sync::LazyLock<Vec<[regex::Regex; 2]>> = std::sync::LazyLock::new(|| {
        let compile = |pattern| regex::Regex::new(pattern).expect("the pattern is valid");
        FORMATS.iter().map(|(names, look, _)| [*names, *look].map(compile)).collect()
    });
    COMPILED.iter().position(|[names, look]| test(names, look)).map(|at| FORMATS[at].2)
}

/// Values for an attribute that has none, the likeliest to be accepted first.
pub fn plain(name: &str, member: &Member) -> Vec<Item> {
    let Some(ty) = &member.ty else {
        let object = Item::object(required_items(member));
        return vec![match member.nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List | Nesting::Set => Item::tuple([object]),
            Nesting::Map => Item::object([object.named(WORD)]),
        }];
    };
    plain_of(name, ty)
}

pub fn plain_of(name: &str, ty: &Type) -> Vec<Item> {
    let first = |name: &str, ty: &Type| plain_of(name, ty).swap_remove(0);
    match ty {
        Type::Bool => vec![Item::text("true"), Item::text("false")],
        Type::Number => vec![Item::text("1"), Item::text("100")],
        Type::String | Type::Dynamic => {
            let formatted = format_where(|names, _| names.is_match(name)).map(|[first, _]| first);
            formatted.into_iter().chain([WORD]).map(string).collect()
        }
        Type::List(element) | Type::Set(element) => {
            plain_of(name, element).into_iter().map(|it| Item::tuple([it])).collect()
        }
        Type::Map(element) => plain_of(name, element).into_iter().map(|it| Item::object([it.named(WORD)])).collect(),
        Type::Tuple(elements) => vec![Item::tuple(elements.iter().map(|element| first(name, element)))],
        Type::Object(fields) => vec![Item::object(fields.iter().map(|(name, ty)| first(name, ty).named(name)))],
    }
}

/// The least that a block or a nested object must hold.
pub fn required_items(member: &Member) -> Vec<Item> {
    let item = |(name, inner): (&String, &Member)| match inner.is_block {
        true => vec![plain_block(name, inner); inner.min_items as usize],
        false if inner.required => vec![plain(name, inner).swap_remove(0).named(name)],
        false => Vec::new(),
    };
    member.members.iter().flat_map(item).collect()
}

pub fn plain_block(name: &str, member: &Member) -> Item {
    let labels: &[&str] = if member.nesting == Nesting::Map { &[WORD] } else { &[] };
    Item::block(name, labels, required_items(member))
}

/// Values other than `value`, which `written` gives, the likeliest to be accepted first.
pub fn other(name: &str, member: &Member, written: &Item, value: &Value) -> Vec<Item> {
    let number = |by: i64| match (written.parsed(), value.as_number().and_then(|it| it.to_i64()?.checked_add(by))) {
        (Some(Expr::Number(_)), Some(sum)) => Item::text(sum.to_string()),
        _ => Item::text(format!("{} {} 1", written.operand(), if by < 0 { '-' } else { '+' })),
    };
    match value {
        Value::Bool(flag) => vec![Item::text((!flag).to_string())],
        Value::Number(_) => vec![number(1), number(-1)],
        Value::String(text) => other_strings(written, text),
        Value::List(..) | Value::Set(..) | Value::Map(..) if member.ty.is_some() => {
            let element = type_of(member).element().cloned().unwrap_or(Type::Dynamic);
            let element = value.members().next().map_or(element, Value::ty);
            let longer = plain_of(name, &element).into_iter().map(|new| with_element(written, value, new));
            let shorter = Some(written).filter(|it| it.items.len() > 1);
            longer.chain(shorter.map(|it| Item { items: it.items[1..].to_vec(), ..it.clone() })).collect()
        }
        Value::Tuple(_) | Value::Object(_) if member.ty == Some(Type::Dynamic) => {
            vec![with_element(written, value, string(WORD))]
        }
        // The attributes of an object are sites of their own.
        _ => Vec::new(),
    }
}

fn other_strings(written: &Item, text: &str) -> Vec<Item> {
    if let Some(examples) = format_where(|_, look| look.is_match(text)) {
        return examples.into_iter().filter(|example| *example != text).take(1).map(string).collect();
    }
    let suffix = if regex!(r"^\d+$").is_match(text) { "1" } else { WORD };
    // Only what the user wrote out is written out again, since a variable may hold a secret.
    vec![match written.parsed() {
        Some(Expr::String(own)) => string(&(own + suffix)),
        _ => Item::text(format!("\"${{{}}}{suffix}\"", written.spelt())),
    }]
}

/// The collection `written`, whose value is like `value`, with one more element.
pub fn with_element(written: &Item, value: &Value, element: Item) -> Item {
    let mut longer = written.clone();
    match written.form {
        Form::Tuple => longer.items.push(element.named("")),
        Form::Object => longer.items.push(element.named(&format!("{WORD}_{}", written.items.len() + 1))),
        _ if value.entries().is_some() => {
            return Item::text(format!("merge({}, {{ {WORD} = {} }})", written.spelt(), element.spelt()));
        }
        _ => return Item::text(format!("concat([for it in {} : it], [{}])", written.spelt(), element.spelt())),
    }
    longer
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::guard;

    #[test]
    fn no_made_up_string_looks_like_a_path_a_command_or_a_host() {
        for text in FORMATS.iter().flat_map(|(.., examples)| *examples).chain([WORD]) {
            assert_eq!(guard::of_value(&text.into()), None, "{text}");
        }
    }

    #[test]
    fn the_value_of_a_variable_is_not_written_out() {
        let changed = other("a", &Member::of(Type::String), &Item::text("var.a"), &"hunter2".into());
        assert_eq!(changed, [Item::text("\"${var.a}probe\"")]);
    }
}
