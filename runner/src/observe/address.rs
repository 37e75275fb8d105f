//! The addresses of resource instances, as engines print them.

use std::collections::BTreeMap;

use tfcorner_provider::Kind;

/// The kind and type of the resource at an address such as `module.m["a.b"].data.t.n[0]`.
pub fn type_of(address: &str) -> Option<(Kind, &str)> {
    let names = names(address);
    let mut rest = &names[..];
    while let ["module" | "stack" | "component", _, inner @ ..] = rest
        && inner.len() > 1
    {
        rest = inner;
    }
    match rest {
        ["module", _] => None,
        ["data", type_name, _] => Some((Kind::Data, type_name)),
        ["ephemeral", type_name, _] => Some((Kind::Ephemeral, type_name)),
        [type_name, _] | ["resource", type_name, _] => Some((Kind::Resource, type_name)),
        _ => None,
    }
}

/// Splits at the dots that are not inside a key.
fn names(address: &str) -> Vec<&str> {
    let (mut quoted, mut escaped) = (false, false);
    let names = address.split(|c| {
        quoted ^= c == '"' && !escaped;
        escaped = quoted && c == '\\' && !escaped;
        c == '.' && !quoted
    });
    names.collect()
}

/// How the addresses of an instance's deposed objects begin.
pub fn deposed_prefix(address: &str) -> String {
    format!("{address} (deposed")
}

pub fn starting_with<'a, T>(objects: &'a BTreeMap<String, T>, prefix: &str) -> impl Iterator<Item = &'a String> {
    objects.range(prefix.to_owned()..).map(|(key, _)| key).take_while(move |key| key.starts_with(prefix))
}

/// Files an object under its address. A deposed one has a random key in the engine, and gets a number here.
pub fn insert<T>(objects: &mut BTreeMap<String, T>, address: &str, deposed: bool, object: T) {
    let mut key = address.to_owned();
    if deposed {
        let prefix = deposed_prefix(address);
        key = match starting_with(objects, &prefix).count() {
            0 => format!("{prefix})"),
            earlier => format!("{prefix} {})", earlier + 1),
        };
    }
    objects.insert(key, object);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_and_quotes_inside_keys_do_not_hide_the_type() {
        assert_eq!(type_of(r#"module.m["a.\".b"].data.t_x.n["c.d"]"#), Some((Kind::Data, "t_x")));
        assert_eq!(type_of(r#"t_x.data["\\"]"#), Some((Kind::Resource, "t_x")));
        assert_eq!(type_of("stack.s.component.c[0].data.t_x.n"), Some((Kind::Data, "t_x")));
        assert_eq!(type_of("module.m"), None);
    }
}
