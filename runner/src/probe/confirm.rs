//! Turns each group into a finding, which must show again in a scenario of its own, or else into a suspect.

use std::path::Path;

use tfcorner_model::tree::Tree;

use super::base::Base;
use super::derivation::Family;
use super::examine::Breach;
use super::group::Group;
use super::item::Item;
use super::record::{Evidence, Record};
use super::variant::CaseFiles;
use crate::exit::Fatal;
use crate::findings::{Collection, Confirmed, Finding, Outcome};

/// How many cases of a group are tried before it is given up.
const MOST_TRIES: usize = 3;

pub enum Conclusion {
    /// By the case at this position in the group.
    Confirmed(usize, Box<Confirmed>),
    /// Its rule is not certain; or it is, and this is why it was not confirmed.
    Suspect(Option<String>),
}

/// The case, the rule, and what usually breaks that.
pub fn explanation(record: &Record, breach: &Breach) -> String {
    let (rule, family) = (breach.rule, record.derivation.family());
    format!("When {}: {}. {} Usually {}.", record.title, breach.symptom, rule.demand(), rule.usual_cause(family))
}

/// `out` is absolute, and has no links.
pub fn confirm(group: &Group, base: &Base, collection: &Collection, out: &Path) -> Result<Conclusion, Fatal> {
    if !group.rule().is_certain() {
        return Ok(Conclusion::Suspect(None));
    }
    let mut why = String::new();
    for (at, (record, breach)) in group.cases.iter().enumerate().take(MOST_TRIES) {
        let Some(Evidence { files, needed, .. }) = &record.evidence else { continue };
        let steps = with_known_bug(files, breach, base, &out.join("finding"));
        // A real provider may read files that nothing names.
        let mut visible = files.tree.clone();
        visible
            .files
            .retain(|path, _| needed.files.contains_key(path) || !path.split('/').any(|it| it.starts_with('.')));
        let has_more = visible.files.len() > needed.files.len() || !visible.directories.is_empty();
        let trees: &[&Tree] = if has_more { &[needed, &visible] } else { &[needed] };
        for tree in trees {
            let finding = Finding {
                rule: breach.rule.name(),
                cause: group.cause(),
                symptom: breach.symptom.clone(),
                explanation: explanation(record, breach),
                ingredients: ingredients(record),
                steps: steps.clone(),
                tree: (*tree).clone(),
            };
            match collection.offer(&finding)? {
                Outcome::Confirmed(confirmed) => return Ok(Conclusion::Confirmed(at, confirmed)),
                Outcome::Repeated => return Ok(Conclusion::Suspect(Some("another finding has its name".to_owned()))),
                Outcome::Unconfirmed(reason) => why = reason,
            }
        }
    }
    Ok(Conclusion::Suspect(Some(why)))
}

/// What a scenario of the user's must name, beside showing the same symptom, to stand for this finding.
fn ingredients(record: &Record) -> Vec<String> {
    let last = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
    let value = match record.derivation.family() {
        Family::Negative => "-1",
        Family::Huge => "9223372036854775807",
        Family::NullElement => "null",
        Family::Import => "import",
        _ => "",
    };
    vec![last(&record.qualified_type), last(&record.attribute), value.to_owned()]
}

/// The text of the scenario as it is to lie in `dir`. Once the `known_bug` is deleted, it demands what is right.
fn with_known_bug(files: &CaseFiles, breach: &Breach, base: &Base, dir: &Path) -> String {
    let items: Vec<Item> = files.items.iter().map(|item| base.moved(item, dir)).collect();
    let text = CaseFiles { items, tree: Tree::default() }.text();
    let checks: String = breach.checks.lines().map(|line| format!("    {line}\n")).collect();
    let open = text.trim_end().trim_end_matches('}');
    let gap = if open.ends_with('\n') { "\n" } else { "" };
    format!("{}\n{gap}  known_bug {{\n{checks}  }}\n}}\n", open.trim_end())
}
