//! Finds the secrets that syntax does not show: in comments, in strings, in other files, and in broken configuration.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::regex;
use tfcorner_model::secrets::url_passwords;

use super::file::File;
use super::found::{Evidence, Found};
use super::names::{credentials_in, is_credential};
use crate::syntax::Form;

/// How much of a line is read before a name, so that a file of one long line takes no longer than another.
const LONGEST_LEAD: usize = 1000;

/// `secret_names` are the variables and locals that secrets are known to come from.
pub(super) fn search(file: &File, secret_names: &BTreeSet<String>, found: &mut Found) {
    let text = &file.source.text;
    let mut places = url_passwords(text);
    let values: Vec<_> = credentials_in(text).filter_map(|name| assigned(text, name)).collect();
    if !values.is_empty() {
        // What the syntax has as a value has been judged by it.
        let parts = file.syntax().into_iter().flat_map(|syntax| &syntax.parts);
        let parsed: BTreeSet<_> = parts.filter(|part| part.form != Form::Piece).map(|part| part.value.start).collect();
        let is_parsed = |at: usize| parsed.contains(&at) || (parsed.contains(&(at - 1)) && text[..at].ends_with('"'));
        places.extend(values.into_iter().filter(|range| !is_parsed(range.start)));
    }
    for broken in &file.broken {
        let item = &text[broken.clone()];
        let is_secret = |name: &str| is_credential(name) || secret_names.contains(name.trim_start_matches("TF_VAR_"));
        let mentions: Vec<_> =
            regex!("[0-9A-Za-z_-]+").find_iter(item).filter(|word| is_secret(word.as_str())).collect();
        let mut ranges: Vec<_> = mentions.iter().filter_map(|name| assigned(item, name.range())).collect();
        let is_marked = item.contains("sensitive") || item.contains("ephemeral");
        if is_marked || mentions.len() > ranges.len() {
            found.file(&file.source).is_uncertain = true;
            let defaults = regex!(r#"(?:sensitive\(|default"?\s*[=:]|optional\(string,)\s*"((?:[^"\\\n]|\\.)+)"#);
            ranges.extend(defaults.captures_iter(item).filter_map(|it| Some(it.get(1)?.range())));
        }
        places.extend(ranges.into_iter().map(|range| broken.start + range.start..broken.start + range.end));
    }
    for range in places {
        let written = &text[range.clone()];
        let unescaped = serde_json::from_str::<String>(&format!("\"{written}\"")).unwrap_or(written.to_owned());
        if found.value(unescaped.into(), Evidence::Likely) {
            found.place(&file.source, range, false);
        }
    }
}

/// The literal value that is given to the name at `name`, in the syntax of HCL, JSON, YAML, a shell or a query string.
fn assigned(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let sign = regex!(r#"^(?:\\?["'])?(?:[ \t]*=|:|"[ \t]+:)[ \t]*"#).find(&text[name.end..])?.as_str();
    let start = name.end + sign.len();
    let (before, after) =
        (&text[text.floor_char_boundary(name.start.saturating_sub(LONGEST_LEAD))..name.start], &text[start..]);
    let line = before.rsplit('\n').next().unwrap_or(before);
    // In `"token=" + x` and `"Enter the token: "`, the quote ends a string.
    if after.starts_with('"') && !sign.contains('"') && line.matches('"').count() % 2 == 1 && !line.contains('\'') {
        return None;
    }
    let value = match regex!(r#"^(?:"((?:[^"\\\n]|\\.)*)|\\"([^"\\\n]*)|'([^'\n]*)|“([^”\n]*))"#).captures(after) {
        Some(quoted) => quoted.iter().skip(1).flatten().next()?,
        None => {
            let word = regex!(r#"^[^\s"'`$%=<>{(\[|\\][^\s"'`;&,\\]*"#).find(after)?;
            let rest = after[word.end()..].trim_start_matches([' ', '\t', '\r']);
            let is_alone =
                line.trim_matches([' ', '\t', '-', '#', '/']).is_empty() && (rest.is_empty() || rest.starts_with('\n'));
            let keyword = regex!(r"^(?:true|false|null|string|number|bool|any)$");
            let call_or_reference = regex!(r"^[a-z_0-9]+\(|^(?:var|local|data|module|each|row|self|[a-z]+_[a-z_]+)\.");
            if !(sign == "=" || is_alone)
                || keyword.is_match(word.as_str())
                || call_or_reference.is_match(word.as_str())
            {
                return None;
            }
            word
        }
    };
    let is_literal = !value.as_str().contains("${") && !regex!(r"^(?:\$[A-Z_(]+\)?|%[a-z])$").is_match(value.as_str());
    is_literal.then_some(start + value.start()..start + value.end())
}
