//! The addresses of resources, modules and components, as engines print them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

use tfcorner_proto::value::{Path, Step, Value};
use tfcorner_provider::Kind;

/// A module, component or resource, or an instance of one, such as `module.m["a"].data.t.n[0]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    /// The way from the root.
    pub calls: Vec<Call>,
    /// `None` in the address of a module or component.
    pub resource: Option<Resource>,
    /// Which of the instance's deposed objects is meant, from 1.
    pub deposed: Option<usize>,
}

/// One `module.NAME[KEY]` of an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// What is called.
    pub kind: CallKind,
    /// The label of its block.
    pub name: String,
    /// The instance, if one is named.
    pub key: Option<InstanceKey>,
}

/// The kinds of block that bring in another directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CallKind {
    /// A `module` block.
    Module,
    /// A stack's `component` block.
    Component,
    /// A stack's `stack` block.
    Stack,
}

/// The end of an address that names a resource, a data source or an action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    /// The kind of its block.
    pub kind: Kind,
    /// Such as `corner_thing`.
    pub type_name: String,
    /// The second label of its block.
    pub name: String,
    /// The instance, if one is named.
    pub key: Option<InstanceKey>,
}

/// What stands in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstanceKey {
    /// Under `count`.
    Index(usize),
    /// Under `for_each`.
    Name(String),
    /// `[*]`, by which a stack's plan stands for instances that are not known yet.
    Unknown,
}

const PREFIXES: [(&str, Kind); 5] = [
    ("resource", Kind::Resource),
    ("data", Kind::Data),
    ("ephemeral", Kind::Ephemeral),
    ("list", Kind::List),
    ("action", Kind::Action),
];

impl CallKind {
    const ALL: [Self; 3] = [Self::Module, Self::Component, Self::Stack];

    /// The type of its block, with which its address begins.
    pub fn name(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Component => "component",
            Self::Stack => "stack",
        }
    }

    /// The kind whose block has this type.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

impl Address {
    /// Whether `object` is this or lies in it. Where this has no key, it stands for every instance.
    pub fn covers(&self, object: &Self) -> bool {
        let covers = |ours: &Option<InstanceKey>, theirs: &Option<InstanceKey>| ours.is_none() || ours == theirs;
        let leads_there = self.calls.len() <= object.calls.len()
            && (self.calls.iter().zip(&object.calls)).all(|(ours, theirs)| {
                (ours.kind, &ours.name) == (theirs.kind, &theirs.name) && covers(&ours.key, &theirs.key)
            });
        leads_there
            && match (&self.resource, &object.resource) {
                (None, _) => true,
                (Some(_), None) => false,
                (Some(ours), Some(theirs)) => {
                    self.calls.len() == object.calls.len()
                        && (ours.kind, &ours.type_name, &ours.name) == (theirs.kind, &theirs.type_name, &theirs.name)
                        && covers(&ours.key, &theirs.key)
                        && (self.deposed.is_none() || self.deposed == object.deposed)
                }
            }
    }

    /// Those of `objects` whose addresses this covers.
    pub fn covered<'a, T>(&self, objects: &'a BTreeMap<String, T>) -> impl Iterator<Item = &'a T> {
        // Up to the first key, their addresses are spelt as this one is.
        let text = self.to_string();
        let first_call = self.calls.first().map(|call| format!("{}.{}", call.kind.name(), call.name));
        let start = first_call.unwrap_or_else(|| text.split(['[', ' ']).next().unwrap_or_default().to_owned());
        let near = objects.range(start.clone()..).take_while(move |(address, _)| address.starts_with(&start));
        near.filter(|(address, _)| address.parse().is_ok_and(|object| self.covers(&object))).map(|(_, object)| object)
    }

    /// The key of each part, from the root on.
    pub fn keys(&self) -> impl Iterator<Item = &InstanceKey> {
        let of_calls = self.calls.iter().map(|call| &call.key);
        of_calls.chain(self.resource.iter().map(|resource| &resource.key)).flatten()
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = |why: &str| format!("`{text}` is not an address: {why}");
        let (rest, deposed) = split_deposed(text);
        let parts = names(rest).into_iter().map(name_and_key).collect::<Result<Vec<_>, _>>().map_err(invalid)?;
        let (mut calls, mut rest) = (Vec::new(), &parts[..]);
        while let [(word, None), (name, key), inner @ ..] = rest
            && let Some(kind) = CallKind::named(word)
        {
            calls.push(Call { kind, name: (*name).to_owned(), key: key.clone() });
            rest = inner;
        }
        let prefix = |word: &str| PREFIXES.iter().find(|(prefix, _)| *prefix == word).map(|(_, kind)| *kind);
        let (kind, type_name, (name, key)) = match rest {
            [] if deposed.is_none() => return Ok(Self { calls, resource: None, deposed }),
            [(word, None), (type_name, None), last] if let Some(kind) = prefix(word) => (kind, type_name, last),
            [(type_name, None), last] if prefix(type_name).is_none() => (Kind::Resource, type_name, last),
            _ => return Err(invalid("write `TYPE.NAME`, as in `module.m.corner_thing.a[0]` or `data.TYPE.NAME`")),
        };
        let resource =
            Resource { kind, type_name: (*type_name).to_owned(), name: (*name).to_owned(), key: key.clone() };
        Ok(Self { calls, resource: Some(resource), deposed })
    }
}

