//! The forms in which engines, providers and configurations print a text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::{Captures, regex};
use tfcorner_proto::value::Value;

/// A longer text is only looked for in its plain forms, since each form takes several times its size in memory.
const LONGEST_ENCODED: usize = 64 << 10;
/// Fewer characters of base64 turn up by chance.
const SHORTEST_BASE64: usize = 5;

/// What Go escapes in a query, in a path, and in the password of a URL.
const QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const PATH: &AsciiSet = &QUERY.remove(b'$').remove(b'&').remove(b'+').remove(b'=').remove(b':').remove(b'@');
const PASSWORD: &AsciiSet = &QUERY.remove(b'$').remove(b'&').remove(b'+').remove(b'=').remove(b',').remove(b';');

/// The text as it stands inside the quotes of HCL and of JSON, and each of its lines, which engines indent.
pub(super) fn plain(text: &str) -> Vec<String> {
    let quoted = [Value::from(text).to_string(), serde_json::Value::from(text).to_string()];
    let unquoted = quoted.iter().map(|quoted| quoted.trim_matches('"'));
    text.lines().map(str::trim).chain(unquoted).map(str::to_owned).collect()
}

/// The text with the escapes of JSON, of a shell and of URLs.
pub(super) fn escaped(text: &str) -> Vec<String> {
    if text.len() > LONGEST_ENCODED {
        return Vec::new();
    }
    let mut all =
        vec![text.to_owned(), text.replace('\'', r"'\''"), percent_decode_str(text).decode_utf8_lossy().into()];
    // What `jsonencode` has escaped, `-json` output escapes again.
    for once in in_json(text) {
        all.extend(in_json(&once));
        all.push(once);
    }
    for reserved in [QUERY, PATH, PASSWORD] {
        let encoded = utf8_percent_encode(text, reserved).to_string();
        let lower = regex!("%[0-9A-F]{2}").replace_all(&encoded, |found: &Captures| found[0].to_lowercase());
        all.extend([lower.into_owned(), encoded.replace("%20", "+"), encoded]);
    }
    all
}

/// As most programs escape it, as Go does, and as those do that write only ASCII.
fn in_json(text: &str) -> [String; 3] {
    let quoted = serde_json::Value::from(text).to_string();
    let usual = &quoted[1..quoted.len() - 1];
    let with_codes = |needs_code: fn(char) -> bool| {
        let spell = |c: char| match needs_code(c) {
            true => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
            false => c.to_string(),
        };
        usual.chars().map(spell).collect()
    };
    [usual.to_owned(), with_codes(|c| "<>&\u{2028}\u{2029}".contains(c)), with_codes(|c| !c.is_ascii())]
}

/// The text in base64, alone and at each of the three offsets that it can have inside a longer text.
pub(super) fn base64(text: &str) -> Vec<String> {
    if text.len() > LONGEST_ENCODED {
        return Vec::new();
    }
    let alone = STANDARD.encode(text);
    let mut all = vec![alone.trim_end_matches('=').to_owned(), alone];
    for offset in 0..3 {
        let encoded = STANDARD.encode([&[0; 2][..offset], text.as_bytes()].concat());
        // The characters at both ends also have bits of what stands beside the text.
        let (start, end) = ((offset * 8).div_ceil(6), (offset + text.len()) * 8 / 6);
        all.extend(encoded.get(start..end).map(str::to_owned));
    }
    all.retain(|encoded| encoded.len() >= SHORTEST_BASE64);
    let url_safe: Vec<_> = all.iter().map(|encoded| encoded.replace('+', "-").replace('/', "_")).collect();
    [all, url_safe].concat()
}
