//! Finds the secrets that syntax does not show: in comments, in strings, in other files, and in broken configuration.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::regex;
use tfcorner_model::secrets::url_passwords;

use super::file::File;
use super::found::{Evidence, Found};
use super::names::{is_credential, may_name_credential};
use crate::syntax::Form;

/// `secret_names` are the variables and locals that secrets are known to come from.
pub(super) fn search(file: &File, secret_names: &BTreeSet<String>, found: &mut Found) {
    let text = &file.source.text;
    let mut places = url_passwords(text);
    if may_name_credential(text) {
        // What the syntax has as a value has been judged by it.
        let parts = file.syntax().into_iter().flat_map(|syntax| &syntax.parts);
        let parsed: BTreeSet<_> = parts.filter(|part| part.form != Form::Piece).map(|part| part.value.start).collect();
        let is_parsed = |at: usize| parsed.contains(&at) || (parsed.contains(&(at - 1)) && text[..at].ends_with('"'));
        places.extend(assigned(text, &is_credential).into_iter().filter(|range| !is_parsed(range.start)));
    }
    for broken in &file.broken {
        let item = &text[broken.clone()];
        let is_secret = |name: &str| is_credential(name) || secret_names.contains(name.trim_start_matches("TF_VAR_"));
        let mentions = regex!("[0-9A-Za-z_-]+").find_iter(item).filter(|word| is_secret(word.as_str())).count();
        let mut ranges = assigned(item, &is_secret);
        let is_marked = item.contains("sensitive") || item.contains("ephemeral");
        if is_marked || mentions > ranges.len() {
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

/// The literal values that a text gives to secret names, in the syntax of HCL, JSON, YAML, a shell or a query string.
fn assigned(text: &str, is_secret: &dyn Fn(&str) -> bool) -> Vec<Range<usize>> {
    let names = regex!(r#"([0-9A-Za-z_-]+)(?:\\?["'])?(?:[ \t]*=|:|"[ \t]+:)[ \t]*"#).captures_iter(text);
    let value = |found: regex::Captures| {
        let (whole, name) = (found.get(0)?, found.get(1)?);
        if !is_secret(name.as_str()) {
            return None;
        }
        let (before, after) = (&text[..name.start()], &text[whole.end()..]);
        let quoted = regex!(r#"^(?:"((?:[^"\\\n]|\\.)*)|\\"([^"\\\n]*)|'([^'\n]*)|“([^”\n]*))"#).captures(after);
        // In `"token=" + x` and `"Enter the token: "`, the quote ends a string.
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        let closes =
            after.starts_with('"') && (line.matches('"').count() + whole.as_str().matches('"').count()) % 2 == 1;
        let value = match quoted {
            Some(_) if closes => return None,
            Some(quoted) => quoted.iter().skip(1).flatten().next()?,
            None => {
                let word = regex!(r#"^[^\s"'`$%=<>{(\[|\\][^\s"'`;&,\\]*"#).find(after)?;
                let is_tight = whole.as_str().ends_with('=') && whole.len() == name.len() + 1;
                let is_alone = line.trim_matches([' ', '\t', '-', '#', '/']).is_empty()
                    && after[word.end()..].lines().next().is_none_or(|rest| rest.trim().is_empty());
                let is_expression = regex!(
                    r"^(?:true|false|null|string|number|bool|any)$|^[a-z_]+\(|^(?:var|local|data|module|each|row|self|[a-z]+_[a-z_]+)\."
                );
                if !(is_tight || is_alone) || is_expression.is_match(word.as_str()) {
                    return None;
                }
                word
            }
        };
        let is_literal = !value.as_str().contains("${") && !value.as_str().starts_with(['$', '%']);
        is_literal.then(|| whole.end() + value.start()..whole.end() + value.end())
    };
    names.filter_map(value).collect()
}
