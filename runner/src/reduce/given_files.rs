//! Takes the configuration that steps give out of `scenario.hcl`, so that it can be cut as any file is, and puts it back.

use std::sync::Arc;

use regex::{Captures, regex};
use tfcorner_hcl::document::Document;
use tfcorner_model::role::Role;
use tfcorner_model::scenario::StepKind;
use tfcorner_model::source::Source;
use tfcorner_proto::value::Value;

/// The directory in which a candidate keeps those of each step, with a number after it.
const DIRECTORY: &str = "tfcorner_given_";

/// Whether a candidate's file is one of these, and so no part of the scenario's directory.
pub fn is_given(path: &str) -> bool {
    path.starts_with(DIRECTORY)
}

/// The text of `scenario.hcl` with a call in place of each such file, and those files by their paths in a candidate. A
/// file that reads a row stays where it is.
pub fn take_out(scenario: &Arc<Source>) -> (String, Vec<(String, String)>) {
    let (mut rest, mut files) = (scenario.text.clone(), Vec::new());
    let Ok(document) = Document::parse(scenario) else { return (rest, files) };
    for (number, step) in document.body(None).blocks(&StepKind::NAMES).iter().enumerate().rev() {
        let entries = step.body().attribute("files").and_then(|files| files.entries()).unwrap_or_default();
        for (name, attribute) in entries.iter().rev().filter(|(name, _)| Role::of(name).is_some()) {
            let is_plain_name = regex!(r"^[\w./-]+$").is_match(name) && !name.contains("..");
            if let (Some(text), true) = (attribute.get::<String>(), is_plain_name) {
                let (path, at) = (format!("{DIRECTORY}{number}/{name}"), attribute.value_span());
                let range = at.range.start..at.range.start + at.text().trim_end().len();
                rest.replace_range(range, &format!("given(\"{path}\")"));
                files.push((path, text));
            }
        }
    }
    (rest, files)
}

/// Undoes [`take_out`]. A file that is gone becomes an empty one.
pub fn put_back<'a>(scenario: &str, text_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let call = regex!(r#"(?m)^([ \t]*)(.*?)given\("(tfcorner_given_[^"]+)"\)(\r?$)?"#);
    let mut text = scenario.to_owned();
    while call.is_match(&text) {
        let spell = |found: &Captures| {
            let (indent, file) = (&found[1], text_of(&found[3]).unwrap_or_default());
            // A heredoc must end its line, and loses the indentation that all its lines share.
            let suits_a_heredoc = found.get(4).is_some()
                && file.ends_with('\n')
                && file.lines().any(|line| line.starts_with(|c: char| !c.is_whitespace()))
                && file.lines().all(|line| line.trim() != "END");
            if !suits_a_heredoc {
                return format!("{indent}{}{}", &found[2], Value::from(file));
            }
            let escaped = file.replace("${", "$${").replace("%{", "%%{");
            let lines = escaped
                .lines()
                .map(|it| if it.trim().is_empty() { format!("{it}\n") } else { format!("{indent}  {it}\n") });
            format!("{indent}{}<<-END\n{}{indent}END", &found[2], lines.collect::<String>())
        };
        text = call.replace_all(&text, spell).into_owned();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_back_as_they_were_taken_out() {
        let scenario = "plan \"a\" {\n  files = {\n    \"main.tf\" = <<-END\n      a = \"$${b}\"\n    END\n  }\n}\n\
                        plan \"b\" { files = { \"a.tf\" = \"x\", \"b.tf\" = \"y\", \"c.txt\" = \"z\" } }\n";
        let (rest, files) = take_out(&Source::new("scenario.hcl", scenario));
        assert_eq!(Vec::from_iter(files.iter().map(|(_, text)| text.as_str())), ["y", "x", "a = \"${b}\"\n"]);
        let text_of = |path: &str| files.iter().find(|(own, _)| own == path).map(|(_, text)| text.as_str());
        assert_eq!(put_back(&rest, text_of), scenario);
    }
}
