//! Custom types: validation and semantic equality that belong to a schema node, never to a value.
//!
//! A custom type is a function from text to its canonical spelling. Text with none is invalid, and
//! two texts with the same one are equivalent. On a collection, object or block it covers every
//! string inside.

use std::net::IpAddr;

use tfcorner_proto::value::{Number, Value, json};

use crate::members;

/// A custom type that Rust's own type checker can see.
pub trait Custom: 'static {
    /// Its name and rules.
    const TYPE: CustomType;
}

/// A custom type as plain data.
#[derive(Clone, Copy, Debug)]
pub struct CustomType {
    /// The name by which a declaration chooses it.
    pub name: &'static str,
    /// A valid value, for when the provider has to invent one.
    pub(crate) example: &'static str,
    canonical: fn(&str) -> Result<String, String>,
}

impl CustomType {
    /// Every custom type.
    pub const ALL: [Self; 4] = [Json::TYPE, Caseless::TYPE, Rfc3339::TYPE, Ip::TYPE];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|custom| custom.name == name)
    }

    /// `value` with every string in its canonical spelling, or why one is invalid. The reason never
    /// quotes the text, which may be sensitive.
    pub(crate) fn canonical(&self, value: &Value) -> Result<Value, String> {
        if let Some(text) = value.as_str() {
            return (self.canonical)(text).map(Value::from);
        }
        let mut problem = None;
        let canonical = members::map(value, |_, member| {
            self.canonical(member).unwrap_or_else(|reason| {
                problem.get_or_insert(reason);
                member.clone()
            })
        });
        problem.map_or(Ok(canonical), Err)
    }
}

/// JSON text, whatever its spacing, key order and spelling of numbers.
pub struct Json;

impl Custom for Json {
    const TYPE: CustomType = CustomType {
        name: "json",
        example: "{}",
        canonical: |text| {
            let mut tree = json::parse(text.as_bytes()).map_err(|_| "The text is not JSON.")?;
            normalise_numbers(&mut tree);
            tree.sort_all_objects();
            Ok(tree.to_string())
        },
    };
}

fn normalise_numbers(tree: &mut serde_json::Value) {
    match tree {
        serde_json::Value::Number(number) => {
            let exact = number.as_str().parse::<Number>().ok();
            if let Some(plain) = exact.and_then(|exact| exact.to_string().parse().ok()) {
                *number = plain;
            }
        }
        serde_json::Value::Array(items) => {
            for item in items {
                normalise_numbers(item);
            }
        }
        serde_json::Value::Object(entries) => {
            for entry in entries.values_mut() {
                normalise_numbers(entry);
            }
        }
        _ => {}
    }
}

/// Text that is not blank, whatever its case.
pub struct Caseless;

impl Custom for Caseless {
    const TYPE: CustomType = CustomType {
        name: "case_insensitive",
        example: "text",
        canonical: |text| match text.trim() {
            "" => Err("The text is blank.".into()),
            _ => Ok(text.to_lowercase()),
        },
    };
}

/// An instant in RFC 3339 notation, whatever its offset.
pub struct Rfc3339;

impl Custom for Rfc3339 {
    const TYPE: CustomType = CustomType {
        name: "rfc3339",
        example: "2000-01-01T00:00:00Z",
        canonical: |text| {
            // The parser also takes the rest of ISO 8601, so the layout is checked first.
            let layout = text.bytes().take(19).map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
            let offset = text.ends_with('Z') || text.bytes().nth_back(2) == Some(b':');
            match text.parse::<jiff::Timestamp>() {
                Ok(instant) if offset && layout.eq(*b"0000-00-00T00:00:00") => Ok(instant.to_string()),
                _ => Err("The text is not an RFC 3339 time.".into()),
            }
        },
    };
}

/// An IPv4 or IPv6 address, however it is abbreviated.
pub struct Ip;

impl Custom for Ip {
    const TYPE: CustomType = CustomType {
        name: "ip_address",
        example: "192.0.2.1",
        canonical: |text| match text.parse::<IpAddr>() {
            Ok(address) => Ok(address.to_string()),
            Err(_) => Err("The text is not an IP address.".into()),
        },
    };
}
