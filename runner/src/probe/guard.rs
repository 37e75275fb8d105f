//! Which attributes may get no value but the user's own. A schema does not say what a string means, so this goes by
//! names, and by the look of the values.

use std::fmt;

use regex::regex;
use tfcorner_proto::value::{Type, Value};

/// Why an attribute keeps its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guard {
    Command,
    Host,
    /// An address that is data, as in a certificate, and not a place to connect to.
    Address,
    Path,
    /// Another value could name an object that is not the case's own.
    Reference,
    /// Another value could keep the object from being deleted, or let it do harm.
    Safeguard,
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Command => "a command",
            Self::Host => "a host",
            Self::Address => "an address",
            Self::Path => "a path",
            Self::Reference => "another object",
            Self::Safeguard => "a safeguard",
        })
    }
}

const COMMAND: &str = "arg args argument argv bin binary cmd command commandline entrypoint env environment exe exec \
                       executable hook inline interpreter program query run script shell sql statement stdin userdata";
const HOST: &str = "broker connection dsn endpoint gateway host hostname href image link mirror nameserver peer port \
                    proxy registry remote repo repository server socket url webhook";
const ADDRESS: &str = "addr address cidr dns domain email fqdn ip ipv4 ipv6 recipient uri";
const PATH: &str = "chdir cwd dest destination device dir directory dirname dst file filename filepath folder home \
                    kubeconfig location mount output path pathname root source src target workdir";
const REFERENCE: &str = "account arn gid guid id namespace owner parent pid project ref region tenant uid uuid zone";
const SAFEGUARD: &str = "delete deletion destroy force immutable insecure lock locked overwrite privileged protect \
                         protected protection prune public publicly purge recursive retain retention";
/// A name that ends in one of these says something of a file or a host, and does not name one.
const PROPERTY: &str = "content count days encoding format length mode permission seconds size timeout type";

/// Whether a word, or its plural, is in one of the lists above.
fn is_in(list: &str, word: &str) -> bool {
    let forms = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    list.split_whitespace().any(|listed| forms.contains(&Some(listed)))
        || word.strip_suffix("ies").is_some_and(|stem| is_in(list, &format!("{stem}y")))
}

fn words(name: &str) -> Vec<String> {
    let words = regex!("[A-Z]+[a-z0-9]*|[a-z0-9]+").find_iter(name);
    words.map(|word| word.as_str().to_lowercase()).collect()
}

/// What the name of an attribute of this type says.
pub fn of_name(name: &str, ty: &Type) -> Option<Guard> {
    let words = words(&name.replace("user_data", "userdata"));
    let has = |list| words.iter().any(|word| is_in(list, word));
    let ends_in = |list| words.last().is_some_and(|word| is_in(list, word));
    let rules = match ty.element().unwrap_or(ty) {
        Type::Bool => vec![(has(SAFEGUARD), Guard::Safeguard)],
        Type::Number => {
            vec![
                (ends_in(HOST), Guard::Host),
                (ends_in(REFERENCE), Guard::Reference),
                (has(SAFEGUARD), Guard::Safeguard),
            ]
        }
        _ => vec![
            (has(COMMAND), Guard::Command),
            (has(HOST) && !ends_in(PROPERTY), Guard::Host),
            (has(PATH) && !ends_in(PROPERTY), Guard::Path),
            (has(ADDRESS) && !ends_in(PROPERTY), Guard::Address),
            (ends_in(REFERENCE), Guard::Reference),
            (has(SAFEGUARD), Guard::Safeguard),
        ],
    };
    rules.into_iter().find(|(applies, _)| *applies).map(|(_, guard)| guard)
}

/// What the name of a type, a block or an object says of the attribute `name` inside it. In `exec { create = ... }` or
/// `server { name = ... }` it is the outer name that tells.
pub fn of_outer_name(outer: &str, name: &str, ty: &Type) -> Option<Guard> {
    if matches!(ty.element().unwrap_or(ty), Type::Bool | Type::Number) {
        return None;
    }
    match of_name(outer, ty)? {
        Guard::Command => Some(Guard::Command),
        guard if ["name", "value", "key"].contains(&name) => Some(guard),
        _ => None,
    }
}

/// What a configured value, with all inside it, looks like.
pub fn of_value(value: &Value) -> Option<Guard> {
    match value {
        // At plan time only what comes from another object is unknown.
        Value::Unknown(..) => Some(Guard::Reference),
        Value::String(text) => of_text(text),
        _ => {
            let mut entries = value.entries().into_iter().flatten().filter(|(_, entry)| !entry.is_null());
            entries.find_map(|(key, entry)| of_name(key, &entry.ty())).or_else(|| value.members().find_map(of_value))
        }
    }
}

fn of_text(text: &str) -> Option<Guard> {
    let command = regex!(
        r"^#!|&&|\|\||\$\(|^\S+ .*[|>] |^\S+ --?[a-zA-Z]|^(?:(?:ba|z)?sh|cat|cp|curl|docker|echo|git|kubectl|make|mkdir|mv|python3?|rm|sleep|ssh|sudo|touch|wget)(?: |$)"
    );
    let host = regex!(
        r"(?i)^\S*://|^localhost\b|^\S+@\S+$|^[a-z][\w.-]*:\d+$|^\d+(?:\.\d+){3}\b|^\[?[\da-f:]*::[\da-f:]*\b|^(?:[\w*-]+\.)+[a-z]{2,}\.?$"
    );
    let path = regex!(r"^(?:[.~]+$|[.~]*[/\\].|\.\w|[A-Za-z]:\\)|^\S*[/\\]\S*$|^[\w.-]+\.[A-Za-z]\w*$");
    let rules = [(command, Guard::Command), (host, Guard::Host), (path, Guard::Path)];
    rules.into_iter().find(|(pattern, _)| pattern.is_match(text)).map(|(_, guard)| guard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_what_a_value_stands_for() {
        for (name, ty, guard) in [
            ("output_path", Type::String, Some(Guard::Path)),
            ("extra_directories", Type::list(Type::String), Some(Guard::Path)),
            ("apiURL", Type::String, Some(Guard::Host)),
            ("ip_addresses", Type::list(Type::String), Some(Guard::Address)),
            ("user_data", Type::String, Some(Guard::Command)),
            ("script_content", Type::String, Some(Guard::Command)),
            ("port", Type::Number, Some(Guard::Host)),
            ("project_id", Type::Number, Some(Guard::Reference)),
            ("deletion_protection", Type::Bool, Some(Guard::Safeguard)),
            ("output_file_mode", Type::String, None),
            ("max_path_length", Type::Number, None),
            ("exclude_symlink_directories", Type::Bool, None),
        ] {
            assert_eq!(of_name(name, &ty), guard, "{name}");
        }
    }

    #[test]
    fn so_does_the_look_of_a_value() {
        let guarded = ["/var/a b", "~", "a/b", "out.zip", "db.example.com", "10.0.0.1", "::1", "db:5432", "rm -r x"];
        for text in guarded.into_iter().chain(["https://a", "echo hi", "#!/bin/sh\ntrue", "C:\\a", ".env"]) {
            assert!(of_text(text).is_some(), "{text}");
        }
        for text in ["web", "hello world", "2020-02-12T06:36:13Z", "1.5", "10s", "0644", "!#$%", "-", "a\nb/c\n"] {
            assert_eq!(of_text(text), None, "{text}");
        }
    }
}