fn split_deposed(text: &str) -> (&str, Option<usize>) {
    let suffix = text.strip_suffix(')').and_then(|text| text.rsplit_once(" (deposed"));
    match suffix {
        Some((rest, "")) => (rest, Some(1)),
        Some((rest, number)) if let Ok(number @ 2..) = number.trim_start().parse() => (rest, Some(number)),
        _ => (text, None),
    }
}

fn name_and_key(part: &str) -> Result<(&str, Option<InstanceKey>), &'static str> {
    let (name, brackets) = part.split_at(part.find('[').unwrap_or(part.len()));
    let is_stray = |c: char| c.is_whitespace() || (c.is_ascii() && !c.is_alphanumeric() && !"_-".contains(c));
    if name.is_empty() || name.contains(is_stray) {
        return Err("a name has only letters, digits, `_` and `-`");
    }
    let key = match brackets {
        "" => None,
        "[*]" => Some(InstanceKey::Unknown),
        _ => match brackets.parse::<Path>().as_ref().map(|path| &path.0[..]) {
            Ok([Step::Index(index)]) => Some(InstanceKey::Index(*index)),
            Ok([Step::Key(name) | Step::Attribute(name)]) if brackets.contains('"') => {
                Some(InstanceKey::Name(name.clone()))
            }
            _ => return Err("a key is a number, as in `[0]`, or a string in quotes, as in `[\\\"a\\\"]`"),
        },
    };
    Ok((name, key))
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

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = |key: &Option<InstanceKey>| match key {
            None => String::new(),
            Some(InstanceKey::Index(index)) => format!("[{index}]"),
            Some(InstanceKey::Name(name)) => format!("[{}]", Value::from(name.as_str())),
            Some(InstanceKey::Unknown) => "[*]".to_owned(),
        };
        let mut parts: Vec<_> =
            self.calls.iter().map(|call| format!("{}.{}{}", call.kind.name(), call.name, key(&call.key))).collect();
        if let Some(resource) = &self.resource {
            let prefix = PREFIXES[1..].iter().find(|(_, kind)| *kind == resource.kind);
            parts.extend(prefix.map(|(prefix, _)| (*prefix).to_owned()));
            parts.push(format!("{}.{}{}", resource.type_name, resource.name, key(&resource.key)));
        }
        f.write_str(&parts.join("."))?;
        match self.deposed {
            None => Ok(()),
            Some(1) => f.write_str(" (deposed)"),
            Some(number) => write!(f, " (deposed {number})"),
        }
    }
}

/// The kind and type of the resource at an address that an engine has printed.
pub fn type_of(address: &str) -> Option<(Kind, String)> {
    let resource = address.parse::<Address>().ok()?.resource?;
    Some((resource.kind, resource.type_name))
}

/// How the addresses of an instance's deposed objects begin.
pub fn deposed_prefix(address: &str) -> String {
    format!("{address} (deposed")
}

/// The addresses among `objects` that begin with `prefix`.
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
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn dots_and_quotes_inside_keys_do_not_hide_the_type() {
        let of = |kind, name: &str| Some((kind, name.to_owned()));
        assert_eq!(type_of(r#"module.m["a.\".b"].data.t_x.n["c.d"]"#), of(Kind::Data, "t_x"));
        assert_eq!(type_of(r#"t_x.data["\\"]"#), of(Kind::Resource, "t_x"));
        assert_eq!(type_of("stack.s.component.c[0].data.t_x.n"), of(Kind::Data, "t_x"));
        assert_eq!(type_of("module.m"), None);
    }

    #[test]
    fn a_malformed_address_is_refused() {
        for text in
            ["", "a", "a.", "a.b.c", "a.b[x]", "a.b[0][1]", "a[0].b", " a.b", "data.a", "a.b[", "module.m (deposed)"]
        {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_missing_key_stands_for_every_instance() {
        let covers = |a: &str, b: &str| a.parse::<Address>().unwrap().covers(&b.parse().unwrap());
        assert!(
            covers("module.m.t.a", "module.m[0].t.a[\"k\"] (deposed)") && covers("module.m", "module.m.module.n.t.a")
        );
        assert!(!covers("t.a", "t.ab") && !covers("t.a[0]", "t.a[1]") && !covers("t.a", "module.m.t.a"));
        assert!(!covers("t.a (deposed)", "t.a") && !covers("t.a", "data.t.a"));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn an_address_survives_its_text(key in "[]\\[a.\"\\\\ é\n${%)(]{0,8}", index in 0..99_usize, deposed in prop::option::of(1..4_usize)) {
            let call = Call { kind: CallKind::Module, name: "m".into(), key: Some(InstanceKey::Index(index)) };
            let key = Some(InstanceKey::Name(key));
            let resource = Some(Resource { kind: Kind::Data, type_name: "t".into(), name: "module".into(), key });
            let address = Address { calls: vec![call], resource, deposed };
            prop_assert_eq!(address.to_string().parse(), Ok(address));
        }

        #[test]
        fn any_text_is_read_or_refused(text in "(module|data|[]\\[a.\"\\\\ é*0)]| \\(deposed){0,12}") {
            if let Ok(address) = text.parse::<Address>() {
                prop_assert_eq!(address.to_string().parse(), Ok(address));
            }
        }
    }
}
