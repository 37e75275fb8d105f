//! The forms in which a file or a command's output can hold a string.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::{Captures, regex};

/// A string of JSON inside JSON inside JSON is as deep as anything real goes.
const DEEPEST: usize = 6;

/// What `text` says once its escapes are read, level by level, and the private data that a state holds in base64.
pub(super) fn decoded(text: &str) -> Vec<String> {
    let private = regex!(r#""private":\s*"([A-Za-z0-9+/=]+)""#).captures_iter(text);
    let private = private.filter_map(|found| BASE64_STANDARD.decode(&found[1]).ok());
    let private: Vec<_> = private.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    let levels = |first: &str| {
        let next = |last: &String| Some(unescaped(last)).filter(|next| next != last);
        Vec::from_iter(std::iter::successors(Some(first.to_owned()), next).take(DEEPEST))
    };
    levels(text).into_iter().skip(1).chain(private.iter().flat_map(|data| levels(data))).collect()
}

/// Reads the escapes of JSON, Go and HCL wherever they stand, so that it also serves for JSON inside a binary format.
fn unescaped(text: &str) -> String {
    let escape = regex!(r#"(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]|\\U([0-9a-fA-F]{8})|\$\$\{|%%\{"#);
    let read = |found: &Captures| match found.get(1) {
        Some(digits) => u32::from_str_radix(digits.as_str(), 16).ok().and_then(char::from_u32).map(String::from),
        None if found[0].ends_with('{') => Some(found[0][1..].to_owned()),
        None => serde_json::from_str(&format!("\"{}\"", &found[0])).ok(),
    };
    escape.replace_all(text, |found: &Captures| read(found).unwrap_or_else(|| found[0].to_owned())).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_string_is_found_however_often_it_was_encoded(secret in "[a&<\"\\\\\n\tun0é😀]{1,12}", depth in 1..4_usize) {
            let as_go_does = |text: String| serde_json::json!({ "k": text }).to_string().replace('&', "\\u0026").replace('😀', "\\ud83d\\ude00");
            let text = (0..depth).fold(secret.clone(), |text, _| as_go_does(text));
            let private = format!(r#"{{"private": "{}"}}"#, BASE64_STANDARD.encode(&text));
            for file in [text, private] {
                prop_assert!(file.contains(&secret) || decoded(&file).iter().any(|text| text.contains(&secret)));
            }
        }
    }
}
